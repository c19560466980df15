"""Las Vegas as a `Game`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_switch
from oddsmith.core.protocol import Engine, Game, State
from oddsmith.lasvegas.engine import (
    DEAL,
    DICE,
    MAX_SEATS,
    NOTE_STEP,
    ROUNDS,
    SPARE,
    SPARE_DICE,
    STATE,
    WHITE_DICE,
    LasVegasEngine,
)
from oddsmith.lasvegas.features import AFTERSTATE, FEATURES
from oddsmith.lasvegas.rolls import WHITE_SHIFT, listed_rolls

if TYPE_CHECKING:

    class CompleteLasVegasEngine(LasVegasEngine, Engine):
        """With the protocol's default verbs, which `Game` adds."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LasVegas(Game):
    engine: "CompleteLasVegasEngine"
    neutral: bool
    seats_given: bool  # else there are as many as there are players

    @property
    def family(self) -> str:
        return "lasvegas"

    def with_seats(self, seats: int) -> Game:
        if self.seats_given or seats == self.seats:
            return super().with_seats(seats)
        return lasvegas(seats, self.neutral)

    def relatives(self) -> list[Game]:
        games: list[Game] = []
        for seats in range(2, MAX_SEATS + 1):
            games.append(lasvegas(seats))
            if seats < MAX_SEATS:
                games.append(lasvegas(seats, neutral=True))
        return games

    def outcomes(self, state: State) -> list[tuple[int, float]]:
        if state["phase"] == DEAL:
            return [(NOTE_STEP * value, n / int(state["left"])) for value, n in enumerate(state["pile"].tolist()) if n]
        if state["phase"] == SPARE:
            return _rolls_of_both(0, SPARE_DICE)
        seat = state["turn"]
        return _rolls_of_both(int(state["hand"][seat]), int(state["white"][seat]))


def _rolls_of_both(own_dice: int, white_dice: int) -> list[tuple[int, float]]:
    rolls = []
    for own, own_chance in listed_rolls(own_dice):
        for white, white_chance in listed_rolls(white_dice):
            rolls.append((own | white << WHITE_SHIFT, own_chance * white_chance))
    return rolls


def lasvegas(seats: int | None = None, neutral: bool = False, seats_given: bool = False) -> LasVegas:
    most = MAX_SEATS - 1 if neutral else MAX_SEATS  # the white dice are the last seat's
    seats = most if seats is None else seats
    if not 2 <= seats <= most:
        kind = "Las Vegas with neutral dice" if neutral else "Las Vegas"
        raise InputError(f"{kind} has 2 to {most} seats, not {seats}. Give one player for each.")
    whites = WHITE_DICE[seats] if neutral else 0
    name = f"lasvegas:players={seats}"
    return LasVegas(
        name=f"{name},neutral=true" if neutral else name,
        engine=cast("CompleteLasVegasEngine", LasVegasEngine(seats, whites)),
        state=STATE,
        actions=tuple("123456"),
        seats=seats,
        max_decisions=ROUNDS * seats * (DICE + whites),
        contest=True,
        effort=25,
        features=FEATURES,
        afterstate=AFTERSTATE,
        score_unit=100,
        neutral=neutral,
        seats_given=seats_given,
    )


def parse_lasvegas(settings: dict[str, str]) -> LasVegas:
    for key in settings:
        if key not in ("players", "seats", "neutral"):
            raise unknown("setting of lasvegas,", key, ("players", "neutral"))
    seats = settings.get("players", settings.get("seats"))
    if seats is not None and str(seats) not in tuple("0123456789"):
        raise InputError(f"Las Vegas cannot have {quoted(seats)} players. Give 2 to {MAX_SEATS}.")
    neutral = parse_switch(settings.get("neutral", False), "neutral")
    return lasvegas(None if seats is None else int(seats), neutral, seats is not None)
