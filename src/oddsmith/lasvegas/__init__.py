"""The dice game Las Vegas (Rüdiger Dorn, 2012)."""
