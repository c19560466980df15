"""Blackjack, with any rules and any deck. docs/blackjack.md states the game in full.

`rules` and `decks` describe it, `tables` turns them into look-up tables, and everything else (the
round in `engine`, the `simulator`, the `exact` solver) reads those tables and restates no rule.
"""
