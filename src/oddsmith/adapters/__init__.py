"""The interfaces that other libraries expect."""
