"""Games played to learn from, and the target of each position in them.

A position's target is its λ-return (Sutton and Barto, 2018, section 12.1), with a number for each seat. It is worked
out from the last move to the first, and the last position's is the result of the game:

    target(s) = (1 - λ) · chances(s') + λ · target(s')

Here s' is the position after the next move. Now and then the learner tries a face at random, so that it also meets
the positions that it would avoid. What follows such a move says nothing about its real play, so the target of the
position before is just the chances after the move that it would have made, as in Watkins's Q(λ) (section 12.10).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import copy_into
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, uniform
from oddsmith.lasvegas.engine import CASINOS, MAX_SEATS, OVER, LasVegasEngine, new_states
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.strong.inputs import (
    AT_RANDOM,
    CASINO_INPUTS,
    COLOUR_INPUTS,
    GREEDILY,
    Inputs,
    encode,
    is_between_rounds,
    new_inputs,
)
from oddsmith.lasvegas.strong.player import Strong

LEARNER = -1  # in place of the number of a player in the pool

MOVE = np.dtype(
    [
        ("game", "i8"),
        ("explored", "?"),  # whether it is not the move that its player would have made
        ("chances", "f8", MAX_SEATS),  # [seat] after the move that its player would have made
        ("target", "f8", MAX_SEATS),  # [seat] of the position after the move that was made
    ],
    align=True,
)


@compiled
class LineUps(NamedTuple):
    """Who plays in each of some games."""

    variants: Array  # [game] which engine it is played on
    players: Array  # [game, seat] LEARNER, or whose weights in the pool play there
    styles: Array  # [game, seat]


@compiled
class Players(NamedTuple):
    strong: Strong  # it plays for all the networks
    learner: Array  # [weight]
    pool: Array  # [player, weight]
    greedy: Greedy
    epsilon: float  # the learner's chance of trying a random face
    trace: float  # λ


@compiled
class Record(NamedTuple):
    """All the moves of some games, in order, but for each game's last."""

    states: Array  # [move] after it
    moves: Array  # [move] MOVE


@compiled
class Examples(NamedTuple):
    """Positions in the form that the loss needs."""

    casinos: Array  # [sample, casino, input]
    colours: Array  # [sample, colour, input]
    places: Array  # [sample, colour, casino · place] 1 where the colour stands, and all 0 between rounds
    seated: Array  # [sample, seat] 1 or 0
    counted: Array  # [sample, seat] 1 if the seat's target is to be learned
    targets: Array  # [sample, seat]


def new_record(moves: int) -> Record:
    return Record(new_states(moves), np.zeros(moves, MOVE))


@kernel
def play_games(
    engines: Sequence[LasVegasEngine], line_ups: LineUps, players: Players, record: Record, rng: Stream
) -> int:
    """Play a game for each line-up. Returns how many moves the record holds."""
    at = 0
    for game in range(len(line_ups.variants)):
        engine = engines[line_ups.variants[game]]
        first = at
        engine.start(record.states[at])
        while True:
            state = record.states[at]
            move = record.moves[at]
            move["game"] = game
            engine.advance(state, rng)
            _make_move(engine, state, line_ups, players, move, rng)
            if state.phase == OVER:  # there is nothing to learn of this position, so the next game takes its row
                break
            at += 1
            record.states[at] = state
        _set_targets(engine, record, first, at, players.trace)
    return at


@kernel
def _make_move(
    engine: LasVegasEngine, state: State, line_ups: LineUps, players: Players, move: State, rng: Stream
) -> None:
    strong = players.strong
    styles = line_ups.styles[move["game"]]
    player = line_ups.players[move["game"], state.turn]
    move["explored"] = False

    if styles[state.turn] == GREEDILY:
        face = players.greedy.choose(engine, state, rng)
    elif styles[state.turn] == AT_RANDOM:
        face = any_of(engine.legal(state), rng)
    elif player != LEARNER:
        face = strong.play(engine, state, styles, players.pool[player])
    else:
        best = strong.best_face(engine, state, styles, players.learner)
        face = any_of(engine.legal(state), rng) if uniform(rng) < players.epsilon else best
        move["explored"] = face != best
        copy_into(move["chances"], strong.chances[best])
        engine.apply(state, face)
        return

    engine.apply(state, face)
    strong.net.estimate(engine, state, styles, players.learner, strong.chances[face])
    copy_into(move["chances"], strong.chances[face])


@kernel
def _set_targets(engine: LasVegasEngine, record: Record, first: int, last: int, trace: float) -> None:
    for seat in range(engine.seats):
        record.moves[last]["target"][seat] = engine.payoff(record.states[last], seat)
    for at in range(last - 1, first - 1, -1):
        following = record.moves[at + 1]
        share = 0.0 if following["explored"] else trace
        for seat in range(engine.seats):
            target = (1 - share) * following["chances"][seat] + share * following["target"][seat]
            record.moves[at]["target"][seat] = target


def examples_from(engines: Sequence[LasVegasEngine], line_ups: LineUps, record: Record, rows: Array) -> Examples:
    count = len(rows)
    examples = Examples(
        casinos=np.zeros((count, CASINOS, CASINO_INPUTS), np.float32),
        colours=np.zeros((count, MAX_SEATS, COLOUR_INPUTS), np.float32),
        places=np.zeros((count, MAX_SEATS, CASINOS * MAX_SEATS), np.float32),
        seated=np.zeros((count, MAX_SEATS), np.float32),
        counted=np.zeros((count, MAX_SEATS), np.float32),
        targets=np.zeros((count, MAX_SEATS), np.float32),
    )
    _fill_examples(engines, line_ups, record, rows, new_inputs(), examples)
    return examples


@kernel
def _fill_examples(
    engines: Sequence[LasVegasEngine],
    line_ups: LineUps,
    record: Record,
    rows: Array,
    inputs: Inputs,
    examples: Examples,
) -> None:
    for sample in range(len(rows)):
        state = record.states[rows[sample]]
        move = record.moves[rows[sample]]
        game = move["game"]
        engine = engines[line_ups.variants[game]]
        encode(engine, state, line_ups.styles[game], inputs)

        for seat in range(engine.seats):
            copy_into(examples.colours[sample, seat], inputs.colours[seat])
            examples.seated[sample, seat] = 1
            examples.counted[sample, seat] = line_ups.players[game, seat] == LEARNER
            examples.targets[sample, seat] = move["target"][seat]
        if is_between_rounds(state):
            continue
        for casino in range(CASINOS):
            copy_into(examples.casinos[sample, casino], inputs.casinos[casino])
            for place in range(MAX_SEATS):
                examples.places[sample, inputs.ranking[casino, place], MAX_SEATS * casino + place] = 1
