"""What every game and method stands on. It knows none of them."""
