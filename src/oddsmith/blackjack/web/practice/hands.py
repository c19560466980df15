"""The questions that a game's chart answers, each with real hands that ask it and the exact price of each play."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import action_for
from oddsmith.blackjack.charts import cells_for
from oddsmith.blackjack.counting.effects import unsplit_and_free
from oddsmith.blackjack.exact.best_chart import action_values
from oddsmith.blackjack.exact.constants import NONE
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.solver import Solver
from oddsmith.blackjack.exact.strategies import paths_through
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.positions import in_an_order_to_deal
from oddsmith.blackjack.rulebook.choices import ACTIONS, STAND, SURRENDER
from oddsmith.blackjack.rulebook.situations import with_cards
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.web.drawing import Suits
from oddsmith.blackjack.web.models import BlackjackOut, HandOut
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array

RAREST = 1e-6  # of the rounds


class Example(NamedTuple):
    chance: float
    graph: HandGraph
    node: int


@dataclass
class ChartQuestion:
    row: str
    cards: int  # 0 where their number makes no difference
    up: int  # a column
    play: str  # the chart's
    losses: dict[str, float]  # a round, in bets, if that play is always made here in place of the chart's
    frequency: float  # times asked in a round
    examples: list[Example] = field(default_factory=list)

    def name(self, game: Blackjack) -> str:
        return f"{with_cards(self.row, self.cards)} against {game.labels[self.up]} ({', '.join(self.losses)})"

    def counters_plays(self, actions: Array) -> list[str]:
        """[count bin], from a counter's `actions[count bin, table index]`."""
        _, graph, node = self.examples[0]
        plays = actions[:, graph.index[node, self.up]]
        early = graph.early_index[node, self.up] if node < graph.openings else NONE
        if early != NONE:
            plays = np.where(actions[:, early] == SURRENDER, SURRENDER, plays)
        return [ACTIONS[play] for play in plays]

    def dealt(self, game: Blackjack, bet: float, rng: np.random.Generator) -> BlackjackOut:
        """One of its hands, drawn by how often each comes up."""
        chances = np.array([example.chance for example in self.examples])
        _, graph, node = self.examples[rng.choice(len(chances), p=chances / chances.sum())]
        ranks = []
        for column, copies in enumerate(graph.counts[node].tolist()):
            alike = rng.permutation(ranks_in(game, column)).tolist()
            if self.row.startswith("pair"):  # some rules split only cards of one rank
                alike = alike[:1]
            ranks += [alike[copy % len(alike)] for copy in range(copies)]
        up = rng.choice(ranks_in(game, self.up))
        return table_with(game, in_an_order_to_deal(game, ranks), up, bet, game.tables.wagers[graph.wager[node]], rng)


def ranks_in(game: Blackjack, column: int) -> list[int]:
    return [rank for rank, its_column in enumerate(game.shoe.columns) if its_column == column]


def table_with(
    game: Blackjack, ranks: list[int], up: int, bet: float, wager: Wager, rng: np.random.Generator
) -> BlackjackOut:
    """No total is shown, since adding up is part of the skill."""
    cards = [str(game.cards[rank]) for rank in ranks]
    up_card = [str(game.cards[up])]
    suits = Suits(round_number=int(rng.integers(4)), seat=0)
    hand = HandOut(
        cards=cards,
        total="",
        active=True,
        stake=bet * wager.own,
        free=bet * wager.free,
        doubled=wager.doubles > 0,
        drawn_as=suits.of(cards),
    )
    return BlackjackOut(
        dealer=HandOut(cards=up_card, total="", drawn_as=suits.of(up_card)),
        face_down=game.rules.deals_hole_card,
        hands=[[hand]],
        bets=[bet],
        insured=[False],
        banks=[0.0],
        shuffled=False,
    )


@lru_cache(maxsize=4)
def chart_questions(solver: Solver) -> list[ChartQuestion]:
    """Those that come up when the best chart is played."""
    cells = action_values(solver.weighted, solver.basic)
    questions = []
    for place, examples in _examples_by_place(solver).items():
        row, case, up = map(int, np.unravel_index(place, cells.values.shape[:3]))
        values = cells.values[row, case, up]
        frequency = float(cells.taken[row, case, up, STAND])
        legal, cards = cells.cases[case]
        if frequency < RAREST or len(actions_in(legal)) < 2:
            continue
        code = cells_for(solver.chart, cells.rows[row], solver.game)[cells.ups[up]]
        play = action_for(code, cells.cases[case])
        losses = {ACTIONS[action]: float(values[play] - values[action]) for action in actions_in(legal)}
        questions.append(ChartQuestion(cells.rows[row], cards, up, ACTIONS[play], losses, frequency, examples))
    return questions


def _examples_by_place(solver: Solver) -> dict[int, list[Example]]:
    examples: dict[int, list[Example]] = {}
    for hands in unsplit_and_free(solver):
        graph = hands.graph
        chances = paths_through(hands, solver.basic.choices(graph)) * hands.weight  # [node, up]
        for node, up in np.argwhere((chances > 0) & (graph.index != NONE)).tolist():
            examples.setdefault(int(graph.cell[node, up]), []).append(Example(float(chances[node, up]), graph, node))
    return examples
