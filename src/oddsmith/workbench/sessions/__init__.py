"""Games that people play move by move, with every position kept, and their review."""
