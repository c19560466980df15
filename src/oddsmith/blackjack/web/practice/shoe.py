"""The drill that deals a whole shoe, and checks every bet, every play, and now and then the running count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bins import count_of
from oddsmith.blackjack.counting.effects import INSURANCE
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.systems import cards_in_a_deck
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.kit import BlackjackKit
from oddsmith.blackjack.reports.count_tables import condition
from oddsmith.blackjack.rulebook.choices import ACTIONS
from oddsmith.blackjack.web.drawing import draw_table
from oddsmith.blackjack.web.practice.counting import (
    RUNNING_COUNT,
    colours_of,
    mark_running_count,
    plausible_bins,
    tray_of,
)
from oddsmith.blackjack.web.practice.drill import Drill, Marking, Question, signed
from oddsmith.blackjack.web.practice.hands import chart_questions
from oddsmith.blackjack.web.practice.models import Shown
from oddsmith.blackjack.web.practice.prices import Prices
from oddsmith.core.player import Limits
from oddsmith.web.store.sittings import Asked
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.sessions.analysis import values_at
from oddsmith.workbench.sessions.tree import DEAL, MAX_NODES, Node, Session

COUNT_EVERY = 5  # rounds
SIT_OUT = "sit out"
MOVES_TO_SPARE = 200  # for the last round, in a shoe of more cards than a session has moves


class _Moment(NamedTuple):
    asks: Literal["bet", "play", "count"]
    node: Node


class _Count(NamedTuple):
    running: float
    unseen: int  # cards
    bin: int
    plausible: set[int]  # bins


class WholeShoe(Drill):
    """The person has the last seat, and so sees the others' cards before playing."""

    name = "Whole shoe"
    length = None

    def __init__(self, prices: Prices, others: int, seed: int) -> None:
        self.prices = prices
        self.plan = plan = prices.plan
        self.game = plan.game
        self.counter = plan.counter()
        self.seat = others
        kit = BlackjackKit(plan.game).with_seats(others + 1)
        basic = replace(player_named("basic", kit), least_bet=plan.stakes.low)
        bots = [None if seat == self.seat else basic for seat in range(kit.game.seats)]
        self.session = Session(kit, bots, seed, Limits(plan.stakes.low, plan.stakes.high))
        self.bets = {_bet_in_words(bet): bet for bet in np.unique(plan.bets).tolist()}
        self._reached: dict[tuple[str, ...], _Moment | None] = {(): _Moment("bet", self.session.nodes[0])}

    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str | None:
        """An item is not shown until it is answered, since that of a bet names the count."""
        moment = self._after(history)
        if moment is None:
            return None
        if moment.asks == "count":
            return RUNNING_COUNT
        if moment.asks == "bet":
            return f"the bet at {signed(count_of(self._count_at(moment.node).bin))}"
        row, up = self._row_and_up(moment.node)
        return f"{row} against {up}"

    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question:
        moment = self._after(history)
        assert moment is not None
        node = moment.node
        count = self._count_at(node)
        shown = Shown(prompt="", table=draw_table(node), tray=tray_of(self.game, self.game.shoe.size - count.unseen))
        if node.round == 0:
            shown.facts = {"Start from": signed(count.running)}
        if moment.asks == "count":
            shown.prompt = "What is the running count?"
            return Question(shown, lambda given: mark_running_count(self.prices, count.running, given))
        if moment.asks == "bet":
            shown.prompt = "What is your bet?"
            shown.choices = list(self.bets)
            return Question(shown, lambda given: self._mark_bet(count, given))
        shown.prompt = "What is the play?"
        shown.choices = self.session.legal(node)
        return Question(shown, lambda given: self._mark_play(node, count, given))

    # Dealing

    def _after(self, history: Sequence[Asked]) -> _Moment | None:
        """Where these answers lead. None is the end of the shoe."""
        answers: tuple[str, ...] = ()
        moment = self._reached[answers]
        for asked in history:
            assert moment is not None and asked.given is not None
            answers += (asked.given,)
            if answers not in self._reached:
                self._reached[answers] = self._next(moment, asked.given)
            moment = self._reached[answers]
        return moment

    def _next(self, moment: _Moment, given: str) -> _Moment | None:
        node = moment.node
        if moment.asks == "count":
            return None if self._is_last(node) else _Moment("bet", node)
        if moment.asks == "bet":
            node = self.session.play(node, DEAL, [self.bets[given]] * (self.seat + 1))
        else:
            node = self.session.play(node, given)
        node = self._after_the_others(node)
        if node.mover is not None:
            return _Moment("play", node)
        is_time_to_count = node.round % COUNT_EVERY == 0 or self._is_last(node)
        return _Moment("count" if is_time_to_count else "bet", node)

    def _after_the_others(self, node: Node) -> Node:
        """While the person sits out, another player has the seat."""
        while node.mover is not None:
            if node.mover != self.seat:
                node = self.session.play(node, None)
            elif not node.runner.bets[self.seat]:
                node = self.session.play(node, self._plays(node)[self._count_at(node).bin])
            else:
                break
        return node

    def _is_last(self, node: Node) -> bool:
        return node.runner.states[0]["before_cut"] <= 0 or node.number > MAX_NODES - MOVES_TO_SPARE

    # Marking

    def _count_at(self, node: Node) -> _Count:
        running, unseen = self.counter.count_rule.start, self.game.shoe.size
        if node.round:
            running, unseen = self.counter.running_count(self.game.engine, node.runner.states[0])
            running += self._colours_seen(node)
        count_bin = int(self.counter.count_rule.count_bin(running, unseen))
        return _Count(float(running), int(unseen), count_bin, plausible_bins(self.plan, running, int(unseen)))

    def _colours_seen(self, node: Node) -> float:
        """The engine knows no colours, so they are read off each round as it was drawn."""
        if not self.counter.red_extra.any():
            return 0.0
        last_of_round = {earlier.round: earlier for earlier in self.session.line_to(node)}
        added = 0.0
        for table in map(draw_table, last_of_round.values()):
            hands = [table.dealer, *(hand for seat in table.hands for hand in seat)]
            added += sum(colours_of(self.plan, hand) for hand in hands)
        return added

    def _mark_bet(self, count: _Count, given: str) -> Marking:
        bet = _bet_in_words(self.plan.bets[count.bin])
        why = f"{self._in_words(count)} The ramp says {bet}."
        if any(self.plan.bets[at] == self.bets[given] for at in count.plausible):
            return Marking(True, bet, why, 0.0)
        return Marking(False, bet, why, self.prices.of_bet(count.bin, self.bets[given]))

    def _mark_play(self, node: Node, count: _Count, given: str) -> Marking:
        plays = self._plays(node)
        play = plays[count.bin]
        row, up = self._row_and_up(node)
        index = self._index_between(row, up, (play, given)) if given in plays else None
        why = f"With {row} against {up}, {play}."
        if row == "insurance":
            why = f"{play.title()}."
        if index is not None:
            why = f"{self._in_words(count)} {why} The index is to {index.action} at {condition(index)}."
        if any(plays[at] == given for at in count.plausible):
            return Marking(True, play, why, 0.0)
        if index is not None:
            return Marking(False, play, why, self.prices.of_index(index, count_of(count.bin)))
        values = values_at(self.session, node)
        loss = (values[play] - values[given]) * self._frequency(row, up)
        return Marking(False, play, why, self.prices.of_play(loss))

    def _plays(self, node: Node) -> list[str]:
        """[count bin]"""
        table_index = self.game.engine.table_index(node.runner.round.state)
        return [ACTIONS[action] for action in self.counter.actions[:, table_index]]

    def _row_and_up(self, node: Node) -> tuple[str, str]:
        situation, column = divmod(self.game.engine.table_index(node.runner.round.state), len(self.game.labels))
        return self.game.tables.situations[situation].row, self.game.labels[column]

    def _index_between(self, row: str, up: str, plays: tuple[str, str]) -> Index | None:
        of_the_cell = [index for index in self.plan.indices if (index.hand, index.up) == (row, up)]
        return next((index for index in of_the_cell if index.action in plays), None)

    def _frequency(self, row: str, up: str) -> float:
        if row == "insurance":
            return float(self.plan.model.effects.frequency[INSURANCE])
        column = self.game.labels.index(up)
        asked = chart_questions(solver_for(self.game))
        return sum(one.frequency for one in asked if (one.row, one.up) == (row, column))

    def _in_words(self, count: _Count) -> str:
        words = f"The running count is {signed(count.running)}"
        if self.plan.system.imbalance(self.game):
            return f"{words}."
        decks = count.unseen / cards_in_a_deck(self.game)
        return f"{words} with {decks:.1f} decks left, a true count of {signed(count_of(count.bin))}."


def _bet_in_words(bet: float) -> str:
    return f"{bet:,.12g}" if bet else SIT_OUT
