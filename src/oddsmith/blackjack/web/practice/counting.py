"""The drills that ask for the count: the running count of a run of cards, and the true count from a discard tray."""

import math
from collections.abc import Sequence

import numpy as np

from oddsmith.blackjack.counting.bins import count_of
from oddsmith.blackjack.counting.systems import NUDGE, cards_in_a_deck
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.players.plans import Plan
from oddsmith.blackjack.web.drawing import RED_SUITS, SUITS
from oddsmith.blackjack.web.models import HandOut
from oddsmith.blackjack.web.practice.drill import Drill, Marking, Question, signed
from oddsmith.blackjack.web.practice.models import Shown, Tray
from oddsmith.blackjack.web.practice.prices import Prices
from oddsmith.core.errors import InputError
from oddsmith.web.store.sittings import Asked

RUNNING_COUNT = "the running count"
TRUE_COUNT = "the true count"
LEAST_DEPTH = 0.15  # of the cards that are dealt; the first few leave nothing to work out


class RunningCount(Drill):
    name = "Running count"
    length = 5

    def __init__(self, prices: Prices, cards: int) -> None:
        self.prices = prices
        self.plan = prices.plan
        self.cards = cards
        if cards >= self.plan.game.shoe.size:
            raise InputError(f"The shoe has {self.plan.game.shoe.size} cards. Count fewer, or the answer is known.")

    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str:
        return RUNNING_COUNT

    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question:
        run = _off_the_top(self.plan.game, self.cards, rng)
        start = self.plan.system.count_rule(self.plan.game).start
        running = start + tags_of(self.plan, run) + colours_of(self.plan, run)
        shown = Shown(prompt="What is the running count?", facts={"Start from": signed(start)}, run=run)
        return Question(shown, lambda given: mark_running_count(self.prices, running, given))


class TrueCount(Drill):
    name = "True count"
    length = 10

    def __init__(self, prices: Prices) -> None:
        self.prices = prices
        self.plan = plan = prices.plan
        if plan.system.imbalance(plan.game):
            raise InputError(
                f"{plan.system.name} is not balanced on this deck, so it is played by the running count and has no "
                "true count. Choose another system or another drill."
            )

    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str:
        return TRUE_COUNT

    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question:
        game = self.plan.game
        discarded = max(round(game.engine.cut * rng.uniform(LEAST_DEPTH, 1)) - 1, 0)
        unseen = game.shoe.size - discarded
        running = tags_of(self.plan, _off_the_top(game, discarded, rng))
        true = count_of(int(self.plan.system.count_rule(game).count_bin(running, unseen)))

        def mark(given: str) -> Marking:
            error = math.floor(float(given)) - true
            decks = unseen / cards_in_a_deck(game)
            quotient = math.floor(100 * running / decks + NUDGE) / 100  # so that 0.999 is not shown as 1
            why = f"{signed(running)} over {decks:.2f} decks is {quotient:.2f}, so {signed(true)}."
            if true + error in map(count_of, plausible_bins(self.plan, running, unseen)):
                return Marking(True, signed(true), f"{why} Yours is near enough, by eye." if error else why, 0.0)
            return Marking(False, signed(true), why, self.prices.of_count_used(error))

        prompt = "The tray holds the cards that are gone. What is the true count, rounded down?"
        shown = Shown(prompt=prompt, facts={"Running count": signed(running)}, tray=tray_of(game, discarded))
        return Question(shown, mark)


def mark_running_count(prices: Prices, running: float, given: str) -> Marking:
    why = f"The running count is {signed(running)}."
    if given == signed(running):
        return Marking(True, given, why, 0.0)
    error = float(given) - running
    why += f" Yours is too {'high' if error > 0 else 'low'} by {abs(error):.3g}."
    return Marking(False, signed(running), why, prices.of_running_count(error))


def plausible_bins(plan: Plan, running: float, unseen: int) -> set[int]:
    """The count bins of someone who judges the cards left to within a quarter of a deck, or a third of them."""
    game = plan.game
    leeway = min(cards_in_a_deck(game) // 4, unseen // 3)
    estimates = range(unseen - leeway, min(unseen + leeway, game.shoe.size) + 1)
    count_rule = plan.system.count_rule(game)
    return {int(count_rule.count_bin(running, estimate)) for estimate in estimates}


def tray_of(game: Blackjack, discarded: int) -> Tray:
    return Tray(discarded=discarded, shoe=game.shoe.size, deck=cards_in_a_deck(game))


def tags_of(plan: Plan, hand: HandOut) -> float:
    return sum(plan.system.tags[column] for column in _columns(plan.game, hand))


def colours_of(plan: Plan, hand: HandOut) -> float:
    """What the cards' colours add to their tags, in a system such as Red 7."""
    red_extra = plan.system.red_extra(plan.game)
    added = 0.0
    for column, suit in zip(_columns(plan.game, hand), hand.drawn_as, strict=True):
        added += red_extra[column] if suit in RED_SUITS else -red_extra[column]
    return float(added)


def _columns(game: Blackjack, hand: HandOut) -> list[int]:
    column_of = dict(zip(map(str, game.cards), game.shoe.columns, strict=True))
    return [column_of[card] for card in hand.cards]


def _off_the_top(game: Blackjack, cards: int, rng: np.random.Generator) -> HandOut:
    shoe = game.engine.cards[rng.permutation(game.shoe.size)[:cards]]
    names = [str(game.cards[rank]) for rank in shoe["rank"]]
    return HandOut(cards=names, total="", drawn_as=[SUITS[place % len(SUITS)] for place in shoe["place"]])
