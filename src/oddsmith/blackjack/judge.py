"""Blackjack's judge: the exact solver, behind the contract that the workbench grades by."""

from functools import lru_cache, partial

import numpy as np

from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.exact.as_played import as_played
from oddsmith.blackjack.exact.mistakes import compare_strategies
from oddsmith.blackjack.exact.optimal import ExactCards
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.exact.strategies import Strategy, TableStrategy, exact_value
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.players.asked import AskedStrategy
from oddsmith.blackjack.rulebook.situations import with_cards
from oddsmith.core.bot import Asked, Bot
from oddsmith.core.judge import Appraiser, ChartGrade, ExactGrade, Judge, Mistake
from oddsmith.core.policies import Lookup, Uniform
from oddsmith.core.protocol import Array, Policy, State
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.records import Json


class BlackjackJudge(Judge):
    """It values one round off the top of a fresh shoe, with a flat bet."""

    game: Blackjack
    compiled = True

    def __init__(self, game: Blackjack, solver: Solver | None = None) -> None:
        """`solver` may be that of another shoe, such as the cards that are left in this one."""
        super().__init__(game.off_the_top)
        self.as_dealt = game
        self._solver = solver

    @property
    def solver(self) -> Solver:
        if self._solver is None:
            self._solver = solver_for(self.game)
        return self._solver

    @property
    def optimum(self) -> float:
        return self.solver.ev

    def action_values(self, state: State) -> Array:
        """The state is of the game as it is dealt, which may have more seats and offer insurance."""
        values = np.zeros(len(self.game.actions))
        self.solver.decision_values.appraise(self.as_dealt.engine, state, values)
        return values

    def exact_grade(self, bot: Bot) -> ExactGrade | None:
        player = bot.make()
        if isinstance(player, ExactCards):
            return ExactGrade(self.optimum, partial(self._mistakes, self.solver.optimal, self.solver.optimal))
        if isinstance(player, Lookup):
            return self._grade_table(player.actions, bot)
        if isinstance(player, Uniform):
            legal = self._legal_actions()
            return self._grade_against_best_play(TableStrategy(legal / legal.sum(axis=1, keepdims=True)))
        if isinstance(player, Asked) and player.fixed:
            return self._grade_against_best_play(AskedStrategy(self.game, player))
        return None

    def best_policy(self) -> Policy:
        return self.solver.optimal.policy()

    def best_chart(self) -> Chart:
        return self.solver.chart

    def best_chart_value(self) -> float:
        return self.solver.chart_ev

    def save_best(self, path: PathLike, title: str, identity: Json) -> None:
        from oddsmith.blackjack.chart_files.writing import save_chart  # only this needs the chart files' code

        save_chart(self.solver.chart, path, title)

    def appraiser(self) -> Appraiser:
        return self.solver.decision_values

    def situation(self, number: int) -> tuple[str, str]:
        row, column = divmod(number, len(self.game.labels))
        situation = self.game.tables.situations[row]
        return with_cards(situation.row, situation.cards), self.game.labels[column]

    def _grade_against_best_play(self, strategy: Strategy) -> ExactGrade:
        ev = exact_value(self.solver.weighted, strategy)
        return ExactGrade(ev, partial(self._mistakes, strategy, self.solver.optimal))

    def _grade_table(self, actions: Array, bot: Bot) -> ExactGrade:
        """Its mistakes are those against the best chart, since no table can tell the exact cards."""
        solver = self.solver
        one_hot = np.eye(len(self.game.actions))
        preference = self._legal_actions() * (1 + one_hot[actions])  # its own action, or else the first legal one
        strategy = TableStrategy(one_hot[preference.argmax(axis=1)])
        ev = exact_value(solver.weighted, strategy)
        chart = Chart(bot.chart) if bot.chart else chart_of(actions, self.game)
        played = partial(as_played, solver.weighted, chart, solver.chart)
        mistakes = partial(self._mistakes, strategy, solver.basic)
        return ExactGrade(ev, mistakes, ChartGrade(chart.copy(), solver.chart_ev - ev, played))

    def _legal_actions(self) -> Array:
        """[table index, action] 1 where it is legal, and else 0."""
        return self.game.table_masks()[:, None] >> np.arange(len(self.game.actions)) & 1

    def _mistakes(self, strategy: Strategy, reference: Strategy) -> list[Mistake]:
        return compare_strategies(self.solver.weighted, strategy, reference).mistakes()


@lru_cache(maxsize=4)
def judge_of_shoe(game: Blackjack, copies: tuple[int, ...]) -> BlackjackJudge:
    """For a round that is dealt from `copies[rank]`."""
    return BlackjackJudge(game, Solver(blackjack(game.off_the_top.rules, game.shoe.with_copies(copies))))
