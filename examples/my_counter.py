"""A counting player of your own: `oddsmith simulate "1D 65%" examples/my_counter.py:AceFive --bets 1-8`."""

from typing import Any

from my_player import RuleOfThumb


class AceFive(RuleOfThumb):
    """Bets the most once two more fives than aces have gone."""

    def shuffled(self) -> None:
        self.count = 0

    def see(self, card: Any) -> None:
        self.count += {"5": 1, "A": -1}.get(card.label, 0)

    def bet(self, limits: Any) -> float:
        return limits.high if self.count >= 2 else limits.low
