import json
from collections import Counter

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.lasvegas.engine import OVER, WHITE
from oddsmith.lasvegas.game import lasvegas
from oddsmith.lasvegas.narration import LasVegasRound, payouts
from oddsmith.lasvegas.positions import position_of, read_position, set_position
from tests.support import POSITION, cli

TABLES = lasvegas().relatives()


def paid_by_hand(notes, dice):
    """The rule as the rulebook words it."""
    counts = Counter(dice)
    ranked = sorted((c for c in range(len(dice)) if dice[c] and counts[dice[c]] == 1), key=lambda c: -dice[c])
    return [dict(zip(ranked, sorted(notes, reverse=True), strict=False)).get(colour, 0) for colour in range(len(dice))]


@pytest.mark.parametrize(
    "notes, dice, paid",
    [
        ([80, 20], [4, 2, 1, 0, 0, 0], [80, 20, 0, 0, 0]),
        ([40, 30], [3, 3, 2, 1, 0, 0], [0, 0, 40, 30, 0]),
        ([90], [2, 2, 1, 1, 0, 0], [0, 0, 0, 0, 0]),
        ([20, 20, 10], [5, 3, 3, 1, 0, 0], [20, 0, 0, 20, 0]),
        ([70, 30], [2, 1, 0, 0, 0, 3], [30, 0, 0, 0, 0]),
    ],
)
def test_payouts(notes, dice, paid):
    game = lasvegas()
    state = game.new_states()[0]
    state["notes"][0, : len(notes)], state["dice"][0] = notes, dice
    state["hand"][0], state["holders"], state["roll"] = 1, 1, 16  # the last die goes to an empty casino
    game.engine.apply(state, 1)
    assert state["cash"].tolist() == paid


@pytest.mark.parametrize("game", TABLES, ids=lambda game: game.name)
def test_notes_and_dice_are_conserved_and_paid_by_the_rule(game):
    rng, seats = stream(1), game.seats
    for _ in range(8):
        played = LasVegasRound(game, game.new_states())
        state, starters = played.state, []
        while played.mover != NOBODY:
            if played.mover == CHANCE:
                played.resolve(game.engine.sample(state, rng))
                continue
            assert (state["dice"][:, :seats].sum(axis=0) + state["hand"][:seats] == 8).all()
            assert state["dice"][:, WHITE].sum() + state["white"].sum() == 8 * game.neutral
            assert state["pile"].sum() + state["under"] + state["won"].sum() + (state["notes"] > 0).sum() == 54
            assert all(sum(c.notes) >= 50 > sum(c.notes[1:]) for c in payouts(game, state))
            starters += [played.mover] * int(len(starters) == state["round"])
            copy = game.new_states()[0]
            set_position(game, copy, read_position(json.dumps(position_of(game, state))))
            assert position_of(game, copy) == position_of(game, state)
            played.act(Uniform().choose(game.engine, state, rng))
        earned = np.sum([paid_by_hand(c.notes, c.dice) for stage in played.paid for c in stage], axis=0)
        assert state["cash"][:seats].tolist() == earned[:seats].tolist()
        assert starters == [number % seats for number in range(4)] and "win" in played.log[-1]


def test_ties_go_to_most_notes_and_are_then_shared():
    game = lasvegas(4)
    state = game.new_states()[0]
    state["phase"], state["cash"][:4], state["won"][:4] = OVER, [200, 200, 200, 190], [4, 5, 5, 9]
    assert [game.engine.payoff(state, seat) for seat in range(4)] == [0, 0.5, 0.5, 0]


def test_rolls_are_fair():
    game, rng = lasvegas(), stream(1)
    state = game.new_states()[0]
    state["phase"], state["hand"][0] = 2, 5
    drawn = Counter(game.engine.sample(state, rng) for _ in range(50_000))
    expected = {roll: 50_000 * p for roll, p in game.outcomes(state)}
    assert sum((drawn[roll] - n) ** 2 / n for roll, n in expected.items()) < 251 + 4 * 22.4  # χ², 251 degrees


@pytest.mark.parametrize("player, others, rate", [("greedy", "random", 0.53), ("random", "greedy", 0.056)])
def test_baseline_rates(player, others, rate):
    seats = oddsmith.simulate("lasvegas", player, *[others] * 4, n=100_000, seed=1).players
    assert seats[0].win_rate == pytest.approx(rate, abs=0.006) and sum(s.win_rate for s in seats) == pytest.approx(1)


@pytest.mark.parametrize("game", TABLES, ids=lambda game: game.name)
def test_the_network_is_far_ahead_at_every_table(game):
    seat = oddsmith.simulate(game, "network", *["greedy"] * (game.seats - 1), n=1500, seed=1).players[0]
    assert seat.win_rate - seat.ci95 > 1 / game.seats + 0.08


def test_playouts_that_stop_with_the_round_beat_those_that_go_on():
    players = [f"flat-mc:playouts=10,rollout=greedy{more}" for more in ("", ",reward=payoff")]
    seat = oddsmith.simulate("lasvegas", *players, n=300, seed=1).players[0]
    assert seat.win_rate - seat.ci95 > 0.5
    with pytest.raises(InputError, match="keeps no score"):
        oddsmith.grade("6D", "flat-mc:reward=margin")


@pytest.mark.parametrize("player", [None, "network", "flat-mc:rollout=greedy", "mcts:simulations=3000"])
def test_advice_takes_the_sure_win(player):
    """Seat 1 is out of dice. Tying with it at casino 1 keeps it from the 90."""
    dice, notes = [[3, 4], [0, 4], [3, 0], [0, 0], [0, 0], [0, 0]], [[90], [50], [60], [50], [50], [50]]
    position = POSITION | {"round": 4, "cash": [200, 200], "dice": dice, "roll": [1, 2], "notes": notes}
    advice = oddsmith.advise("lasvegas", position=position, player=player, seed=1)
    assert set(advice.values) == {"1", "2"}
    assert advice.best == "1"


@pytest.mark.parametrize(
    "change, named",
    [
        ({"roll": [1, 2]}, "rolled 2"),
        ({"roll": [1, 1, 3, 5, 6, 7]}, "'7'"),
        ({"dice": [[5, 0]] * 6}, "30 dice"),
        ({"notes": [[90]] * 6}, "6 notes of 90"),
        ({"notes": [[10]] * 6}, "casino 1"),
        ({"cash": [15, 0]}, "steps of 10"),
        ({"to_move": 2}, "to_move"),
        ({"rol": []}, "Did you mean roll"),
    ],
)
def test_impossible_positions(change, named):
    with pytest.raises(InputError, match=named):
        oddsmith.advise("lasvegas", position=POSITION | change, player="greedy")


def test_play_in_the_terminal():
    done = cli("play", "lasvegas", "human", "greedy", "-n", "1", "--seed", "1", stdin="?\n" + "1\n2\n3\n4\n5\n6\n" * 40)
    assert "Hint: " in done.stdout and "Casino 6 pays" in done.stdout and "wins." in done.stdout


def test_a_users_player_is_shown_a_position():
    class Lowest(oddsmith.Player):
        def act(self, observation, legal):
            assert set(legal) == set(map(str, observation.roll)) and "pile" not in observation
            return legal[0]

    assert oddsmith.simulate("lasvegas", Lowest, "greedy", n=30, seed=1).players[0].win_rate < 0.5
