"""What the web app keeps in the user's data folder: games, runs and practice records."""
