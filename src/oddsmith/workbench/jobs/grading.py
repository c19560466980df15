"""`grade`: what a blackjack player is worth, and its costliest mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.exact.as_played import as_played
from oddsmith.blackjack.exact.mistakes import Mistake, compare_strategies
from oddsmith.blackjack.exact.optimal import ExactCards
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.exact.strategies import Strategy, TableStrategy, exact_value
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.players.asked import AskedStrategy
from oddsmith.blackjack.shoes import Counts
from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import parse_count
from oddsmith.core.policies import Lookup, Uniform
from oddsmith.core.stats import allowing_for_rare_events
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.jobs.simulating import simulate_bots
from oddsmith.workbench.loading import GameLike, load_game, require_blackjack
from oddsmith.workbench.players.lookup import PlayerLike, counts_cards, load_player
from oddsmith.workbench.players.users import UserPlayer
from oddsmith.workbench.results import GameResult, about
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.decisions import examine
from oddsmith.workbench.sampling.journals import Journal, open_journal

COSTLY_MISTAKE = 1.0  # in bets: what the interval allows a mistake to cost that the sample did not meet
TOO_FEW_MISTAKES = "Too few mistakes were met to tell their cost, so the interval allows for rare ones. Raise -n."


@dataclass(kw_only=True)
class Grade(GameResult):
    player: str
    ev: float
    regret: float | None  # the best play's value less the player's; None for a card counter
    exact: bool
    ci95: float
    n: int | None = None  # rounds sampled, unless exact
    seed: int | None = None
    chart_regret: float | None = None  # the same against the best chart, for a chart or a table
    chart: Chart | None = field(default=None, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)  # how a chart file was understood, and any caution
    _find_mistakes: Callable[[], list[Mistake]] = field(repr=False)

    _find_played: Callable[[], Chart] | None = field(default=None, repr=False)

    computed = ("mistakes",)

    def chart_as_played(self) -> Chart | None:
        """`chart` for showing, without the plays that it never comes to make."""
        return self._find_played() if self._find_played else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first. A chart or table is held against the best chart, any other player against best play."""
        return self._find_mistakes()


@recording()
def grade(
    game: GameLike,
    player: PlayerLike,
    *,
    n: int | float | str | None = None,
    by_decision: bool = False,
    checkpoint: PathLike | bool | None = None,
    resume: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
) -> Grade:
    """A player's value off the top of a fresh shoe, with a flat bet and no insurance.

    It is exact for a fixed player. Any other is graded by decision, over `n` rounds.
    """
    rounds, executor = None if n is None else parse_count(n, "number of rounds"), executor_on(threads, cluster)
    fixed = {"player": str(getattr(player, "__name__", player)), "n": rounds}
    load = partial(load_game, game, deck, shoe, seen)
    journal, loaded, seed = open_journal("grade", checkpoint, resume, seed, load, fixed)
    table = require_blackjack(loaded, "grade")
    with journal, executor:
        if not counts_cards(player):
            bot = load_player(player, table.off_the_top)
            graded = grade_bot(table, bot, rounds, seed, executor, by_decision, journal)
            if TOO_FEW_MISTAKES in graded.notes:
                progress.note(TOO_FEW_MISTAKES)
            return graded
        # A counter lives off the shoe's history, so there is nothing to hold it against.
        played = simulate_bots(table, [load_player(player, table)], rounds, seed, executor, journal=journal)
    seat = played.players[0]
    figures: dict[str, Any] = {"player": seat.player, "ev": seat.ev, "ci95": seat.ci95, "n": played.n, "seed": seed}
    return Grade(**about(table), **figures, regret=None, exact=False, _find_mistakes=list)


def grade_bot(
    game: Blackjack,
    bot: Bot,
    n: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    by_decision: bool = False,
    journal: Journal | None = None,
) -> Grade:
    """The bot must have been made for `game.off_the_top`."""
    solver, policy = solver_for(game), bot.make()
    known = {**about(game), "player": bot.name, "notes": bot.notes}
    strategy = None if by_decision else fixed_strategy(solver, policy)
    if strategy is None:
        losses, mistakes = examine(solver, bot, n, seed, executor or Executor(), journal or Journal())
        ci95 = allowing_for_rare_events(losses.ci95, losses.n, COSTLY_MISTAKE)
        if ci95 > 2 * losses.ci95:
            known["notes"] = [*bot.notes, TOO_FEW_MISTAKES]
        sampled: dict[str, Any] = {"exact": False, "ci95": ci95, "n": losses.n, "seed": seed}
        return Grade(
            **known, **sampled, ev=solver.ev - losses.mean, regret=losses.mean, _find_mistakes=lambda: mistakes
        )
    ev = solver.ev if strategy is solver.optimal else exact_value(solver.weighted, strategy)
    reference: Strategy = solver.optimal
    if isinstance(policy, Lookup):
        chart, reference = bot.chart or chart_of(policy.actions, solver.game), solver.basic
        known |= {"chart_regret": solver.chart_ev - ev, "chart": chart.copy()}
        known["_find_played"] = partial(as_played, solver.weighted, Chart(chart), solver.chart)
    return Grade(
        **known,
        ev=ev,
        regret=solver.ev - ev,
        exact=True,
        ci95=0.0,
        _find_mistakes=lambda: compare_strategies(solver.weighted, strategy, reference).mistakes(),
    )


def fixed_strategy(solver: Solver, policy: Any) -> Strategy | None:
    """The player in the form that the solver values exactly, if it has one."""
    game = solver.game
    if isinstance(policy, ExactCards):
        return solver.optimal
    if isinstance(policy, UserPlayer):
        return AskedStrategy(game, policy) if policy.fixed else None
    legal = game.table_masks()[:, None] >> np.arange(len(game.actions)) & 1
    if isinstance(policy, Uniform):
        return TableStrategy(legal / legal.sum(axis=1, keepdims=True))
    if isinstance(policy, Lookup):
        wanted = np.eye(len(game.actions))[policy.actions]
        return TableStrategy(np.eye(len(game.actions))[(legal * (1 + wanted)).argmax(axis=1)])
    return None
