"""Blackjack charts and count systems, bred by the genetic engine."""
