"""Playing numbered deals, so that every player meets the same ones.

Luck starts afresh from the deal's number at each round, or at each shuffle where a shoe outlives a round.
Otherwise one player's extra card would change all the deals after it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from oddsmith.blackjack.exact.decisions import DecisionValues
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.policies import seat
from oddsmith.core.protocol import NOBODY, Array, Game, State
from oddsmith.core.rng import Stream, bits, stream
from oddsmith.workbench.runner import USUAL_LIMITS, Table
from oddsmith.workbench.sampling.budgets import any_user_player
from oddsmith.workbench.sampling.decisions import MistakeCounter, new_mistake_counter

PIECE = 50_000  # rounds between returns to Python


@compiled
class Winnings(NamedTuple):
    place: int

    def is_new_deal(self, engine: Any, state: State) -> bool:
        return True

    def on_choice(self, engine: Any, state: State, action: int) -> float:
        return 0.0

    def on_end(self, engine: Any, state: State) -> float:
        return engine.payoff(state, self.place)

    def on_start(self, engine: Any, state: State) -> float:
        """The stake."""
        return 1.0


@compiled
class ShoeWinnings(NamedTuple):
    player: Any  # one that has `stake`, or `Flat`

    def is_new_deal(self, engine: Any, state: State) -> bool:
        return state.before_cut <= 0 or not engine.removal

    def on_choice(self, engine: Any, state: State, action: int) -> float:
        return 0.0

    def on_end(self, engine: Any, state: State) -> float:
        return engine.payoff(state, 0)

    def on_start(self, engine: Any, state: State) -> float:
        return self.player.stake(engine, state.left)


@compiled
class Flat(NamedTuple):
    amount: float = 1.0

    def stake(self, engine: Any, shoe: Array) -> float:
        return self.amount


@compiled
class Regrets(NamedTuple):
    counter: MistakeCounter

    def is_new_deal(self, engine: Any, state: State) -> bool:
        return True

    def on_choice(self, engine: Any, state: State, action: int) -> float:
        return self.counter.charge(engine, state, action)

    def on_end(self, engine: Any, state: State) -> float:
        return 0.0

    def on_start(self, engine: Any, state: State) -> float:
        return 1.0


def mean_over(
    game: Game, bots: Sequence[Bot], decision_values: DecisionValues | None, seed: int, batch: int, rounds: int
) -> float:
    """The first bot's mean winnings, or with an decision_values its mean regret. In a contest the seats rotate."""
    total, turns = 0.0, game.seats if game.contest else 1
    for turn in range(turns):
        seated = [bots[(place - turn) % len(bots)] for place in range(game.seats)]
        made = {id(bot): bot.policy() for bot in seated}
        judge: Any = Winnings(turn)
        if decision_values is not None:
            judge = Regrets(new_mistake_counter(game, decision_values, game.table_size))
        elif isinstance(game, Blackjack):
            judge = ShoeWinnings(made[id(seated[0])] if seated[0].bets else Flat())
        deals, luck, choices = (stream(seed, batch, turn, use) for use in range(3))
        share = len(range(turn, rounds, turns))
        if any_user_player(seated):
            limits = USUAL_LIMITS if isinstance(judge, ShoeWinnings) else None
            total += _play_at_table(Table(game, seated, seed, batch * turns + turn, limits), judge, deals, share)
            continue
        policy, state = seat([made[id(bot)] for bot in seated]), game.new_states()[0]
        for first in range(0, share, PIECE):
            total += _play(game.engine, state, policy, judge, deals, luck, choices, min(PIECE, share - first))
    return total / rounds


@kernel
def _play(
    engine: Any, state: State, policy: Any, judge: Any, deals: Stream, luck: Stream, choices: Stream, rounds: int
) -> float:
    total = 0.0
    for _ in range(rounds):
        if judge.is_new_deal(engine, state):
            luck[0] = bits(deals)
        engine.start(state)
        stake = judge.on_start(engine, state)
        engine.advance(state, luck)
        decisions = 0
        while engine.mover(state) != NOBODY:
            decisions += 1
            engine.check_length(state, decisions)
            action = policy.choose(engine, state, choices)
            total += judge.on_choice(engine, state, action)
            engine.apply(state, action)
            engine.advance(state, luck)
        total += stake * judge.on_end(engine, state)
    return total


def _play_at_table(table: Table, judge: Any, deals: Stream, rounds: int) -> float:
    total, engine = 0.0, table.game.engine
    for _ in range(rounds):
        if judge.is_new_deal(engine, table.states[0]):
            table.luck[0] = bits(deals)
        table.begin()
        while not table.over:
            action = table.choice()
            total += judge.on_choice(engine, table.round.state, action)
            table.act(action)
        total += table.bets[0] * judge.on_end(engine, table.round.state)
    return total
