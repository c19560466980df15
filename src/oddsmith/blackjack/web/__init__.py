"""Blackjack's part in the web app: its table, and the routes of its rules, strategy, counting and practice."""
