"""Random streams for kernels: SplitMix64 (Steele, Lea and Flood, 2014), seeded by NumPy.

A stream is an array holding one counter, so it is cheap to pass, copy and save, and its next
numbers can be computed side by side.
"""

import secrets

import numpy as np
from numpy.typing import NDArray

from oddsmith.core.compiling.intrinsics import rarely, signed
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.errors import InputError, quoted

Stream = NDArray[np.uint64]

# Every constant is unsigned: Numba turns uint64 mixed with int64 into a float.
STRIDE = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)

# The two multipliers of `mix`, and the numbers that undo them.
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_UNDO_FIRST = np.uint64(pow(int(_FIRST), -1, 2**64))
_UNDO_SECOND = np.uint64(pow(int(_SECOND), -1, 2**64))


def choose_seed(seed: int | None) -> int:
    """The user's seed, or a fresh one short enough to type again."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed {quoted(seed)} is not valid. Give a whole number of 0 or more.")
    return int(seed)


def stream(seed: int, *path: int) -> Stream:
    """An independent stream for each path under a seed, such as (chunk, purpose)."""
    return np.random.SeedSequence(seed, spawn_key=path).generate_state(1, np.uint64).astype(np.uint64)


@kernel
def mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * _FIRST
    z = (z ^ (z >> np.uint64(27))) * _SECOND
    return z ^ (z >> np.uint64(31))


@kernel
def bits(rng: Stream) -> np.uint64:
    rng[0] += STRIDE
    return mix(rng[0])


@kernel
def steer(rng: Stream, word: np.uint64) -> None:
    """Set the stream so that `bits` gives this word next. It undoes each step of `mix`, the last one first."""
    z = (word ^ (word >> np.uint64(31)) ^ (word >> np.uint64(62))) * _UNDO_SECOND
    z = (z ^ (z >> np.uint64(27)) ^ (z >> np.uint64(54))) * _UNDO_FIRST
    rng[0] = (z ^ (z >> np.uint64(30)) ^ (z >> np.uint64(60))) - STRIDE


@kernel
def uniform(rng: Stream) -> float:
    """A number in [0, 1)."""
    return int(bits(rng) >> np.uint64(11)) * 2.0**-53


@kernel
def fill(rng: Stream, out: Stream) -> None:
    """The next `len(out)` results of `bits`."""
    fill_after(set_aside(rng, len(out)), 0, out)


@kernel
def set_aside(rng: Stream, words: int) -> np.uint64:
    """Pass over so many results of `bits`. Returns a bookmark, from which `word_after` gives any of them."""
    bookmark = rng[0]
    rng[0] += np.uint64(words) * STRIDE
    return bookmark


@kernel
def word_after(bookmark: np.uint64, earlier_words: int) -> np.uint64:
    return mix(bookmark + np.uint64(earlier_words + 1) * STRIDE)


@kernel
def fill_after(bookmark: np.uint64, earlier_words: int, out: Stream) -> None:
    """`word_after` for a run of words, computed side by side."""
    counter = bookmark + np.uint64(earlier_words) * STRIDE
    for at in range(len(out)):
        counter += STRIDE
        out[at] = mix(counter)


@kernel
def scaled(word: np.uint64, bound: int, rng: Stream) -> np.uint64:
    """32 random bits as a number in [0, bound), exactly uniform (Lemire, 2019).

    The few words that would favour some results are replaced from the stream.
    """
    span = np.uint64(bound)
    product = np.uint64(word) * span
    if rarely((product & LOW_HALF) < span):
        while (product & LOW_HALF) < (LOW_HALF + np.uint64(1)) % span:
            product = (bits(rng) >> HALF) * span
    return product >> HALF


@kernel
def below(rng: Stream, bound: int) -> int:
    """A whole number in [0, bound), for a bound under 2**32."""
    return signed(scaled(bits(rng) >> HALF, bound, rng))
