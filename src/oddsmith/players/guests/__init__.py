"""Users' own code as players: its interfaces, and how it is loaded and checked."""
