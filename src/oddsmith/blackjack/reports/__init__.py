"""Blackjack's tables, plots and sections of reports."""
