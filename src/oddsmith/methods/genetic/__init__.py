"""A genetic algorithm that works on whole populations at once, as arrays of allele numbers."""
