"""Exact values by listing every way a round can go, through the engine alone.

`Search` is expectimax over *information sets*. The player cannot see the hole card, so it must take one action in all
the states that differ only by that card. It shares no code with the solver, and is slow, so it suits only tiny decks.
"""

from collections import defaultdict
from itertools import permutations

import numpy as np

from oddsmith.blackjack.rulebook.choices import DECLINE, HIT, SPLIT, SURRENDER
from oddsmith.blackjack.state import DEALER_DRAW, NO_CARD, OVER
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream

TIE = 1e-13  # values this close are equal but for rounding


class States:
    """A game of one seat whose states are bytes, so that they can be keys and never change."""

    def __init__(self, game):
        self.game = game
        self.engine = game.engine
        self._record = game.new_states()
        self._bytes = self._record.view(np.uint8).data

    def read(self, state):
        """The state as a record, which holds only until the next call."""
        self._bytes[:] = state
        return self._record[0]

    def first(self):
        states = self.game.new_states()
        self.engine.start(states[0])
        return states.tobytes()

    def mover(self, state):
        return int(self.read(state)["mover"])

    def legal(self, state):
        return self.game.legal_actions(self.read(state))

    def outcomes(self, state):
        return self.game.outcomes(self.read(state))

    def payoff(self, state):
        return self.engine.payoff(self.read(state), 0)

    def after_action(self, state, action):
        self.engine.apply(self.read(state), action)
        return bytes(self._bytes)

    def after_card(self, state, card):
        self.engine.resolve(self.read(state), card)
        return bytes(self._bytes)

    def with_wager(self, state, wager):
        self.read(state)["wager"][0] = wager
        return bytes(self._bytes)

    def as_seen(self, state):
        """What the player knows of a state: all but the hole card, which might as well be in the shoe."""
        record = self.read(state)
        if record["hole"] != NO_CARD:
            record["left"][record["hole"]] += self.engine.removal
            record["hole"] = NO_CARD
        return bytes(self._bytes)


def policy_value(game, policy):
    """The mean payoff of a given policy."""
    states = States(game)
    known = {}

    def actions(state):
        if isinstance(policy, Uniform):
            return states.legal(state)
        return [policy.choose(game.engine, states.read(state), stream(0))]

    def value(state):
        if state not in known:
            mover = states.mover(state)
            if mover == NOBODY:
                known[state] = states.payoff(state)
            elif mover == CHANCE:
                known[state] = sum(p * value(states.after_card(state, card)) for card, p in states.outcomes(state))
            else:
                values = [value(states.after_action(state, action)) for action in actions(state)]
                known[state] = sum(values) / len(values)
        return known[state]

    return value(states.first())


