"""The network behind `strong` and `master`, and the self-play that trains it."""
