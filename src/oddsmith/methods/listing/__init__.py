"""The judge of any small game. It lists every state through the protocol, and solves the graph that they make.

`lister` makes the graph, `components` orders it, `values` works backward through it and `visits` forward.
"""
