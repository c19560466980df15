"""A blackjack player of your own: `oddsmith grade "6D H17" examples/my_player.py:RuleOfThumb`."""

from typing import Any

import oddsmith


class RuleOfThumb(oddsmith.Player):
    fixed = True  # it looks only at its hand and the up card, so it can be graded exactly

    def act(self, observation: Any, legal: list[str]) -> str:
        total, weak_dealer = observation.total, observation.up.value < 7
        if "decline" in legal:
            return "decline"
        if "split" in legal and observation.cards[0].label in ("8", "A"):
            return "split"
        if "double" in legal and total in (10, 11) and total > observation.up.value:
            return "double"
        enough = 18 if observation.soft else 13 if weak_dealer else 17
        return "hit" if total < enough else "stand"
