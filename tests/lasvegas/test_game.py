import json
from collections import Counter

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.lasvegas.engine import OVER, ROLL, WHITE
from oddsmith.lasvegas.game import lasvegas
from oddsmith.lasvegas.narration import LasVegasRound, payouts
from oddsmith.lasvegas.positions import position_of, read_position, set_position
from oddsmith.lasvegas.rolls import WHITE_SHIFT, faces_of, faces_shown, packed
from tests.support import POSITION, cli

GAMES = lasvegas().relatives()


def paid_by_hand(notes, dice):
    """The rule as the rulebook words it."""
    untied = [colour for colour, count in enumerate(dice) if count > 0 and dice.count(count) == 1]
    most_dice_first = sorted(untied, key=lambda colour: -dice[colour])
    paid = [0] * len(dice)
    for colour, note in zip(most_dice_first, sorted(notes, reverse=True), strict=False):
        paid[colour] = note
    return paid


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
    state["notes"][0, : len(notes)] = notes
    state["dice"][0] = dice
    state["hand"][0] = 1
    state["holders"] = 1 << 0
    state["roll"] = packed([2])  # the last die goes to an empty casino
    game.engine.apply(state, 1)
    assert state["cash"].tolist() == paid


def check_nothing_is_lost(game, state):
    seats = game.seats
    own_dice = state["dice"][:, :seats].sum(axis=0) + state["hand"][:seats]
    assert (own_dice == 8).all()
    white_dice = state["dice"][:, WHITE].sum() + state["white"].sum()
    assert white_dice == (8 if game.neutral else 0)
    notes_on_casinos = np.count_nonzero(state["notes"])
    assert state["pile"].sum() + state["under"] + state["won"].sum() + notes_on_casinos == 54


def check_the_position_reads_back(game, state):
    position = position_of(game, state)
    copy = game.new_states()[0]
    set_position(game, copy, read_position(json.dumps(position)))
    assert position_of(game, copy) == position


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_notes_and_dice_are_conserved_and_paid_by_the_rule(game):
    rng = stream(1)
    for _ in range(8):
        played = LasVegasRound(game, game.new_states())
        state = played.state
        starters = {}  # by round
        while played.mover != NOBODY:
            if played.mover == CHANCE:
                played.resolve(game.engine.sample(state, rng))
                continue
            check_nothing_is_lost(game, state)
            check_the_position_reads_back(game, state)
            for casino in payouts(game, state):
                assert sum(casino.notes) >= 50 > sum(casino.notes[1:])
            starters.setdefault(int(state["round"]), played.mover)
            played.act(Uniform().choose(game.engine, state, rng))

        paid = [paid_by_hand(casino.notes, casino.dice) for casinos in played.paid for casino in casinos]
        assert state["cash"][: game.seats].tolist() == np.sum(paid, axis=0)[: game.seats].tolist()
        assert starters == {number: number % game.seats for number in range(4)}
        assert "win" in played.log[-1]


def test_ties_go_to_most_notes_and_are_then_shared():
    game = lasvegas(4)
    state = game.new_states()[0]
    state["phase"] = OVER
    state["cash"][:4] = [200, 200, 200, 190]
    state["won"][:4] = [4, 5, 5, 9]
    assert [game.engine.payoff(state, seat) for seat in range(4)] == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize(
    "own, white, mask", [([1, 1, 3], [6], 0b100101), ([4] * 8, [], 0b001000), ([], [2, 5, 5], 0b010010)]
)
def test_a_roll_is_one_number(own, white, mask):
    roll = packed(own) | packed(white) << WHITE_SHIFT
    assert faces_of(roll) == (own, white)
    assert faces_shown(roll) == mask


def test_rolls_are_fair():
    game = lasvegas()
    state = game.new_states()[0]
    state["phase"] = ROLL
    state["hand"][0] = 5
    rng = stream(1)
    drawn = Counter(game.engine.sample(state, rng) for _ in range(50_000))
    expected = {roll: 50_000 * probability for roll, probability in game.outcomes(state)}
    chi_square = sum((drawn[roll] - count) ** 2 / count for roll, count in expected.items())
    assert chi_square < 251 + 4 * 22.4  # its mean and standard deviation, with 251 degrees of freedom


@pytest.mark.parametrize("player, others, rate", [("greedy", "random", 0.53), ("random", "greedy", 0.056)])
def test_baseline_rates(player, others, rate):
    seats = oddsmith.simulate("lasvegas", player, *[others] * 4, n=100_000, seed=1).players
    assert seats[0].win_rate == pytest.approx(rate, abs=0.006)
    assert sum(seat.win_rate for seat in seats) == pytest.approx(1)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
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
    dice = [[3, 4], [0, 4], [3, 0], [0, 0], [0, 0], [0, 0]]
    notes = [[90], [50], [60], [50], [50], [50]]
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
