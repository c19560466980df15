import numpy as np
import pytest

import oddsmith
from oddsmith.core.compiling.kernels import bound
from oddsmith.core.rng import stream
from oddsmith.lasvegas.engine import OVER, ROUNDS
from oddsmith.lasvegas.master.endgame import dice_to_come
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY, WELL
from tests.support import POSITION, load_game, load_player


def decisions(game, names, seed):
    """Yields each state of one game, with the face that its mover then takes."""
    rules = bound(game.engine)
    players = [bound(load_player(name, game).policy()) for name in names]
    rng = stream(seed)
    state = game.new_states()[0]
    rules.start(state)
    while state["phase"] != OVER:
        rules.advance(state, rng)
        face = players[state["turn"]].choose(game.engine, state, rng)
        yield state, face
        rules.apply(state, face)


def last_round_position(game, seed, most_dice):
    for state, _ in decisions(game, ["greedy"] * game.seats, seed):
        if state["round"] == ROUNDS - 1 and dice_to_come(game.engine, state) <= most_dice:
            return state
    return None


def after(game, state, change, what):
    states = game.new_states()
    states[0] = state
    change(states[0], what)
    return states[0]


def chances_by_recursion(game, state, seat, others):
    """[seat] before a roll. It goes through the game's own list of rolls, and knows nothing of moves."""
    rules = bound(game.engine)
    if state["phase"] == OVER:
        return np.array([rules.payoff(state, anyone) for anyone in range(game.seats)])
    mover = int(state["turn"])
    total = np.zeros(game.seats)
    for roll, chance in game.outcomes(state):
        rolled = after(game, state, rules.resolve, roll)
        faces = game.legal_actions(rolled)
        results = np.array(
            [chances_by_recursion(game, after(game, rolled, rules.apply, f), seat, others) for f in faces]
        )
        if mover == seat or others == "strong":
            results = results[results[:, mover] > results[:, mover].max() - 1e-9]
        total += chance * results.mean(axis=0)
    return total


def values_of(player, game, state, seed=1):
    master = load_player(player, game).policy()
    face = master.choose(game.engine, state, stream(seed))
    assert master.values[face] == pytest.approx(master.values.max())
    return master.values[game.legal_actions(state)]


@pytest.mark.parametrize("others", ["strong", "random"])
@pytest.mark.parametrize("table", ["players=5", "players=2", "players=3,neutral=true"])
def test_the_last_dice_are_worked_out_exactly(table, others):
    game = load_game(f"lasvegas:{table}")
    open_games = 0
    for seed in range(200):
        state = last_round_position(game, seed, most_dice=4)
        if state is None:
            continue
        values = values_of(f"master:opponents={others}", game, state)
        if not ((values > 0.001) & (values < 0.999)).any():
            continue
        seat = int(state["turn"])
        afterstates = [after(game, state, game.engine.apply, face) for face in game.legal_actions(state)]
        assert values == pytest.approx([chances_by_recursion(game, one, seat, others)[seat] for one in afterstates])
        open_games += 1
        if open_games == 2:
            break
    assert open_games == 2


def test_rollouts_come_nearer_to_the_exact_values_than_the_network_does():
    game = load_game("lasvegas")
    errors = {"master:exact=0,samples=400": [], "master:exact=0,samples=0": []}
    for seed in range(60):
        state = last_round_position(game, seed, most_dice=6)
        if state is None or len(game.legal_actions(state)) == 1:
            continue
        exact = values_of("master", game, state)
        for player, its_errors in errors.items():
            its_errors.append(exact.max() - exact[values_of(player, game, state).argmax()])
    with_rollouts, without = map(np.sum, errors.values())
    assert with_rollouts < without / 2


def test_it_infers_each_seats_style_and_forgets_them_for_the_next_game():
    game = load_game("lasvegas")
    master = load_player("master", game).policy()
    styles = {"strong": WELL, "network": WELL, "greedy": GREEDILY, "random": AT_RANDOM}
    for seed in range(4):
        names = np.roll([*styles, "greedy"], seed).tolist()
        for state, face in decisions(game, names, seed):
            bound(master).watch(game.engine, state, face)
        assert master.memory.argmax(axis=1).tolist() == [styles[name] for name in names]


def test_it_cannot_see_the_pile():
    game = load_game("lasvegas:players=2")
    for state, _ in decisions(game, ["greedy"] * 2, 1):
        before = values_of("master:samples=4", game, state)
        game.engine.redraw(state, stream(2))
        assert (values_of("master:samples=4", game, state) == before).all()


def test_it_gives_the_default_advice():
    advice = oddsmith.advise("lasvegas", position=POSITION, seed=1)
    assert advice.player == "master"
    assert advice.values == pytest.approx(
        oddsmith.advise("lasvegas", position=POSITION, player="strong").values, abs=0.04
    )
