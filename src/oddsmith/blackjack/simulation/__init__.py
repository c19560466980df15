"""Playing very many rounds.

`machine` fuses the round and a strategy into one table, `dealing` shuffles many shoes side by side, and
`lanes` plays those shoes through that table in lock step, for `flat` here and for the counter in `counting`.
`full_table` plays the same shoes with several seats, mostly as `plain_rounds`. Both count their payoffs in `tallies`.
"""
