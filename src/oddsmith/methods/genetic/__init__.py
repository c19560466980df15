"""A genetic algorithm that works on whole populations at once, as arrays.

Start with `evolution`, which holds the step from one generation to the next. Its operators are in `selection`,
`crossover`, `permuting`, `blending` and `mutation`, and `operators` names them.
`running` repeats the step until a rule in `stopping` is met.
"""
