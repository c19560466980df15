"""The jobs that any game gets, one module for each command."""
