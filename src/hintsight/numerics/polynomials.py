"""Piecewise polynomials of degree 7, evaluated at eight points at once.

Numba reads each point's coefficients one by one, which takes twice as long as reading whole rows and transposing
them. Numba cannot express the transpose, so `_add_eight` is written in LLVM IR, which compiles for any processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

TERMS = 8
_VECTOR = ir.VectorType(ir.DoubleType(), TERMS)
_EVEN, _ODD = (ir.VectorType(ir.IntType(32), TERMS)(list(range(first, 2 * TERMS, 2))) for first in (0, 1))


@round_kernel
def add_polynomials(coefficients: Array, starts: Array, places: Array, total: Array) -> None:
    """Adds to total[i] the polynomial whose coefficients begin at starts[i], highest first, at places[i].

    All arrays must be contiguous.
    """
    whole = len(total) - len(total) % TERMS
    for i in range(0, whole, TERMS):
        _add_eight(coefficients, starts[i:], places[i:], total[i:])  # type: ignore[call-arg]
    for i in range(whole, len(total)):
        value = 0.0
        for k in range(TERMS):
            value = value * places[i] + coefficients[starts[i] + k]
        total[i] += value


@intrinsic
def _add_eight(typing_context: Any, coefficients: Any, starts: Any, places: Any, total: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arrays: Any) -> Any:
        coefficients, starts, places, total = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args, arrays, strict=True)
        )

        def read(pointer: Any) -> Any:
            return builder.load(builder.bitcast(pointer, _VECTOR.as_pointer()), align=8)

        offsets = [builder.load(builder.gep(starts, [ir.IntType(32)(i)])) for i in range(TERMS)]
        rows = [read(builder.gep(coefficients, [offset])) for offset in offsets]
        for _ in range(3):  # three rounds of parting even from odd entries transpose an 8 × 8 matrix
            pairs = list(zip(rows[::2], rows[1::2], strict=True))
            rows = [builder.shuffle_vector(*pair, entries) for entries in (_EVEN, _ODD) for pair in pairs]
        values, at = rows[0], read(places)
        for row in rows[1:]:
            values = builder.fadd(builder.fmul(values, at, flags=["contract"]), row, flags=["contract"])
        builder.store(
            builder.fadd(read(total), values), builder.bitcast(total, _VECTOR.as_pointer()), align=8
        )
        return context.get_dummy_value()

    return types.void(coefficients, starts, places, total), generate
