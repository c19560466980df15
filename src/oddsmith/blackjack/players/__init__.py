"""Blackjack's own players: simple ones, charts, counters and the classroom's."""
