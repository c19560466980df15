"""Learning a table of action values, after Sutton and Barto, *Reinforcement Learning*, 2nd edition.

`episodes` plays a round and walks back through it. Each method's own file says what a decision is
worth to the one before it, which is all that sets them apart.
"""
