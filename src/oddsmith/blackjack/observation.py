"""What a user's player is shown. It imports no engine, so a marked agent's process needs none."""

from dataclasses import dataclass

from oddsmith.blackjack.decks import Card


@dataclass(frozen=True)
class Observation:
    """What a player's `act` is given in blackjack."""

    cards: tuple[Card, ...]
    up: Card
    total: float
    soft: bool
    split: bool  # whether the hand comes from a split
    seat: int = 0
    others: tuple[Card, ...] = ()  # face up in other hands
    stake: int = 1  # the player's own on this hand, in initial bets
    free: int = 0  # its free stake, likewise
    doubles: int = 0  # how often it was doubled

    def __str__(self) -> str:
        total = f"soft {self.total:g}" if self.soft else f"{self.total:g}"
        if self.free:
            total += ", with a free bet"
        if self.doubles:
            total += ", doubled"
        return f"{' '.join(self.cards)} ({total}) against {self.up}"
