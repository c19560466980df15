"""Tree search."""

import pyspiel

from benchmarks.harness import Race, rate
from oddsmith.blackjack.positions import deal_position
from oddsmith.core.rng import stream
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.specs import GameSpec

SIMULATIONS = 10_000


def mcts() -> Race:
    """Both search a hard 12 against a 7, from one deck, with random rollouts."""
    kit = load_kit(GameSpec("hitstick 1D CSM"))
    game, rng = kit.game, stream(1)
    search = player_named(f"mcts:simulations={SIMULATIONS}", kit).make()
    state = deal_position(game, game.new_states(), game.shoe.parse("T 2"), game.shoe.find("7"), rng).state

    peer = pyspiel.load_game("blackjack")
    bot = pyspiel.MCTSBot(peer, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMULATIONS, 1000, False, 1, False)
    position = peer.new_initial_state()
    for card in (9, 1, 6, 20):
        position.apply_action(card)

    def ours() -> float:
        return rate(lambda: [search.choose(game.engine, state, rng) for _ in range(200)], 200 * SIMULATIONS)

    def theirs() -> float:
        return rate(lambda: [bot.step(position) for _ in range(30)], 30 * SIMULATIONS)

    return Race("MCTS", "simulations/s", "OpenSpiel (C++)", ours, theirs, 6)
