"""A game with a kit of its own: a player, a judge and a section of the report.

    oddsmith solve examples/three_rolls.py:kit

Roll a die up to three times. You win the face that you keep, and the third must be kept.
"""

from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

import oddsmith
from oddsmith.core.bot import Bot
from oddsmith.core.judge import ExactGrade, Judge, Mistake, ranked_mistakes
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, State
from oddsmith.workbench.document import Block, Heading, Paragraph
from oddsmith.workbench.kit import Kit, PlayerKind
from oddsmith.workbench.kit_parts import Learned

ROLLS = 3
FACES = range(1, 7)
KEEP, ROLL = range(2)
SITUATIONS = [(roll, face) for roll in range(1, ROLLS) for face in FACES]  # in the order of their table indices


class ThreeRolls(NamedTuple):
    rolls: int = ROLLS

    def start(self, state: State) -> None:
        state["roll"] = 1
        state["face"] = 0
        state["kept"] = False

    def mover(self, state: State) -> int:
        if state["face"] == 0:
            return oddsmith.CHANCE
        return oddsmith.NOBODY if state["kept"] or state["roll"] == self.rolls else 0

    def legal(self, state: State) -> int:
        return 1 << KEEP | 1 << ROLL

    def apply(self, state: State, action: int) -> None:
        if action == KEEP:
            state["kept"] = True
        else:
            state["roll"] += 1
            state["face"] = 0

    def outcomes(self, state: State) -> list[tuple[int, float]]:
        return [(face, 1 / 6) for face in FACES]

    def resolve(self, state: State, face: int) -> None:
        state["face"] = face

    def payoff(self, state: State, seat: int) -> float:
        return float(state["face"])

    def table_index(self, state: State) -> int:
        return int((state["roll"] - 1) * 6 + state["face"] - 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class ThreeRollsGame(oddsmith.Game):
    def situations(self) -> list[str]:
        return [f"roll {roll} shows {face}" for roll, face in SITUATIONS]


def best_value(roll: int) -> float:
    """Under best play, of a roll that is about to be made."""
    if roll == ROLLS:
        return sum(FACES) / 6
    return sum(max(face, best_value(roll + 1)) for face in FACES) / 6


class BackwardInduction(Judge):
    @property
    def optimum(self) -> float:
        return best_value(1)

    def action_values(self, state: State) -> Array:
        return np.array([state["face"], best_value(state["roll"] + 1)])

    def exact_grade(self, bot: Bot) -> ExactGrade | None:
        """A table's regret is what each of its choices gives away, times how often it comes to that choice."""
        table = bot.make()
        if not isinstance(table, Lookup):
            return None  # it will be graded by decision
        names = self.game.situations()
        reached = {1: 1.0}  # the chance of making each roll
        mistakes = []
        for index, (roll, face) in enumerate(SITUATIONS):
            chance = reached.get(roll, 0.0) / 6
            action = table.actions[index]
            if action == ROLL:
                reached[roll + 1] = reached.get(roll + 1, 0.0) + chance
            values = [face, best_value(roll + 1)]
            best = values.index(max(values))
            cost = chance * (values[best] - values[action])
            mistakes.append(Mistake(names[index], "", self.game.actions[action], self.game.actions[best], cost, chance))
        regret = sum(mistake.cost for mistake in mistakes)
        return ExactGrade(self.optimum - regret, lambda: ranked_mistakes(mistakes))


KEEP_HIGH = Lookup(np.array([KEEP if face >= 4 else ROLL for _, face in SITUATIONS]))


class ThreeRollsKit(Kit):
    judge_class = BackwardInduction
    players = MappingProxyType({"keep-high": PlayerKind.of(KEEP_HIGH)})

    def report_sections(self, learned: Learned) -> list[Block]:
        gain = learned.score.ev - best_value(ROLLS)
        return [
            Heading(f"What {learned.method} makes of its rolls"),
            Paragraph(f"They add {gain:.3f} to a single one."),
        ]


kit = ThreeRollsKit(
    ThreeRollsGame(
        name="Three rolls",
        engine=ThreeRolls(),
        state=[("roll", "i8"), ("face", "i8"), ("kept", "?")],
        actions=("keep", "roll"),
        table_size=len(SITUATIONS),
    )
)
