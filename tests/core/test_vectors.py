"""Each vector operation, compiled, against its own NumPy form."""

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.compiling.vectors import (
    LINE,
    WIDTH,
    add_product,
    aligned,
    as_mask,
    at_least,
    load,
    load_field,
    load_row,
    store,
    store_field,
    store_row,
    top_of_product,
    where,
)
from oddsmith.core.masks import actions_in, first_of, without_first


def arithmetic(whole, real, narrow, rows, records):
    a, b, x = load(whole, (0, 1)), load(whole, (1, 2)), load(real, (0,))
    store(whole, (2, 0), a * 7 + top_of_product(b, 312) - (a < b))
    store(narrow, (0,), top_of_product(a, 200))
    store(real, (WIDTH,), add_product(x * x, 0.5, 2.0 - x))
    store_row(rows, 0, where((a & 3) == 1, load_row(rows, 2), load_row(rows, 1)))
    store(whole, (0, 0), b >> 5)
    store_field(records[0]["short"], at_least(load_field(records[1]["short"]), 1 - load_field(records[0]["short"])))
    return as_mask(b < a), as_mask(x)


def test_compiled_vectors_equal_numpys():
    found = []
    for run in (arithmetic, kernel(arithmetic)):
        rng = np.random.default_rng(1)
        arrays = rng.integers(0, 2**16, (3, 40), np.uint16), rng.integers(-2, 3, 70) / 4, np.zeros(WIDTH, np.uint8)
        arrays += (rng.random((3, WIDTH)), rng.random(16).view([("short", "f8", 8)]))
        found.append([run(*arrays), *(array.tobytes() for array in arrays)])
    assert found[0] == found[1]


def test_aligned_arrays_start_a_cache_line():
    assert {aligned((size, 3), np.uint8).ctypes.data % LINE for size in range(1, 30)} == {0}


def test_a_kernel_finds_the_first_action_of_any_mask():
    compiled = kernel(lambda mask: first_of(without_first(mask)))
    for mask in (0b11, 0b101000, 1 << 30 | 1 << 9, 1 << 62 | 1):
        assert compiled(mask) == first_of(without_first(mask)) == actions_in(mask)[1]
