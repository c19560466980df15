"""Blackjack, with any rules and any deck. docs/blackjack.md states the game in full.

`rules` and `decks` describe it, `rulebook` says what each rule does, and `tables` turns that into look-up tables.
The round in `engine`, the fast `simulation` and the `exact` solver read those tables and restate no rule.
`kit` hands all this to the workbench.
"""
