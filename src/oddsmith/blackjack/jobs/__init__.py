"""The jobs that only blackjack has, one module for each command."""
