"""An old name for `constants`."""

from oddsmith.blackjack.exact.constants import MASKS, PLAYS

__all__ = ["MASKS", "PLAYS"]
