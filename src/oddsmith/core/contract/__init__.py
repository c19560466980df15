"""Holding a user's game to the protocol: a short trial before any method runs, and guards that stay on."""
