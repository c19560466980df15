"""Holding sized bets against their neighbours and against played bankrolls, for quick tests and full-size ones."""

from collections import Counter

import numpy as np

import oddsmith
from oddsmith.core.executor import chunks
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.players.lookup import player_named
from tests.support import load_game


def one_chip_away(result, chip, low, high):
    """Each ramp that never falls, and differs from the result's by one chip at one count."""
    counts = range(min(result.ramp) - 1, max(result.ramp) + 1)
    ramp = {count: result.ramp[max(count, min(result.ramp))] for count in counts}
    for count in counts:
        for change in (-chip, chip):
            changed = ramp | {count: ramp[count] + change}
            bets = list(changed.values())
            if bets == sorted(bets) and low <= changed[count] <= high:
                yield changed


def check_no_neighbour_wins_more(result, chip, low, high):
    neighbours = [oddsmith.ask(result, ramp=ramp) for ramp in one_chip_away(result, chip, low, high)]
    assert any(other.win_per_round > result.win_per_round for other in neighbours)
    for other in neighbours:
        assert other.win_per_round <= result.win_per_round or other.risk_of_ruin > result.max_risk, other.ramp


def share_ruined(outcomes, bankroll, bankrolls, seed):
    """Each draws rounds until it is broke, or so rich that its risk is under a hundredth of what it was."""
    rng = np.random.default_rng(seed)
    pool = rng.choice(list(outcomes), 1 << 22, p=list(outcomes.values()))
    pool += np.dot(list(outcomes), list(outcomes.values())) - pool.mean()  # so that it is no luckier than the game
    ruined = 0
    for _ in range(bankrolls):
        money = bankroll
        while 0 < money < 2.6 * bankroll:
            path = money + pool[rng.integers(0, len(pool), 4000)].cumsum()
            money = path[-1] if path.min() > 0 else 0
        ruined += money <= 0
    return ruined / bankrolls


def outcomes_of(game, seated, n):
    """The last seat's, however many they are. `simulate` lists 200 at most."""
    kit = kit_for(load_game(game).with_seats(len(seated)))
    simulator = kit.simulator([player_named(player, kit) for player in seated], 2, None)
    rounds = sum((Counter(simulator.play(chunk)[-1].outcomes) for chunk in chunks(n, simulator.chunk_size)), Counter())
    return {net: times / n for net, times in rounds.items()}
