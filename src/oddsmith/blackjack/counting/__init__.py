"""Card counting: systems, indices, bets and risk, and the tracker that is their ceiling."""
