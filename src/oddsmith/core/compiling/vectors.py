"""Vectors of WIDTH numbers for kernels, where the compiler cannot be trusted to find them in a loop.

They take `+ - * <` with each other and with scalars, and keep their element type; a comparison gives 0 or 1.
LLVM splits them to suit any processor. Interpreted, they are NumPy arrays.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from oddsmith.core.compiling.internals import AbstractTemplate, cgutils, infer_global
from oddsmith.core.protocol import Array

WIDTH = 32
LINE = 64  # bytes of a cache line
Vector = Any


def aligned(shape: tuple[int, ...], dtype: Any = float) -> Array:
    """Zeros that start a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + LINE, np.uint8)
    return raw[-raw.ctypes.data % LINE :][:size].view(dtype).reshape(shape)


def _span(index: tuple[int, ...]) -> tuple[Any, ...]:
    return (*index[:-1], slice(index[-1], index[-1] + WIDTH))


def load(array: Array, index: tuple[int, ...]) -> Vector:
    """From this index on, along the last axis. Nothing checks that they are inside the array."""
    return array[_span(index)].copy()


def store(array: Array, index: tuple[int, ...], vector: Vector) -> None:
    """Whole numbers are cut or widened to the array's type."""
    array[_span(index)] = vector


def add_product(total: Vector, a: Any, b: Vector) -> Vector:
    """total + a · b, in one step where the processor can."""
    return total + a * b


def top_of_product(a: Vector, b: Any) -> Vector:
    """The upper 16 bits of products of uint16."""
    return (a.astype(np.uint32) * b >> 16).astype(np.uint16)


def as_mask(vector: Vector) -> int:
    """Bit `n` is set where number `n` is not zero."""
    return sum(1 << lane for lane in np.flatnonzero(vector).tolist())


class _VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.is_float = dtype, isinstance(dtype, types.Float)
        super().__init__(f"vector of {dtype}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), WIDTH))


class _Emitter:
    """The arguments of one call, while LLVM code is written for it."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.context, self.builder, self.kinds, self.args = context, builder, signature.args, args
        self.kind = _first_vector(*signature.args)

    def vector(self, at: int, dtype: Any = None) -> Any:
        """An argument with this type of element. A scalar is repeated."""
        value, given, dtype = self.args[at], self.kinds[at], dtype or self.kind.dtype
        wanted = self.context.get_value_type(_VectorType(dtype))
        if given == _VectorType(dtype):
            return value
        if isinstance(given, _VectorType):
            return (self.builder.trunc if dtype.bitwidth < given.dtype.bitwidth else self.builder.zext)(value, wanted)
        scalar = self.context.cast(self.builder, value, given, dtype)
        first = self.builder.insert_element(ir.Constant(wanted, None), scalar, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))

    def address(self) -> Any:
        """Of the vector that the first two arguments name."""
        context, builder, kind = self.context, self.builder, self.kinds[0]
        parts = zip(cgutils.unpack_tuple(builder, self.args[1]), self.kinds[1], strict=True)
        index = [context.cast(builder, part, given, types.intp) for part, given in parts]
        array = context.make_array(kind)(context, builder, self.args[0])
        item = cgutils.get_item_pointer(context, builder, kind, array, index)
        return builder.bitcast(item, context.get_value_type(_VectorType(kind.dtype)).as_pointer())


def _emits(function: Any, result: Callable[..., Any]) -> Callable[[Callable[[_Emitter], Any]], None]:
    """Give a function its compiled form. `result` maps the types of its arguments to its own, if it applies."""

    def register(emit: Callable[[_Emitter], Any]) -> None:
        class Typing(AbstractTemplate):
            key = function

            def generic(self, args: Any, keywords: Any) -> Any:
                return (found := result(*args)) and found(*map(types.unliteral, args))

        infer_global(function)(Typing)
        is_operator, anything = function.__module__ == "_operator", types.VarArg(types.Any)
        for kinds in [(_VectorType, types.Any), (types.Number, _VectorType)] if is_operator else [(anything,)]:
            lower_builtin(function, *kinds)(lambda *call: emit(_Emitter(*call)))

    return register


def _first_vector(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _VectorType)), None)


@_emits(load, lambda array, index: _VectorType(array.dtype))
def _load(call: _Emitter) -> Any:
    return call.builder.load(call.address(), align=1)


@_emits(store, lambda *_: types.none)
def _store(call: _Emitter) -> Any:
    call.builder.store(call.vector(2, call.kinds[0].dtype), call.address(), align=1)
    return call.context.get_dummy_value()


@_emits(add_product, _first_vector)
def _add_product(call: _Emitter) -> Any:
    total, a, b = map(call.vector, range(3))
    name, kind = f"llvm.fmuladd.v{WIDTH}f{call.kind.dtype.bitwidth}", ir.FunctionType(a.type, [a.type] * 3)
    return call.builder.call(cgutils.get_or_insert_function(call.builder.module, kind, name), [a, b, total])


@_emits(top_of_product, _first_vector)
def _top_of_product(call: _Emitter) -> Any:
    wide = ir.VectorType(ir.IntType(32), WIDTH)
    product = call.builder.mul(*(call.builder.zext(call.vector(at), wide) for at in (0, 1)))
    return call.builder.trunc(call.builder.lshr(product, ir.Constant(wide, [16] * WIDTH)), call.args[0].type)


@_emits(as_mask, lambda vector: types.int64)
def _as_mask(call: _Emitter) -> Any:
    compare = call.builder.fcmp_unordered if call.kind.is_float else call.builder.icmp_unsigned
    flags = compare("!=", call.args[0], ir.Constant(call.args[0].type, None))
    return call.builder.zext(call.builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


@_emits(operator.lt, _first_vector)
def _less(call: _Emitter) -> Any:
    """For unsigned numbers only."""
    a, b = map(call.vector, range(2))
    return call.builder.zext(call.builder.icmp_unsigned("<", a, b), a.type)


def _arithmetic(name: str) -> Callable[[_Emitter], Any]:
    return lambda call: getattr(call.builder, "f" * call.kind.is_float + name)(call.vector(0), call.vector(1))


for _name in ("add", "sub", "mul"):
    _emits(getattr(operator, _name), _first_vector)(_arithmetic(_name))
