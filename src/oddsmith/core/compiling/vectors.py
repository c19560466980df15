"""Vectors of WIDTH numbers for kernels, where the compiler cannot be trusted to find them in a loop.

They take `+ - * & >> < ==` with each other and with scalars, and keep their element type; a comparison gives 0 or 1.
LLVM splits them to suit any processor. Interpreted, they are NumPy arrays.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model
from numpy.typing import DTypeLike

from oddsmith.core.compiling.internals import AbstractTemplate, cgutils, infer_global
from oddsmith.core.protocol import Array

if TYPE_CHECKING:
    from numba.core.base import BaseContext
    from numba.core.datamodel import DataModelManager
    from numba.core.typing.templates import Signature

WIDTH = 32
LINE = 64  # bytes of a cache line
Vector = Array


def aligned(shape: tuple[int, ...], dtype: DTypeLike = float) -> Array:
    """Zeros that start a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + LINE, np.uint8)
    start = -raw.ctypes.data % LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def _span(index: tuple[int, ...]) -> tuple[int | slice, ...]:
    return (*index[:-1], slice(index[-1], index[-1] + WIDTH))


def load(array: Array, index: tuple[int, ...]) -> Vector:
    """From this index on, along the last axis. Nothing checks that they are inside the array."""
    return array[_span(index)].copy()


def store(array: Array, index: tuple[int, ...], vector: Vector) -> None:
    """Whole numbers are cut or widened to the array's type."""
    array[_span(index)] = vector


def load_row(array: Array, row: int) -> Vector:
    """For an array [row, WIDTH]. It is quicker than `load`, since the compiler knows how long a row is."""
    return array[row].copy()


def store_row(array: Array, row: int, vector: Vector) -> None:
    array[row] = vector


def load_field(field: Array) -> Vector:
    """A record's field that is a row of numbers, as a vector of that length in place of WIDTH."""
    return field.copy()


def store_field(field: Array, vector: Vector) -> None:
    field[:] = vector


def add_product(total: Vector, a: Vector | float, b: Vector) -> Vector:
    """total + a · b, in one step where the processor can."""
    return total + a * b


def at_least(vector: Vector, floor: Vector | float | np.floating) -> Vector:
    """Each number, or the floor where that is higher. It is for floats."""
    return np.maximum(vector, floor)


def where(condition: Vector, a: Vector | float, b: Vector) -> Vector:
    """`a` in the lanes where a comparison holds, and `b` in the others."""
    return np.where(condition, a, b).astype(b.dtype)


def top_of_product(a: Vector, b: Vector | int | np.integer) -> Vector:
    """The upper 16 bits of products of uint16."""
    return (a.astype(np.uint32) * b >> 16).astype(np.uint16)


def as_mask(vector: Vector) -> int:
    """Bit `n` is set where number `n` is not zero."""
    return sum(1 << lane for lane in np.flatnonzero(vector).tolist())


class _VectorType(types.Type):
    def __init__(self, dtype: types.Number, width: int = WIDTH) -> None:
        self.dtype = dtype
        self.width = width
        self.is_float = isinstance(dtype, types.Float)
        super().__init__(f"vector of {width} {dtype}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: "DataModelManager", kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width))


class _Emitter:
    """The arguments of one call, while LLVM code is written for it."""

    def __init__(
        self, context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> None:
        self.context = context
        self.builder = builder
        self.kinds = signature.args
        self.args = args
        self.kind = _first_vector(*signature.args)

    def vector(self, at: int, dtype: types.Number | None = None) -> ir.Value:
        """An argument with this type of element. A scalar is repeated."""
        value = self.args[at]
        given = self.kinds[at]
        dtype = dtype or self.kind.dtype
        kind = _VectorType(dtype, self.kind.width)
        wanted = self.context.get_value_type(kind)
        if given == kind:
            return value
        if isinstance(given, _VectorType):
            resize = self.builder.trunc if dtype.bitwidth < given.dtype.bitwidth else self.builder.zext
            return resize(value, wanted)
        scalar = self.context.cast(self.builder, value, given, dtype)
        first = self.builder.insert_element(ir.Constant(wanted, None), scalar, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), kind.width), None))

    def address(self) -> ir.Value:
        """Of the vector that the first two arguments name."""
        context = self.context
        builder = self.builder
        kind = self.kinds[0]
        parts = zip(cgutils.unpack_tuple(builder, self.args[1]), self.kinds[1], strict=True)
        index = [context.cast(builder, part, given, types.intp) for part, given in parts]
        array = context.make_array(kind)(context, builder, self.args[0])
        item = cgutils.get_item_pointer(context, builder, kind, array, index)
        return builder.bitcast(item, context.get_value_type(_VectorType(kind.dtype)).as_pointer())

    def start(self, width: int) -> ir.Value:
        """The address of the first argument, as that of a vector."""
        kind = self.kinds[0]
        array = self.context.make_array(kind)(self.context, self.builder, self.args[0])
        vector = self.context.get_value_type(_VectorType(kind.dtype, width))
        return self.builder.bitcast(array.data, vector.as_pointer())

    def row_address(self) -> ir.Value:
        """Of the row that the first two arguments name."""
        row = self.context.cast(self.builder, self.args[1], self.kinds[1], types.intp)
        return self.builder.gep(self.start(WIDTH), [row])


