"""The drills that ask how to play a hand: by the chart, and by an index."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddsmith.blackjack.counting.bins import BINS, bin_of, count_of
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import says_yes
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.reports.count_tables import condition, count_name
from oddsmith.blackjack.rulebook.choices import ACTIONS
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.web.models import BlackjackOut
from oddsmith.blackjack.web.practice.drill import Drill, Marking, Question, pick_item, signed
from oddsmith.blackjack.web.practice.hands import ChartQuestion, chart_questions, ranks_in, table_with
from oddsmith.blackjack.web.practice.models import Shown
from oddsmith.blackjack.web.practice.prices import Prices
from oddsmith.core.errors import InputError
from oddsmith.core.judge import NEGLIGIBLE
from oddsmith.web.store.sittings import Asked

CLOSE_CALL = 0.1  # in bets: a play that is best by far more than this is seldom worth asking about
COUNTS_ASKED = 3  # on either side of an index


class FlashCards(Drill):
    name = "Strategy"
    length = 20

    def __init__(self, game: Blackjack, bet: float, rounds_per_hour: float) -> None:
        self.game = game
        self.bet = bet
        self.staked_an_hour = bet * rounds_per_hour
        self.by_name = {asked.name(game): asked for asked in chart_questions(solver_for(game))}
        if not self.by_name:
            raise InputError("No hand of this game has a choice to practise. Check the rules and the deck.")
        self.weights = {name: _weight_of(asked) for name, asked in self.by_name.items()}

    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str:
        return pick_item(self.weights, history, record, rng)

    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question:
        asked = self.by_name[item]

        def mark(given: str) -> Marking:
            loss = asked.losses[given]
            why = f"With {asked.row} against {self.game.labels[asked.up]}, {asked.play}."
            if given == asked.play:
                return Marking(True, asked.play, why, 0.0)
            if loss <= NEGLIGIBLE:  # one cell of a chart must serve for all the hands of its total
                return Marking(True, given, f"The chart says {asked.play}, but here {given} does as well.", 0.0)
            why += f" To {given} gives up {loss / asked.frequency:.1%} of the bet"
            why += f", about once in {1 / asked.frequency:,.0f} rounds."
            return Marking(False, asked.play, why, loss * self.staked_an_hour)

        table = asked.dealt(self.game, self.bet, rng)
        return Question(
            Shown(prompt=_prompt(table, "What is the play?"), choices=list(asked.losses), table=table), mark
        )


def _weight_of(asked: ChartQuestion) -> float:
    """Common hands and close calls come more often, though less so than at a table."""
    margin = min(abs(loss) for play, loss in asked.losses.items() if play != asked.play) / asked.frequency
    return math.sqrt(asked.frequency) / (margin + CLOSE_CALL) ** 2


def _prompt(table: BlackjackOut, question: str) -> str:
    hand = table.hands[0][0]
    if hand.doubled:
        return f"You have doubled. {question}"
    return f"This hand of a split has the free bet. {question}" if hand.free else question


@dataclass(frozen=True)
class _IndexCard:
    index: Index
    hand: ChartQuestion | None  # None for insurance
    plays: list[str]  # [count bin]

    @property
    def choices(self) -> list[str]:
        at = bin_of(self.index.index)
        return sorted(set(self.plays[at - 1 : at + 1]), key=ACTIONS.index)


class IndexQuiz(Drill):
    name = "Indices"
    length = 20

    def __init__(self, prices: Prices) -> None:
        self.prices = prices
        self.plan = plan = prices.plan
        self.game = plan.game
        actions = plan.counter().actions
        common_first = sorted(chart_questions(solver_for(self.game)), key=lambda asked: -asked.frequency)
        self.by_name: dict[str, _IndexCard] = {}
        for index in plan.indices:
            hands = [one for one in common_first if (one.row, self.game.labels[one.up]) == (index.hand, index.up)]
            cards = [_IndexCard(index, hand, hand.counters_plays(actions)) for hand in hands]
            if index.hand == "insurance":
                cards = [_IndexCard(index, None, ["insure" if yes else "decline" for yes in says_yes(index)])]
            for card in cards:
                if len(card.choices) == 2 and index.action in card.choices:
                    self.by_name.setdefault(f"{index.hand} against {index.up}: when to {index.action}", card)
        if not self.by_name:
            raise InputError("There is no index to ask about. Learn at least one.")

    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str:
        return pick_item(dict.fromkeys(self.by_name, 1.0), history, record, rng)

    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question:
        card = self.by_name[item]
        index = card.index
        turn = bin_of(index.index)
        near = range(max(turn - COUNTS_ASKED, 0), min(turn + COUNTS_ASKED, BINS))
        count_bin = int(rng.choice([at for at in near if card.plays[at] in card.choices]))
        play = card.plays[count_bin]

        def mark(given: str) -> Marking:
            hand = "" if card.hand is None else f" with {index.hand} against {index.up}"
            why = f"At {signed(count_of(count_bin))}{hand}, {play}."
            why += f" The index is to {index.action} only at {condition(index)}."
            cost = 0.0 if given == play else self.prices.of_index(index, count_of(count_bin))
            return Marking(given == play, play, why, cost)

        table = self._table(card, rng)
        facts = {count_name(not self.plan.system.imbalance(self.game)): signed(count_of(count_bin))}
        prompt = _prompt(table, "What is the play at this count?")
        return Question(Shown(prompt=prompt, choices=card.choices, facts=facts, table=table), mark)

    def _table(self, card: _IndexCard, rng: np.random.Generator) -> BlackjackOut:
        game = self.game
        bet = self.plan.stakes.low
        if card.hand is not None:
            return card.hand.dealt(game, bet, rng)
        any_two = rng.integers(len(game.cards), size=2).tolist()
        ace = ranks_in(game, game.labels.index("A"))[0]
        return table_with(game, any_two, ace, bet, game.tables.wagers[FIRST_BET], rng)
