"""Players and methods, found by name or in files."""
