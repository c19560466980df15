"""Card counting: systems, indices, bets and risk, and the tracker that is their ceiling.

In the order of reading: `systems` turns cards into a count, `effects` finds what each card is worth, and
`model` what a count says. From that come the plays, in `indices`, and the bets, in `betting` and `ramps`.
`counter` plays them, `simulator` and `seat` measure the money, and `card` writes them down for a person.
`tracker` needs no count, since `odds` values each shoe afresh, by `kinds` of hand.
The rest read people's tables.
"""
