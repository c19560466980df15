"""Card counting: systems, indices, bets and risk, and the tracker that is their ceiling.

In the order of reading: `systems` turns cards into a count, and `effects` and `curvature` find what each card is
worth. `distribution` and `model` work out what a count says, and from that come the plays, in `indices`.
`ramps` estimates the advantage at each count. `bands`, `sizing` and `safe_sizing` turn that into bets within the
`stakes`, and `risks` says how safe those are. These five are plain Python, so that a saved count answers at once.
`counter` plays it all. `simulator` measures the money, with `seat` and `notches` for one player and `seating` for a
table, and `card` writes the plays down for a person.
`tracker` needs no count, since `odds` values each shoe afresh, by `kinds` of hand and `dealer_ways`.
`betting` and the files of forms read people's tables.
"""
