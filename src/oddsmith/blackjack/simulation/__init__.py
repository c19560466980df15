"""Playing very many rounds.

`machine` fuses the round and a strategy into one table, `dealing` shuffles many shoes side by side, and
`lanes` plays those shoes through that table in lock step, for `flat` here and for the counter in `counting`.
"""
