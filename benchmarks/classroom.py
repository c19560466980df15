"""A student's playout: finish a round from one position, with random play."""

import random

from benchmarks.harness import Race, rate, yardsticks
from oddsmith import classroom

PLAYOUTS = 2000  # from each position
POSITIONS = 10
YARDSTICKS_A_PLAYOUT = 6  # in the course's own plain Python


def playouts() -> Race:
    random.seed(1)
    positions = [_position() for _ in range(POSITIONS)]

    def play() -> None:
        for hand, up, rest in positions:
            player = classroom.RolloutPlayer("rollout", rest)
            game = classroom.Game(rest, player, verbose=False)
            for _ in range(PLAYOUTS):
                player.reset()
                game.continue_round(hand, up, 2)

    return Race(
        "a classroom playout",
        "playouts/s",
        "the course's Python (yardstick)",
        lambda: rate(play, PLAYOUTS * POSITIONS),
        lambda: yardsticks() / YARDSTICKS_A_PLAYOUT,
        1,
    )


def _position() -> tuple[list[classroom.Card], ...]:
    """A hand with a choice to make, the up card, and the rest of the deck."""
    while True:
        deck = random.sample(classroom.deck_types["default"], 52)
        if classroom.get_value(deck[:2]) < 21:
            return deck[:2], deck[2:3], deck[3:]
