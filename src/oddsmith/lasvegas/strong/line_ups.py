"""Who sits at the tables of self-play."""

import numpy as np

from oddsmith.core.protocol import Array
from oddsmith.lasvegas.engine import MAX_SEATS
from oddsmith.lasvegas.strong.games import LEARNER, LineUps
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY, STYLES, WELL

FIRST_VARIANT_SHARE = 0.5  # of the games; the rest are shared out among all the variants

# The learner's tables, and how often each is drawn.
TABLES = {
    "alone": 0.5,  # it plays every seat
    "league": 0.15,  # each other seat is its own, or else played by someone from the pool
    "greedy": 0.12,  # all the others are
    "random": 0.08,
    "mixed": 0.15,  # each other seat has any style
}


def learners_line_ups(games: int, seats: list[int], pool: list[int], random: np.random.Generator) -> LineUps:
    """`seats` is by variant of the game, and `pool` lists the players that have joined it."""
    variants, own_seats = _draw_variants_and_seats(games, seats, random)
    players = np.full((games, MAX_SEATS), LEARNER)
    styles = np.full((games, MAX_SEATS), WELL)
    tables = random.choice(list(TABLES), games, p=list(TABLES.values()))
    for game, table in enumerate(tables):
        if table == "league" and pool:
            from_pool = random.random(MAX_SEATS) < 0.5
            players[game] = np.where(from_pool, random.choice(pool, MAX_SEATS), LEARNER)
        elif table == "greedy":
            styles[game] = GREEDILY
        elif table == "random":
            styles[game] = AT_RANDOM
        elif table == "mixed":
            styles[game] = random.integers(STYLES, size=MAX_SEATS)
        players[game, own_seats[game]] = LEARNER
        styles[game, own_seats[game]] = WELL
    return LineUps(variants, players, styles)


def rivals_line_ups(games: int, seats: list[int], target: int, random: np.random.Generator) -> LineUps:
    """A rival has one seat, and the player that it is to exploit has all the others."""
    variants, own_seats = _draw_variants_and_seats(games, seats, random)
    players = np.full((games, MAX_SEATS), target)
    players[np.arange(games), own_seats] = LEARNER
    styles = np.full((games, MAX_SEATS), WELL)
    return LineUps(variants, players, styles)


def _draw_variants_and_seats(games: int, seats: list[int], random: np.random.Generator) -> tuple[Array, Array]:
    """[game] its variant, and a seat that is surely the learner's."""
    variants = random.integers(len(seats), size=games)
    variants[random.random(games) < FIRST_VARIANT_SHARE] = 0
    return variants, random.integers(np.array(seats)[variants])
