"""Giving each distinct state a number: with a hash table in a compiled game, and with a dict in any other."""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.compiling.memory import WORD, Bytes, word_at
from oddsmith.core.protocol import Array, Game
from oddsmith.core.rng import HALF, LOW_HALF, STRIDE, mix

NOT_LISTED = -1
EMPTY = 0  # a slot
SLOTS_A_STATE = 1.5  # at least, so that a search soon meets an empty one


@compiled
class HashNumbering(NamedTuple):
    """Open addressing with linear probing (Knuth, volume 3, section 6.4), on the states' bytes.

    A slot holds 32 bits of a state's hash in its high half, and its number plus one in its low half. So most wrong
    states are passed without reading them, and the table can grow without hashing again.
    """

    slots: Array  # [a power of two] uint64
    keys: Array  # [node, byte] the states themselves

    def find(self, key: Bytes) -> int:
        return _node_in(self.slots[_slot_for(self, key, hash_of(key) >> HALF)])

    def number(self, known: int, fresh: int, numbers: Array) -> int:
        """Number the `fresh` states that lie after the `known` ones, and keep those that are new.

        Returns how many are known now.
        """
        first = known
        for at in range(fresh):
            key = self.keys[first + at]
            hashed = hash_of(key) >> HALF
            slot = _slot_for(self, key, hashed)
            if self.slots[slot] == EMPTY:
                self.slots[slot] = hashed << HALF | np.uint64(known + 1)
                _copy(self.keys[known], key)
                known += 1
            numbers[at] = _node_in(self.slots[slot])
        return known


@kernel
def hash_of(key: Bytes) -> np.uint64:
    whole_words = len(key) - len(key) % WORD
    hashed = np.uint64(0)
    for start in range(0, whole_words, WORD):
        hashed = (hashed ^ hashed >> HALF ^ word_at(key, start)) * STRIDE
    for at in range(whole_words, len(key)):
        hashed = (hashed ^ hashed >> HALF ^ np.uint64(key[at])) * STRIDE
    return mix(hashed)


@kernel
def _slot_for(table: HashNumbering, key: Bytes, hashed: np.uint64) -> int:
    """The slot that holds this state, or else the empty one where it belongs."""
    last = len(table.slots) - 1
    slot = signed(hashed) & last
    while table.slots[slot] != EMPTY:
        held = table.slots[slot]
        if held >> HALF == hashed and _same(table.keys[_node_in(held)], key):
            break
        slot = (slot + 1) & last
    return slot


@kernel
def _node_in(held: np.uint64) -> int:
    return signed(held & LOW_HALF) - 1


@kernel
def _same(one: Bytes, other: Bytes) -> bool:
    whole_words = len(one) - len(one) % WORD
    differences = np.uint64(0)
    for start in range(0, whole_words, WORD):
        differences |= word_at(one, start) ^ word_at(other, start)
    for at in range(whole_words, len(one)):
        differences |= np.uint64(one[at] ^ other[at])
    return bool(differences == 0)


@kernel
def _copy(target: Bytes, source: Bytes) -> None:
    for at in range(len(source)):
        target[unsigned(at)] = source[unsigned(at)]


@kernel
def _move_slots(old: Array, new: Array) -> None:
    last = len(new) - 1
    for held in old:
        if held != EMPTY:
            slot = signed(held >> HALF) & last
            while new[slot] != EMPTY:
                slot = (slot + 1) & last
            new[slot] = held


class DictNumbering:
    """The same in plain Python. It goes by the game's `signatures`, which may take several states for one."""

    def __init__(self, game: Game, states: Array, nodes: dict[bytes, int]) -> None:
        self.game = game
        self.states = states
        self.nodes = nodes

    def find(self, key: Bytes) -> int:
        (signature,) = self.game.signatures(np.frombuffer(key, self.game.state))
        return self.nodes.get(signature, NOT_LISTED)

    def number(self, known: int, fresh: int, numbers: Array) -> int:
        first = known
        for at, signature in enumerate(self.game.signatures(self.states[first : first + fresh])):
            node = self.nodes.setdefault(signature, known)
            if node == known:
                self.states[known] = self.states[first + at]
                known += 1
            numbers[at] = node
        return known


Numbering = HashNumbering | DictNumbering


def lists_natively(game: Game) -> bool:
    """Whether nothing in Python has a say in how its states are listed."""
    own_signatures = type(game).signatures is not Game.signatures
    own_outcomes = type(game).outcomes is not Game.outcomes
    return game.compiled and not own_signatures and not own_outcomes


def numbering_for(game: Game, states: Array, earlier: Numbering | None = None) -> Numbering:
    """One with room for all of `states`, which knows those that `earlier` knew."""
    if not lists_natively(game):
        return DictNumbering(game, states, earlier.nodes if isinstance(earlier, DictNumbering) else {})
    slots = earlier.slots if isinstance(earlier, HashNumbering) else np.zeros(0, np.uint64)
    wanted = int(SLOTS_A_STATE * len(states))
    if len(slots) <= wanted:
        old = slots
        slots = np.zeros(1 << wanted.bit_length(), np.uint64)
        _move_slots(old, slots)
    return HashNumbering(slots, states.view(np.uint8).reshape(len(states), -1))
