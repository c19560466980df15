"""A vector times a matrix, with the sums held in vector registers.

Numba's own loop stores each partial sum back to memory, and is several times slower on small layers.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from oddsmith.core.kernels import INLINED
from oddsmith.core.protocol import Array

LANES = 32


def combine_rows(matrix: Array, factors: Array, rows: int, width: int, out: Array) -> None:
    """`out` = the first `rows` rows of the flat float32 `matrix`, each times its factor, plus the row after them.

    Compiled, it reads up to LANES numbers past that row and writes as far past `width`.
    """
    table = matrix[: (rows + 1) * width].reshape(rows + 1, width)
    out[:width] = factors[:rows] @ table[:rows] + table[rows]


@overload(combine_rows, strict=False, jit_options=INLINED)
def _compiled(matrix: Any, factors: Any, rows: Any, width: Any, out: Any) -> Any:
    def by_blocks(matrix: Any, factors: Any, rows: Any, width: Any, out: Any) -> None:
        for first in range(0, width, LANES):
            _block(matrix[first:], factors, rows, width, out[first:])

    return by_blocks


@intrinsic
def _block(_: Any, matrix: Any, factors: Any, rows: Any, width: Any, out: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        table, scalars, target = (
            context.make_array(signature.args[i])(context, builder, args[i]).data for i in (0, 1, 4)
        )
        count, stride, vector = args[2], args[3], ir.VectorType(ir.FloatType(), LANES)
        everywhere = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{LANES}f32"
        )

        def row(number: Any) -> Any:
            address = builder.bitcast(builder.gep(table, [builder.mul(number, stride)]), vector.as_pointer())
            return builder.load(address, align=4)

        def add(number: Any, total: Any) -> None:
            factor = builder.load(builder.gep(scalars, [number]))
            spread = builder.insert_element(ir.Constant(vector, None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(spread, spread, everywhere)
            builder.store(builder.call(fused, [spread, row(number), builder.load(total)]), total)

        # Two sums take turns, so that one need not wait for the other's last step.
        even, odd = (cgutils.alloca_once_value(builder, start) for start in (row(count), ir.Constant(vector, None)))
        one = count.type(1)
        with cgutils.for_range(builder, builder.lshr(count, one)) as loop:
            add(builder.shl(loop.index, one), even)
            add(builder.add(builder.shl(loop.index, one), one), odd)
        with builder.if_then(builder.trunc(count, ir.IntType(1))):
            add(builder.sub(count, one), even)
        result = builder.fadd(builder.load(even), builder.load(odd))
        builder.store(result, builder.bitcast(target, vector.as_pointer()), align=4)

    return types.void(matrix, factors, types.int64, types.int64, out), generate
