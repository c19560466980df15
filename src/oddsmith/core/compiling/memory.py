"""A state as plain bytes, for kernels that must hash or clear a record whose fields they do not know."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, overload, type_callable
from numpy.typing import NDArray

from oddsmith.core.compiling.intrinsics import Body, Intrinsic
from oddsmith.core.compiling.kernels import INLINED

if TYPE_CHECKING:
    from numba.core.base import BaseContext
    from numba.core.typing.templates import Signature

Bytes = NDArray[np.uint8]
WORD = 8  # bytes
_BYTES = types.Array(types.uint8, 1, "C")


def bytes_of(record: Any) -> Bytes:
    """For reading only."""
    return np.frombuffer(record.tobytes(), np.uint8)


def clear(record: Any) -> None:
    """Set every field to zero."""
    for name in record.dtype.names or [...]:
        record[name] = 0


def word_at(data: Bytes, start: int) -> np.uint64:
    """The WORD bytes from `start`, as one number."""
    return data[start : start + WORD].view(np.uint64)[0]


# An overload would not do, since a kernel may return no array that it was not given.
@type_callable(bytes_of)
def _type_bytes_of(_: object) -> Body:
    return lambda record: _BYTES if isinstance(record, types.Record) else None


@lower_builtin(bytes_of, types.Record)
def _compiled_bytes_of(
    context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
) -> ir.Value:
    array = context.make_array(_BYTES)(context, builder)
    size = context.get_constant(types.intp, signature.args[0].size)
    one = context.get_constant(types.intp, 1)
    data = builder.bitcast(args[0], array.data.type)
    context.populate_array(array, data=data, shape=[size], strides=[one], itemsize=one, meminfo=None)
    return array._getvalue()


@overload(clear, strict=False, jit_options=INLINED)
def _compiled_clear(record: types.Record) -> Body:
    def clear_bytes(record: Any) -> None:
        data = bytes_of(record)
        for at in range(len(data)):
            data[at] = 0

    return clear_bytes


@overload(word_at, strict=False, jit_options=INLINED)
def _compiled_word_at(data: types.Array, start: types.Integer) -> Body | None:
    return (lambda data, start: _load_word(data, start)) if data.layout == "C" else None


@intrinsic
def _load_word(_: object, data: types.Array, start: types.Integer) -> Intrinsic:
    def generate(
        context: "BaseContext", builder: ir.IRBuilder, signature: "Signature", args: Sequence[ir.Value]
    ) -> ir.Value:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        address = builder.gep(array.data, [args[1]])
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(data, types.intp), generate
