"""Hints to the compiler. Interpreted, they are ordinary functions."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from oddsmith.core.compiling.internals import cgutils
from oddsmith.core.compiling.kernels import INLINED

# Numba checks a signed index for being negative, and makes a float of uint64 mixed with int64.
signed, unsigned = cast(Callable[[Any], int], np.int64), cast(Callable[[Any], int], np.uint64)


def rarely(condition: Any) -> Any:
    """The condition, marked as seldom true, so that what it guards takes no registers from the loop around it."""
    return condition


def copy_into(target: Any, source: Any) -> None:
    """`target[:] = source` for contiguous arrays of one type, as a block. Numba would move each item alone."""
    target[:] = source


@overload(rarely, strict=False, jit_options=INLINED)
def _compiled_rarely(condition: Any) -> Any:
    return lambda condition: _expect_false(condition)


@overload(copy_into, strict=False, jit_options=INLINED)
def _compiled_copy(target: Any, source: Any) -> Any:
    alike = target.dtype == source.dtype and target.layout == source.layout == "C"
    return (lambda target, source: _move(target, source)) if alike else None


@intrinsic
def _expect_false(_: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bit = ir.IntType(1)
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), generate


@intrinsic
def trailing_zeros(_: Any, number: Any) -> Any:
    """For compiled code only."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return number(number), generate


@intrinsic
def _move(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, origin = (context.make_array(signature.args[at])(context, builder, args[at]) for at in (0, 1))
        cgutils.raw_memmove(builder, to.data, origin.data, to.nitems, to.itemsize)

    return types.void(target, source), generate
