"""A genetic algorithm that works on whole populations at once, as arrays of allele numbers.

Start with `evolution`, which holds the step from one generation to the next. Its operators are in `selection`,
`crossover` and `mutation`. `running` repeats the step until a rule in `stopping` is met.
"""
