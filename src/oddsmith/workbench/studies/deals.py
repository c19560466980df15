"""Playing numbered deals, so that every player meets the same ones.

Luck starts afresh from the deal's number at each round, or at each shuffle where a shoe outlives a round.
Otherwise one player's extra card would change all the deals after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import bound, compiled, kernel
from oddsmith.core.judge import Judge
from oddsmith.core.policies import seat
from oddsmith.core.protocol import NOBODY, Engine, Policy, State
from oddsmith.core.rng import Stream, bits, stream
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Scorekeeper
from oddsmith.workbench.runner import USUAL_LIMITS, Runner
from oddsmith.workbench.sampling.budgets import any_user_player
from oddsmith.workbench.sampling.decisions import MistakeCounter, new_mistake_counter
from oddsmith.workbench.sampling.simulation import policies_of, rotated

PIECE = 50_000  # rounds between returns to Python


@compiled
class Winnings(NamedTuple):
    """A `Scorekeeper` of what one seat wins."""

    seat: int

    def is_new_deal(self, engine: Engine, state: State) -> bool:
        return True

    def stake(self, engine: Engine, state: State) -> float:
        return 1.0

    def on_choice(self, engine: Engine, state: State, action: int) -> float:
        return 0.0

    def on_end(self, engine: Engine, state: State) -> float:
        return engine.payoff(state, self.seat)


@compiled
class Regrets(NamedTuple):
    """A `Scorekeeper` of what the player's choices give away."""

    counter: MistakeCounter

    def is_new_deal(self, engine: Engine, state: State) -> bool:
        return True

    def stake(self, engine: Engine, state: State) -> float:
        return 1.0

    def on_choice(self, engine: Engine, state: State, action: int) -> float:
        return self.counter.charge(engine, state, action)

    def on_end(self, engine: Engine, state: State) -> float:
        return 0.0


@dataclass(frozen=True)
class Deals:
    """The first bot's winnings, or with a judge its regret. In a contest the seats rotate."""

    kit: Kit
    bots: Sequence[Bot]  # one for each seat
    seed: int
    judge: Judge | None = None

    def mean(self, batch: int, rounds: int) -> float:
        game = self.kit.game
        turns = game.seats if game.contest else 1
        total = 0.0
        for turn in range(turns):
            seated = rotated(self.bots, turn)
            deals, luck, choices = (stream(self.seed, batch, turn, use) for use in range(3))
            share = len(range(turn, rounds, turns))
            if any_user_player(seated):
                limits = USUAL_LIMITS if self.kit.takes_bets and self.judge is None else None
                runner = Runner(self.kit, seated, self.seed, batch * turns + turn, limits)
                scorekeeper = self._scorekeeper(turn, cast(Policy, runner.players[turn]))
                total += _play_in_python(runner, bound(scorekeeper), deals, share)
            else:
                policies = policies_of(seated)
                scorekeeper = self._scorekeeper(turn, policies[turn])
                policy = seat(policies)
                state = game.new_states()[0]
                for first in range(0, share, PIECE):
                    piece = min(PIECE, share - first)
                    total += _play(game.engine, state, policy, scorekeeper, deals, luck, choices, piece)
        return total / rounds

    def _scorekeeper(self, turn: int, policy: Policy) -> Scorekeeper:
        if self.judge is not None:
            return Regrets(new_mistake_counter(self.kit.game, self.judge.appraiser()))
        return self.kit.scorekeeper(self.bots[0], policy) or Winnings(turn)


@kernel
def _play(
    engine: Engine,
    state: State,
    policy: Policy,
    scorekeeper: Scorekeeper,
    deals: Stream,
    luck: Stream,
    choices: Stream,
    rounds: int,
) -> float:
    total = 0.0
    for _ in range(rounds):
        if scorekeeper.is_new_deal(engine, state):
            luck[0] = bits(deals)
        engine.start(state)
        stake = scorekeeper.stake(engine, state)
        engine.advance(state, luck)
        decisions = 0
        while engine.mover(state) != NOBODY:
            decisions += 1
            engine.check_length(state, decisions)
            action = policy.choose(engine, state, choices)
            total += scorekeeper.on_choice(engine, state, action)
            engine.apply(state, action)
            engine.advance(state, luck)
        total += stake * scorekeeper.on_end(engine, state)
    return total


def _play_in_python(runner: Runner, scorekeeper: Scorekeeper, deals: Stream, rounds: int) -> float:
    engine = runner.game.engine
    total = 0.0
    for _ in range(rounds):
        if scorekeeper.is_new_deal(engine, runner.states[0]):
            runner.luck[0] = bits(deals)
        runner.begin()
        while not runner.over:
            action = runner.choice()
            total += scorekeeper.on_choice(engine, runner.round.state, action)
            runner.act(action)
        total += runner.bets[0] * scorekeeper.on_end(engine, runner.round.state)
    return total
