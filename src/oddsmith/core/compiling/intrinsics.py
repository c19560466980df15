"""Hints to the compiler. Interpreted, they are ordinary functions."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from oddsmith.core.compiling.internals import cgutils
from oddsmith.core.compiling.kernels import INLINED

if TYPE_CHECKING:
    from numba.core.base import BaseContext
    from numba.core.typing.templates import Signature

Condition = TypeVar("Condition")
Body = Callable[..., object]  # what Numba is to compile in a function's place
Intrinsic = tuple["Signature", Body]  # with what writes its LLVM code

# Numba checks a signed index for being negative, and makes a float of uint64 mixed with int64.
signed = cast(Callable[[object], int], np.int64)
unsigned = cast(Callable[[object], int], np.uint64)


def rarely(condition: Condition) -> Condition:
    """The condition, marked as seldom true, so that what it guards takes no registers from the loop around it."""
    return condition


def copy_into(target: NDArray, source: NDArray) -> None:
    """`target[:] = source` for contiguous arrays of one type, as a block. Numba would move each item alone."""
    target[:] = source


@overload(rarely, strict=False, jit_options=INLINED)
def _compiled_rarely(condition: types.Type) -> Body:
    return lambda condition: _expect_false(condition)


@overload(copy_into, strict=False, jit_options=INLINED)
def _compiled_copy(target: types.Array, source: types.Array) -> Body | None:
    alike = target.dtype == source.dtype and target.layout == source.layout == "C"
    return (lambda target, source: _move(target, source)) if alike else None


@intrinsic
def _expect_false(_: object, condition: types.Type) -> Intrinsic:
    def generate(
        context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> ir.Value:
        bit = ir.IntType(1)
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1")
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), generate


@intrinsic
def trailing_zeros(_: object, number: types.Integer) -> Intrinsic:
    """For compiled code only."""

    def generate(
        context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> ir.Value:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return number(number), generate


@intrinsic
def set_bits(_: object, number: types.Integer) -> Intrinsic:
    """How many there are. For compiled code only."""

    def generate(
        context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> ir.Value:
        return builder.ctpop(args[0])

    return number(number), generate


@intrinsic
def _move(_: object, target: types.Array, source: types.Array) -> Intrinsic:
    def generate(
        context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> None:
        to, origin = (context.make_array(signature.args[at])(context, builder, args[at]) for at in (0, 1))
        cgutils.raw_memmove(builder, to.data, origin.data, to.nitems, to.itemsize)

    return types.void(target, source), generate
