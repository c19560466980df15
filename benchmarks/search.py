"""Tree search."""

import pyspiel

from benchmarks.harness import Race, rate
from oddsmith.blackjack.positions import deal_position
from oddsmith.core.rng import stream
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.specs import GameSpec

SIMULATIONS = 10_000  # in each search
OUR_SEARCHES = 200  # in each timing
THEIR_SEARCHES = 30
THEIR_C = 2.0  # UCB1's weight on exploring


def mcts() -> Race:
    """Both search a hard 12 against a 7, from one deck, with random rollouts."""
    kit = load_kit(GameSpec("hitstick 1D CSM"))
    game = kit.game
    rng = stream(1)
    search = player_named(f"mcts:simulations={SIMULATIONS}", kit).make()
    state = deal_position(game, game.new_states(), game.shoe.parse("T 2"), game.shoe.find("7"), rng).state

    peer = pyspiel.load_game("blackjack")
    rollouts = pyspiel.RandomRolloutEvaluator(1, 1)  # one rollout from each leaf, and a seed
    # After the simulations come a memory limit in MB, whether to solve, a seed, and whether to print.
    bot = pyspiel.MCTSBot(peer, rollouts, THEIR_C, SIMULATIONS, 1000, False, 1, False)
    position = peer.new_initial_state()
    for card in (9, 1, 6, 20):  # the deal, by OpenSpiel's numbers for the cards
        position.apply_action(card)

    def ours() -> float:
        searches = range(OUR_SEARCHES)
        return rate(lambda: [search.choose(game.engine, state, rng) for _ in searches], OUR_SEARCHES * SIMULATIONS)

    def theirs() -> float:
        searches = range(THEIR_SEARCHES)
        return rate(lambda: [bot.step(position) for _ in searches], THEIR_SEARCHES * SIMULATIONS)

    return Race("MCTS", "simulations/s", "OpenSpiel (C++)", ours, theirs, 6)
