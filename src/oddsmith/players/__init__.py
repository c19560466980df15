"""Where a game meets a method, and where players are found by name."""
