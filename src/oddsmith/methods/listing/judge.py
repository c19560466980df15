"""The judge of any small game that lists its outcomes, hides nothing, and has one seat or is a contest of two."""

from functools import cached_property, partial

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.contract.trial import forgetful
from oddsmith.core.frames import Columns
from oddsmith.core.judge import Appraiser, CannotSolve, ExactGrade, Judge, Mistake, Payoffs, ranked_mistakes
from oddsmith.core.observing import has_observe, situation_name
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game, Policy, State
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.records import Json
from oddsmith.methods.listing import best_play
from oddsmith.methods.listing.asking import actions_of
from oddsmith.methods.listing.best_play import ByState, ListedValues
from oddsmith.methods.listing.graph import AT_RANDOM
from oddsmith.methods.listing.lister import Limit, list_all_rounds, list_round
from oddsmith.methods.listing.mistakes import costliest_slips
from oddsmith.methods.listing.numbering import NOT_LISTED, lists_natively
from oddsmith.methods.listing.solution import AGREE, Solved, solve
from oddsmith.methods.listing.views import views_of

MOST_TABLE_ROWS = 2_000_000  # a saved table names each one
FULL = Limit()
QUICK = Limit(compiled=4_000_000)  # for work that can do without


class ListingJudge(Judge):
    """It values the first round, which starts from a state of zeros. Making it solves the game, or says why not."""

    def __init__(self, game: Game, limit: Limit) -> None:
        super().__init__(forgetful(game))
        self.compiled = lists_natively(game)
        self.limit = limit
        self.listing = list_round(game, limit)
        self.solved = solve(self.listing)
        self.views = views_of(self.solved)

    @property
    def optimum(self) -> float:
        return self.solved.optimum

    @property
    def states(self) -> int:
        return len(self.views.firsts)

    def action_values(self, state: State) -> Array:
        solved = self.solved
        if self.listing.node_of(state) == NOT_LISTED:  # it is of a later round, or was made up
            solved = solve(list_round(self.listing.game, self.limit, origin=state))
        values = solved.action_values(np.array([solved.listing.node_of(state)]))
        return np.nan_to_num(values[0])

    def appraiser(self) -> Appraiser:
        return ListedValues(self.listing.numbering, self.listing.graph, self.solved.best)

    def situation(self, number: int) -> tuple[str, str]:
        state = self.listing.states[number]
        if self._table_names and not has_observe(self.game):
            return self._table_names[self.game.engine.table_index(state)], ""
        return situation_name(self.game, state), ""

    @cached_property
    def _table_names(self) -> list[str]:
        """Only if the game gives its own. The usual ones are bare numbers."""
        return [] if type(self.game).situations is Game.situations else self.game.situations()

    # Best play

    def best_policy(self) -> Policy:
        if self._best_is_a_table:
            return Lookup(self._best_table())
        return ByState(self._all_rounds.listing.numbering, self._all_rounds.best.choices)

    def best_plays(self) -> Columns:
        """The values are the mover's, and not a number where an action is illegal."""
        nodes = self.listing.decisions[self.views.firsts]
        values = self.solved.action_values(nodes)
        best = self.solved.best.choices[nodes]
        columns = {
            "situation": [self.situation(node)[0] for node in nodes],
            "best": [self.game.actions[action] for action in best],
            "value": values[np.arange(len(nodes)), best],
        }
        return columns | {f"value of {name}": values[:, action] for action, name in enumerate(self.game.actions)}

    def save_best(self, path: PathLike, title: str, identity: Json) -> None:
        header = {**identity, "method": "solve", "slim": True}
        if self._best_is_a_table:
            header["situations"] = self.game.situations()
            saved.save(path, saved.Saved("table", header, {"actions": self._best_table()}))
            return
        listing = self._all_rounds.listing
        state_bytes = listing.states.view(np.uint8).reshape(listing.nodes, -1)
        arrays = {"states": state_bytes[listing.decisions], "actions": self._all_rounds.best_actions()}
        saved.save(path, saved.Saved(best_play.KIND, header | {"state": best_play.layout_of(self.game)}, arrays))

    @property
    def _best_is_a_table(self) -> bool:
        """Where play can stall, equally good actions must not be mixed up between states."""
        game = self.game
        fits = game.table_size <= MOST_TABLE_ROWS
        return self.views.by_table and fits and not self.solved.can_stall and self.lists_all_rounds

    @property
    def lists_all_rounds(self) -> bool:
        """Whether later rounds meet no state that the first does not."""
        return self._all_rounds is self.solved

    def _best_table(self) -> Array:
        firsts = self.views.firsts
        table = np.zeros(self.game.table_size, np.int64)
        table[self.listing.indices[firsts]] = self.solved.best_actions()[firsts]
        return table

    @cached_property
    def _all_rounds(self) -> Solved:
        """Or else just the first, which is enough to grade by."""
        try:
            listing = list_all_rounds(self.listing, QUICK)
            return self.solved if listing is self.listing else solve(listing)
        except CannotSolve:
            return self.solved

    # Fixed players

    def exact_grade(self, bot: Bot) -> ExactGrade | None:
        actions = self.solved.best_actions() if bot.is_best else actions_of(bot.make(), self.listing)
        if actions is None:
            return None
        visits = self._visits(actions, self.solved.best_actions())
        payoffs, endless = self._payoffs(visits)
        ev = self.par if bot.is_best else min(payoffs.mean, self.par)  # any excess is rounding
        notes = []
        if endless > AGREE:
            notes.append(f"{bot.name} never ends {endless:.2%} of its rounds. They count as the worst payoff.")
        is_contest = self.game.seats == 2
        return ExactGrade(
            ev,
            mistakes=partial(self._mistakes, actions),
            against_random=partial(self._against_random, actions) if is_contest else partial(Payoffs, *payoffs),
            exploitability=partial(self._exploitability, actions) if is_contest else None,
            notes=notes,
        )

    def _visits(self, actions: Array, others: Array | int) -> list[Array]:
        """[seat, node] with the player in that seat."""
        return [self.solved.visits(self.solved.plays(seat, actions, others)) for seat in range(self.game.seats)]

    def _payoffs(self, visits: list[Array]) -> tuple[Payoffs, float]:
        """The player's, over all seats, and the chance that the round never ends."""
        listing = self.listing
        amounts = listing.payoffs.T.ravel()
        chances = np.concatenate([by_node[listing.endings] for by_node in visits]) / len(visits)
        endless = max(1 - chances.sum(), 0.0) if self.solved.can_stall else 0.0
        if endless > AGREE:
            amounts = np.append(amounts, 0.0 if self.game.contest else amounts.min())
            chances = np.append(chances, endless)
        amounts, which = np.unique(amounts, return_inverse=True)
        chances = np.bincount(which, chances)
        return Payoffs(amounts[chances > 0], chances[chances > 0]), endless

    def _against_random(self, actions: Array) -> Payoffs:
        payoffs, _ = self._payoffs(self._visits(actions, AT_RANDOM))
        return payoffs

    def _exploitability(self, actions: Array) -> float:
        shares = [self.solved.share_against_best_response(seat, actions) for seat in range(2)]
        return max(0.5 - sum(shares) / 2, 0.0)

    def _mistakes(self, actions: Array) -> list[Mistake]:
        listing = self.listing
        by_seat = self._visits(actions, self.solved.best_actions())
        movers = listing.graph.movers[listing.decisions]
        own_visits = np.choose(movers, [by_node[listing.decisions] for by_node in by_seat]) / len(by_seat)

        names = self.game.actions
        mistakes = []
        for node, action, cost, frequency in costliest_slips(self.solved, self.views, actions, own_visits):
            best = names[self.solved.best.choices[node]]
            mistakes.append(Mistake(*self.situation(node), names[action], best, cost, frequency))
        return ranked_mistakes(mistakes)
