"""Ways to learn or search. They know no game."""
