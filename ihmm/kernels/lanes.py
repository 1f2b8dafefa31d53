"""Sixteen doubles that stay in registers, for the inner loops over states.

Those loops are too short for the compiler to vectorise well by itself. `Lanes` supports + and *
with another `Lanes` or a float. Tables must be C-contiguous, and padded to a multiple of WIDTH.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_PLACES = ir.VectorType(ir.IntType(32), WIDTH)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def padded(n: int) -> int:
    """The least multiple of WIDTH that is `n` or more."""
    return -(-n // WIDTH) * WIDTH


def _spread(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    empty = ir.VectorType(value.type, WIDTH)(None)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, _PLACES(None))


def _address(context: Any, builder: Any, kind: Any, table: Any, row: Any, column: Any) -> Any:
    array = context.make_array(kind)(context, builder, table)
    start = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    vector = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def result(first: Any, second: Any) -> Any:
        return _LANES if first == _LANES and second in (_LANES, types.float64) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = [_spread(builder, value) for value in arguments]
        # Ignoring the sign of 0 lets `total + where_at_least(...)` become one masked addition.
        return getattr(builder, instruction)(*operands, flags=["contract", "nsz"])

    type_callable(operation)(lambda context: result)
    for second in (Lanes, types.float64):
        lower_builtin(operation, Lanes, second)(generate)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")


@intrinsic
def zeros(typing: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR(None)


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """table[row, column : column + WIDTH], of doubles or integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_address(context, builder, table, *arguments), align=4)
        return values if table.dtype == types.float64 else builder.sitofp(values, _VECTOR)

    return _LANES(table, types.int64, types.int64), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, values: Any) -> Any:
    """table[row, column : column + WIDTH] = values."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, table, *arguments[:3]), align=8)

    return types.void(table, types.int64, types.int64, _LANES), generate


@intrinsic
def add_up(typing: Any, values: Any) -> Any:
    """The sum of the lanes, in an order that is the same on every processor."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, half = arguments[0], WIDTH // 2
        while half:
            places = ir.VectorType(ir.IntType(32), half)
            low, high = (places(list(range(first, first + half))) for first in (0, half))
            total = builder.fadd(*(builder.shuffle_vector(total, total, p) for p in (low, high)))
            half //= 2
        return builder.extract_element(total, ir.IntType(32)(0))

    return types.float64(_LANES), generate


@intrinsic
def where_at_least(typing: Any, values: Any, cut: Any, result: Any) -> Any:
    """`result`, a float or lanes, where values >= cut, and 0 in the other lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, cut, result = (_spread(builder, value) for value in arguments)
        return builder.select(builder.fcmp_ordered(">=", values, cut), result, _VECTOR(None))

    return _LANES(_LANES, types.float64, _LANES if result == _LANES else types.float64), generate


@intrinsic
def without(typing: Any, values: Any, lane: Any) -> Any:
    """`values` with 0 in one lane, if there is such a lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, lane = arguments
        chosen = builder.icmp_signed("==", _spread(builder, lane), _PLACES(list(range(WIDTH))))
        return builder.select(chosen, _VECTOR(None), values)

    return _LANES(_LANES, types.int32), generate


@intrinsic
def above(typing: Any, values: Any, cut: Any) -> Any:
    """values > cut, as the bits of an integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.fcmp_ordered(">", *(_spread(builder, value) for value in arguments))
        return builder.zext(builder.bitcast(bits, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(_LANES, types.float64), generate
