"""How the workbench plays many rounds of blackjack: on the fast path where it can, and with bets that follow a shoe."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from oddsmith.blackjack.counting.counter import Counter, before_any_card, flat_player
from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS, simulation_of
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.optimal import ExactCards
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.flat import CHUNK_ROUNDS, FlatSimulation
from oddsmith.blackjack.simulation.recording import Bettor, apply_stakes, play_shoes
from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk
from oddsmith.core.player import Limits
from oddsmith.core.policies import Lookup, seat
from oddsmith.core.protocol import Array, Policy, State
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Scorekeeper, Simulator
from oddsmith.workbench.sampling.simulation import Played, ProtocolSimulation


def best_simulator(kit: Kit, bots: Sequence[Bot], seed: int, limits: Limits | None) -> Simulator:
    game = cast(Blackjack, kit.game)
    if fast := _fast_simulator(game, bots, seed):
        return fast
    if any(map(_varies_its_spots, bots)):
        raise InputError(
            "A counter whose spots change with the count can sit only with charts and other counters. "
            "Give it one number of spots."
        )
    if any(bot.bets for bot in bots):
        return _WithBets(kit, bots, seed, limits).simulator()
    return ProtocolSimulation(kit, bots, seed, limits).simulator()


def _fast_simulator(game: Blackjack, bots: Sequence[Bot], seed: int) -> Simulator | None:
    """For players that go by a table of actions, or by the count."""
    if any(bot.is_users for bot in bots):
        return None
    policies = [bot.make() for bot in bots]
    is_alone = len(policies) == 1
    if is_alone and isinstance(policies[0], Lookup | ExactCards) and not game.engine.rounds:
        return Simulator(FlatSimulation.of(game, policies[0], seed), CHUNK_ROUNDS)

    players = []
    for policy in policies:
        if isinstance(policy, Lookup):
            players.append(flat_player(game, policy))
        elif isinstance(policy, Counter):
            players.append(policy if game.engine.removal else before_any_card(game, policy))
        else:
            return None
    return Simulator(simulation_of(game, players, seed).money, COUNTING_ROUNDS)


def _varies_its_spots(bot: Bot) -> bool:
    if bot.spots == 1:
        return False
    player = bot.make()
    return isinstance(player, Counter) and len(set(player.spots)) > 1


class _WithBets(ProtocolSimulation):
    def play_compiled(self, policies: Sequence[Policy], chunk: Chunk) -> Played:
        game = cast(Blackjack, self.kit.game)
        winnings, cards_left, shoes = play_shoes(game, seat(policies), self.seed, chunk)
        for place, policy in enumerate(policies):
            if hasattr(policy, "stake"):
                apply_stakes(game.engine, cast(Bettor, policy), cards_left, winnings, place)
        return Played(winnings, shoes)


@compiled
class FlatBettor(NamedTuple):
    amount: float = 1.0

    def stake(self, engine: BlackjackEngine, shoe: Array) -> float:
        return self.amount


@compiled
class WinningsByShoe(NamedTuple):
    """A `Scorekeeper` for which a whole shoe is one deal."""

    bettor: Bettor

    def is_new_deal(self, engine: BlackjackEngine, state: State) -> bool:
        return state.before_cut <= 0 or not engine.removal

    def stake(self, engine: BlackjackEngine, state: State) -> float:
        return self.bettor.stake(engine, state.left)

    def on_choice(self, engine: BlackjackEngine, state: State, action: int) -> float:
        return 0.0

    def on_end(self, engine: BlackjackEngine, state: State) -> float:
        return engine.payoff(state, 0)


def winnings_by_shoe(bot: Bot, policy: Policy) -> Scorekeeper:
    return WinningsByShoe(cast(Bettor, policy) if bot.bets else FlatBettor())
