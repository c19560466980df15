"""Several seats' rounds, on the shoes of `dealing`, in lock step: every table's first round, then its second.

Most rounds are left to `plain_rounds`. The engine plays the others again from their first card.
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import Shoes, Symbols, lanes_for, shoes_for
from oddsmith.blackjack.simulation.plain_rounds import ROUNDS, Choosers, new_added_hands, play_plain_rounds, was_plain
from oddsmith.blackjack.simulation.plain_rules import PlainRules
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream, stream

ROOM_FOR_A_HAND = 5  # cards that are made ready before a round; one that needs more goes to the engine


class Players(Choosers, Protocol):
    """Everyone at the table. `rounds` is a record of ROUNDS, and `playing` the length of its list."""

    def sit_down(self) -> None:
        """New shoes begin."""

    def watch(self, cards: Array, first: int, end: int) -> None:
        """These places of `cards[place, lane]` are ready. No choice may go by one that is not dealt yet."""

    def bet(self, rounds: State, playing: int) -> None:
        """Set `seats`, unless that is as it was."""

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        """A choice in a round that the engine plays."""

    def collect(self, rounds: State, playing: int) -> None:
        """Take what was `won`."""

    def leave(self, lanes: int) -> None:
        """The shoes are over. So many lanes were in use."""


@compiled
class _Tables(NamedTuple):
    cut: int  # no round begins from this place on
    most_rounds: int  # in a shoe
    room: int  # cards that are made ready for a round
    rules: PlainRules
    shoes: Shoes
    rounds: State  # ROUNDS
    added_hands: Array
    states: Array  # [1] for the engine


def play_tables(
    game: Blackjack, symbols: Symbols, rules: PlainRules, players: Players, seed: int, chunk: Chunk
) -> None:
    """`game` has as many seats as the players ever take, and `rules` as many as they mostly do."""
    shoes, cut = shoes_for(game, symbols.counts, symbols.ranks)
    shortest_round = 2 * rules.seats + 1
    tables = _Tables(
        cut=cut,
        most_rounds=game.engine.rounds or cut // shortest_round + 1,
        room=ROOM_FOR_A_HAND * (rules.seats + 1),
        rules=rules,
        shoes=shoes,
        rounds=np.zeros(1, ROUNDS)[0],
        added_hands=new_added_hands(),
        states=game.new_states(),
    )
    engine = game.engine._replace(removal=0)  # its cards come from the lanes' shoes, so it keeps none
    _play_shoes(engine, players, tables, stream(seed, chunk.number), chunk.size)


@kernel
def _play_shoes(engine: BlackjackEngine, players: Players, tables: _Tables, luck: Stream, wanted: int) -> None:
    shoes = tables.shoes
    rounds = tables.rounds
    while wanted:
        lanes = lanes_for(wanted, tables.most_rounds)
        shoes.shuffle(luck)
        players.sit_down()
        for lane in range(lanes):
            rounds["playing"][lane] = lane
            rounds["start"][lane] = 0
            rounds["seats"][lane] = tables.rules.seats

        playing = lanes
        ready = 0
        for _ in range(min(wanted, tables.most_rounds)):
            needed = min(_furthest_start(rounds, playing) + tables.room, shoes.size - 1)
            shoes.deal_to(needed)
            players.watch(shoes.cards, ready, needed)
            ready = max(ready, needed)

            players.bet(rounds, playing)
            play_plain_rounds(tables.rules, players, shoes.cards, rounds, tables.added_hands, playing)
            _play_the_rest(engine, players, tables, playing, ready)
            players.collect(rounds, playing)
            wanted -= playing
            playing = _go_on(rounds, playing, tables.cut)
            if not playing:
                break
        players.leave(lanes)


@kernel
def _furthest_start(rounds: State, playing: int) -> int:
    furthest = 0
    for lane in rounds["playing"][:playing]:
        furthest = max(furthest, rounds["start"][lane])
    return furthest


@outlined_kernel
def _play_the_rest(engine: BlackjackEngine, players: Players, tables: _Tables, playing: int, ready: int) -> None:
    """The rounds that were not plain, or that read past the cards that were ready."""
    rounds = tables.rounds
    shoes = tables.shoes
    state = tables.states[0]
    for lane in rounds["playing"][:playing]:
        if was_plain(tables.rules, rounds, lane) and rounds["place"][lane] <= ready:
            continue
        # The engine with this round's seats, since compiled code has no `_replace`.
        seated = BlackjackEngine(np.int64(rounds["seats"][lane]), *engine[1:])  # type: ignore[arg-type]
        shoes.seek(lane, rounds["start"][lane], rounds["start"][lane])
        seated.start(state)
        while True:
            seated.deal_from(state, shoes)
            if seated.mover(state) == NOBODY:
                break
            seated.apply(state, players.decide(seated, state, shoes))
        rounds["place"][lane] = shoes.dealer["place"]
        for seat in range(seated.seats):
            rounds["won"][seat, lane] = seated.payoff(state, seat)


@kernel
def _go_on(rounds: State, playing: int, cut: int) -> int:
    """Keep in the list the lanes that have not come to the cut card. Returns how many."""
    still_playing = 0
    for lane in rounds["playing"][:playing]:
        rounds["start"][lane] = rounds["place"][lane]
        rounds["playing"][unsigned(still_playing)] = lane
        still_playing += rounds["place"][lane] < cut  # no branch, as in `plain_rounds`
    return still_playing
