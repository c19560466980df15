"""Training runs and trials of settings, with their scores."""
