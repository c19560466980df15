"""Any game as a Gymnasium environment. An episode is one round, and the only reward is its payoff.

`displays` turns states into observations, `lanes` plays, and `single` and `vector` are what Gymnasium sees.
"""
