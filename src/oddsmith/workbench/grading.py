"""`grade`: what a blackjack player is worth, and its costliest mistakes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from oddsmith.core.files import PathLike
from oddsmith.core.policies import Lookup, Uniform
from oddsmith.core.protocol import Policy
from oddsmith.core.rng import choose_seed
from oddsmith.games.blackjack.charts import Chart, chart_of
from oddsmith.games.blackjack.decks import Cards
from oddsmith.games.blackjack.exact.mistakes import Mistake, compare_strategies
from oddsmith.games.blackjack.exact.optimal import ExactCards
from oddsmith.games.blackjack.exact.solver import Solver, solver_for
from oddsmith.games.blackjack.exact.strategies import Strategy, TableStrategy, exact_value
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.shoes import Counts
from oddsmith.players.entrant import Entrant
from oddsmith.players.games import GameLike, load_game, require_blackjack
from oddsmith.players.lookup import PlayerLike, load_player
from oddsmith.workbench.results import GameResult, about


@dataclass(kw_only=True)
class Grade(GameResult):
    player: str
    ev: float
    regret: float  # the best play's value less the player's
    exact: bool
    ci95: float
    chart_regret: float | None = None  # the same against the best chart, for a chart or a table
    chart: Chart | None = field(default=None, repr=False)
    _find_mistakes: Callable[[], list[Mistake]] = field(repr=False)

    computed = ("mistakes",)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first. A chart or table is held against the best chart, any other player against best play."""
        return self._find_mistakes()


def grade(
    game: GameLike,
    player: PlayerLike,
    *,
    n: int | float | str | None = None,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Grade:
    """A player's value off the top of a fresh shoe, with a flat bet and no insurance."""
    table = require_blackjack(load_game(game, deck, shoe, seen, choose_seed(seed)), "grade")
    return grade_entrant(table, load_player(player, table.off_the_top))


def grade_entrant(game: Blackjack, entrant: Entrant) -> Grade:
    """The entrant must have been made for `game.off_the_top`."""
    solver, policy = solver_for(game), entrant.policy
    strategy = fixed_strategy(solver, policy)
    assert strategy is not None
    ev = solver.ev if strategy is solver.optimal else exact_value(solver.ledger, strategy)
    is_table = isinstance(policy, Lookup)
    reference = solver.basic if is_table else solver.optimal
    return Grade(
        **about(game),
        player=entrant.name,
        ev=ev,
        regret=solver.ev - ev,
        exact=True,
        ci95=0.0,
        chart_regret=solver.chart_ev - ev if is_table else None,
        chart=(entrant.chart or chart_of(policy.actions, solver.game)).copy() if isinstance(policy, Lookup) else None,
        _find_mistakes=lambda: compare_strategies(solver.ledger, strategy, reference).mistakes(),
    )


def fixed_strategy(solver: Solver, policy: Policy) -> Strategy | None:
    """The policy in the form that the solver values exactly, if it has one."""
    game = solver.game
    if isinstance(policy, ExactCards):
        return solver.optimal
    masks = np.repeat([situation.legal for situation in game.tables.situations], len(game.labels))
    legal = masks.astype(np.int64)[:, None] >> np.arange(len(game.actions)) & 1
    if isinstance(policy, Uniform):
        return TableStrategy(legal / legal.sum(axis=1, keepdims=True))
    if isinstance(policy, Lookup):
        wanted = np.eye(len(game.actions))[policy.actions]
        return TableStrategy(np.eye(len(game.actions))[(legal * (1 + wanted)).argmax(axis=1)])
    return None
