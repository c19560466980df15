"""Charts and count systems, evolved by the genetic engine."""
