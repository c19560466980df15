"""Exact values, by listing every hand that the player and the dealer can hold."""
