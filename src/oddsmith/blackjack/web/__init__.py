"""Blackjack's part in the web app: its table, the strategy page's route, and the counting job."""