Emit = Callable[[_Emitter], ir.Value]


def _emits(function: Callable[..., object], result: Callable[..., types.Type]) -> Callable[[Emit], None]:
    """Give a function its compiled form. `result` maps the types of its arguments to its own, if it applies."""

    def register(emit: Emit) -> None:
        class Typing(AbstractTemplate):
            key = function

            def generic(self, args: Sequence[types.Type], keywords: object) -> "Signature | None":
                returned = result(*args)
                return None if returned is None else returned(*map(types.unliteral, args))

        infer_global(function)(Typing)
        accepted: list[tuple[object, ...]] = [(types.VarArg(types.Any),)]
        if function.__module__ == "_operator":  # on other types, an operator keeps its usual meaning
            accepted = [(_VectorType, types.Any), (types.Number, _VectorType)]
        for kinds in accepted:
            lower_builtin(function, *kinds)(lambda *call: emit(_Emitter(*call)))

    return register


def _first_vector(*kinds: types.Type) -> types.Type:
    return next((kind for kind in kinds if isinstance(kind, _VectorType)), None)


@_emits(load, lambda array, index: _VectorType(array.dtype))
def _load(call: _Emitter) -> ir.Value:
    return call.builder.load(call.address(), align=1)


@_emits(store, lambda *_: types.none)
def _store(call: _Emitter) -> ir.Value:
    call.builder.store(call.vector(2, call.kinds[0].dtype), call.address(), align=1)
    return call.context.get_dummy_value()


@_emits(load_row, lambda array, row: _VectorType(array.dtype))
def _load_row(call: _Emitter) -> ir.Value:
    return call.builder.load(call.row_address(), align=1)


@_emits(store_row, lambda *_: types.none)
def _store_row(call: _Emitter) -> ir.Value:
    call.builder.store(call.vector(2, call.kinds[0].dtype), call.row_address(), align=1)
    return call.context.get_dummy_value()


@_emits(load_field, lambda field: _VectorType(field.dtype, *field.shape))
def _load_field(call: _Emitter) -> ir.Value:
    return call.builder.load(call.start(*call.kinds[0].shape), align=1)


@_emits(store_field, lambda *_: types.none)
def _store_field(call: _Emitter) -> ir.Value:
    call.builder.store(call.args[1], call.start(*call.kinds[0].shape), align=1)
    return call.context.get_dummy_value()


@_emits(add_product, _first_vector)
def _add_product(call: _Emitter) -> ir.Value:
    total, a, b = map(call.vector, range(3))
    name = f"llvm.fmuladd.v{call.kind.width}f{call.kind.dtype.bitwidth}"
    kind = ir.FunctionType(a.type, [a.type] * 3)
    return call.builder.call(cgutils.get_or_insert_function(call.builder.module, kind, name), [a, b, total])


@_emits(at_least, _first_vector)
def _at_least(call: _Emitter) -> ir.Value:
    vector, floor = map(call.vector, range(2))
    return call.builder.select(call.builder.fcmp_ordered("<", vector, floor), floor, vector)


@_emits(where, lambda condition, a, b: b)
def _where(call: _Emitter) -> ir.Value:
    flags = call.builder.icmp_unsigned("!=", call.args[0], ir.Constant(call.args[0].type, None))
    return call.builder.select(flags, call.vector(1, call.kinds[2].dtype), call.args[2])


@_emits(top_of_product, _first_vector)
def _top_of_product(call: _Emitter) -> ir.Value:
    wide = ir.VectorType(ir.IntType(32), WIDTH)
    product = call.builder.mul(*(call.builder.zext(call.vector(at), wide) for at in (0, 1)))
    return call.builder.trunc(call.builder.lshr(product, ir.Constant(wide, [16] * WIDTH)), call.args[0].type)


@_emits(as_mask, lambda vector: types.int64)
def _as_mask(call: _Emitter) -> ir.Value:
    compare = call.builder.fcmp_unordered if call.kind.is_float else call.builder.icmp_unsigned
    flags = compare("!=", call.args[0], ir.Constant(call.args[0].type, None))
    return call.builder.zext(call.builder.bitcast(flags, ir.IntType(call.kind.width)), ir.IntType(64))


def _comparison(sign: str) -> Emit:
    """For whole numbers only."""

    def emit(call: _Emitter) -> ir.Value:
        compare = call.builder.icmp_signed if call.kind.dtype.signed else call.builder.icmp_unsigned
        a, b = map(call.vector, range(2))
        return call.builder.zext(compare(sign, a, b), a.type)

    return emit


def _arithmetic(name: str) -> Emit:
    def emit(call: _Emitter) -> ir.Value:
        instruction = getattr(call.builder, f"f{name}" if call.kind.is_float else name)
        return instruction(call.vector(0), call.vector(1))

    return emit


for _name in ("add", "sub", "mul", "and_"):
    _emits(getattr(operator, _name), _first_vector)(_arithmetic(_name))
_emits(operator.rshift, _first_vector)(_arithmetic("lshr"))  # for unsigned numbers only
_emits(operator.lt, _first_vector)(_comparison("<"))
_emits(operator.eq, _first_vector)(_comparison("=="))
