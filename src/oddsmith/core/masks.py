"""Sets of actions as bit masks, with bit `a` set for action `a`."""

import numpy as np
from numba.extending import overload
from numpy.typing import NDArray

from oddsmith.core.compiling.intrinsics import Body, set_bits, signed, trailing_zeros
from oddsmith.core.compiling.kernels import INLINED, formula, kernel
from oddsmith.core.rng import Stream, below

# Small masks are read from tables, since a loop's end is hard to predict.
SMALL = 256
SIZES = np.array([mask.bit_count() for mask in range(SMALL)], np.uint8)


def actions_in(mask: int) -> list[int]:
    return [action for action in range(int(mask).bit_length()) if mask >> action & 1]


def _members_of_small_masks() -> NDArray[np.uint8]:
    members = np.zeros((SMALL, 8), np.uint8)
    for mask in range(SMALL):
        members[mask, : SIZES[mask]] = actions_in(mask)
    return members


_MEMBERS = _members_of_small_masks()  # [mask, n] its nth action


def first_of(mask: int) -> int:
    """The lowest action in a mask. With `without_first`, a kernel visits just the legal ones."""
    return (int(mask) & -int(mask)).bit_length() - 1


@formula
def holds(mask: int, action: int) -> bool:
    return (mask >> action) & 1 == 1


@formula
def without(mask: int, action: int) -> int:
    return mask & ~(1 << action)


@kernel
def without_first(mask: int) -> int:
    return mask & (mask - 1)


@overload(first_of, strict=False, jit_options=INLINED)
def _compiled_first(mask: object) -> Body:
    return lambda mask: trailing_zeros(signed(mask)) & 63  # known not to be negative, which spares a check as an index


def size_of(mask: int) -> int:
    return int(mask).bit_count()


@overload(size_of, strict=False, jit_options=INLINED)
def _compiled_size(mask: object) -> Body:
    return lambda mask: set_bits(signed(mask))


@kernel
def any_of(mask: int, rng: Stream) -> int:
    """One of the actions in a mask, each as likely as the next."""
    if mask < SMALL:
        return signed(_MEMBERS[mask, below(rng, SIZES[mask])])
    for _ in range(below(rng, size_of(mask))):
        mask = without_first(mask)
    return first_of(mask)