class Search:
    """The best play of a player who remembers every card that it has seen.

    A belief is a dict from state to probability. Its probabilities need not add up to one, and its worth is then
    scaled alike.
    """

    def __init__(self, game):
        self.states = States(game)
        self._decisions = {}  # by what the player sees
        self._endings = {}  # by state

    def round_value(self):
        return self.worth({self.states.first(): 1.0})

    def worth(self, belief):
        """Deal until the player must choose or the round is over, and take the best action in each information set."""
        total = 0.0
        information_sets = defaultdict(lambda: defaultdict(float))
        waiting = list(belief.items())
        while waiting:
            state, probability = waiting.pop()
            if self._player_is_done(state):
                total += probability * self._ending(state)
            elif self.states.mover(state) == CHANCE:
                for card, chance in self.states.outcomes(state):
                    waiting.append((self.states.after_card(state, card), probability * chance))
            else:
                information_sets[self.states.as_seen(state)][state] += probability

        for seen, alike in information_sets.items():
            if seen not in self._decisions:  # the cards seen settle the odds of the hole card, whatever their order
                choices = self.choices(next(iter(alike)))
                self._decisions[seen] = max(self.action_value(alike, action) for action in choices)
            total += sum(alike.values()) * self._decisions[seen]
        return total

    def action_value(self, belief, action):
        """Given that the player is in this information set."""
        return self.worth(self._taken(belief, action)) / sum(belief.values())

    def choices(self, state):
        """The actions that the player considers."""
        return self.states.legal(state)

    def advice(self, hand, up):
        """Each action's value as `advise` defines it: before the peek only while early surrender is on offer.

        The up card stands for any rank of its value. That matters only to resplitting under RANK.
        """
        columns = self.states.game.shoe.columns
        belief = {}
        for rank, column in enumerate(columns):
            if column == columns[up]:
                belief.update(self.belief_at(hand, rank))
        playing = self.past_the_peek(belief)
        if not playing:
            return {}
        values = {action: self.action_value(playing, action) for action in self.states.legal(next(iter(playing)))}
        if self._is_before_the_peek(belief):
            naturals = {state: p for state, p in self._taken(belief, DECLINE).items() if state not in playing}
            for action, value in values.items():
                values[action] = (self.worth(naturals) + value * sum(playing.values())) / sum(belief.values())
            values[SURRENDER] = self.action_value(belief, SURRENDER)
        return values

    def belief_at(self, hand, up):
        """The information set of a hand that is dealt and then hit in this order. It is empty if there is no choice."""
        first, second, *drawn = hand
        belief = {self.states.first(): 1.0}
        for card in (first, up, second):
            belief = self._dealt(belief, card)
        if self.states.engine.hole_cards:
            belief = self._dealt(belief, None)
        for card in drawn:
            belief = self._taken(self.past_the_peek(belief), HIT)
            belief = self._dealt(belief, card)
        return self._undecided(belief)

    def past_the_peek(self, belief):
        """Decline early surrender if it is on offer."""
        belief = self._undecided(belief)
        if self._is_before_the_peek(belief):
            return self._undecided(self._taken(belief, DECLINE))
        return belief

    def _is_before_the_peek(self, belief):
        return any(DECLINE in self.states.legal(state) for state in belief)

    def _undecided(self, belief):
        return {state: probability for state, probability in belief.items() if self.states.mover(state) == 0}

    def _taken(self, belief, action):
        return {self.states.after_action(state, action): probability for state, probability in belief.items()}

    def _dealt(self, belief, wanted):
        """After the wanted card, or with None after any card."""
        after = {}
        for state, probability in belief.items():
            for card, chance in self.states.outcomes(state):
                if wanted in (card, None):
                    after[self.states.after_card(state, card)] = probability * chance
        return after

    def _player_is_done(self, state):
        return self.states.read(state)["phase"] in (DEALER_DRAW, OVER)

    def _ending(self, state):
        """The mean payoff once only the dealer is left to draw."""
        if state not in self._endings:
            if self.states.mover(state) == NOBODY:
                self._endings[state] = self.states.payoff(state)
            else:
                outcomes = self.states.outcomes(state)
                self._endings[state] = sum(p * self._ending(self.states.after_card(state, c)) for c, p in outcomes)
        return self._endings[state]


class PromisedSearch(Search):
    """The best play within what the solver promises, which analysts call CDZ-.

    A split hand takes the legal action that is best for the same cards and stakes unsplit, and splits again whenever
    it may. Every other decision is free.
    """

    def __init__(self, game):
        super().__init__(game)
        self._unsplit = {}  # by hand, wager, up card and action

    def choices(self, state):
        legal = self.states.legal(state)
        record = self.states.read(state)
        if not record["opened"]:
            return legal
        if SPLIT in legal:
            return [SPLIT]
        hand = np.repeat(np.arange(len(record["held"])), record["held"]).tolist()
        up = int(record["up"])
        wager = self._as_if_unsplit(int(record["wager"][record["turn"]]))
        values = {action: self._unsplit_value(tuple(hand), wager, up, action) for action in legal}
        best = max(values.values())
        return [min(action for action in legal if values[action] >= best - TIE)]  # stand, then hit, then double

    def _as_if_unsplit(self, number):
        """Under OBO, an unsplit hand would carry the original bet, unless it is a free one."""
        game = self.states.game
        wager = game.tables.wagers[number]
        is_free_hand = game.rules.free_split and wager.free
        return number if is_free_hand else game.tables.wagers.index(wager.as_seen)

    def _unsplit_value(self, hand, wager, up, action):
        if (hand, wager, up, action) not in self._unsplit:
            beliefs = (self.past_the_peek(self.belief_at(order, up)) for order in permutations(hand))
            belief = next(filter(None, beliefs))  # some orders meet 21 on the way
            staked = {self.states.with_wager(state, wager): probability for state, probability in belief.items()}
            self._unsplit[hand, wager, up, action] = self.action_value(staked, action)
        return self._unsplit[hand, wager, up, action]
