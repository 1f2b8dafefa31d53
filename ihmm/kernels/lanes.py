"""Sixteen doubles that stay in registers, for the inner loops over states.

Those loops are too short for the compiler to vectorise well by itself. `Lanes` supports + and *
with another `Lanes` or a float. Tables must be C-contiguous, and padded to a multiple of WIDTH.
"""

import math
import operator
from collections.abc import Callable, Sequence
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


def _fold(builder: Any, values: Any, join: Callable[[Any, Any], Any]) -> Any:
    """Join the lanes, half with half, in an order that is the same on every processor."""
    half = WIDTH // 2
    while half:
        places = ir.VectorType(ir.IntType(32), half)
        low, high = (places(list(range(first, first + half))) for first in (0, half))
        values = join(*(builder.shuffle_vector(values, values, p) for p in (low, high)))
        half //= 2
    return builder.extract_element(values, ir.IntType(32)(0))


@intrinsic
def add_up(typing: Any, values: Any) -> Any:
    """The sum of the lanes."""
    return types.float64(_LANES), lambda _, build, __, given: _fold(build, given[0], build.fadd)


@intrinsic
def largest(typing: Any, values: Any, chances: Any) -> Any:
    """The largest value in the lanes whose chance is above 0, or -inf."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def larger(first: Any, second: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", first, second), first, second)

        counts = builder.fcmp_ordered(">", arguments[1], _VECTOR(None))
        values = builder.select(counts, arguments[0], _VECTOR([-math.inf] * WIDTH))
        return _fold(builder, values, larger)

    return types.float64(_LANES, _LANES), generate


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


class _Value:
    """Lanes while their code is written, with the arithmetic that the functions below need."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, _spread(builder, value)

    def _apply(self, instruction: str, other: "_Value | float") -> "_Value":
        second = other.value if isinstance(other, _Value) else _VECTOR([float(other)] * WIDTH)
        result = getattr(self.builder, instruction)(self.value, second, flags=["contract"])
        return _Value(self.builder, result)

    def __add__(self, other: "_Value | float") -> "_Value":
        return self._apply("fadd", other)

    def __mul__(self, other: "_Value | float") -> "_Value":
        return self._apply("fmul", other)

    def __truediv__(self, other: "_Value") -> "_Value":
        return self._apply("fdiv", other)

    def polynomial(self, coefficients: "Sequence[_Value | float]") -> "_Value":
        """With two coefficients or more, the constant first."""
        total = self * coefficients[-1] + coefficients[-2]
        for coefficient in reversed(coefficients[:-2]):
            total = total * self + coefficient
        return total

    def log(self) -> "_Value":
        """x = m 2^e with m within a factor of sqrt 2 of 1, and log m = 2 atanh((m-1) / (m+1))."""
        builder, words = self.builder, ir.VectorType(ir.IntType(64), WIDTH)
        root_half, one = 0x3FE6A09E667F3BCD, 0x3FF0000000000000
        bits = builder.add(builder.bitcast(self.value, words), words([one - root_half] * WIDTH))
        fraction = builder.and_(bits, words([2**52 - 1] * WIDTH))
        mantissa = builder.add(fraction, words([root_half] * WIDTH))
        # The exponent's bits, put under those of 2^52, are a double without a conversion.
        exponent = builder.or_(
            builder.lshr(bits, words([52] * WIDTH)), words([0x433 << 52] * WIDTH)
        )
        m, e = (_Value(builder, builder.bitcast(part, _VECTOR)) for part in (mantissa, exponent))
        s = (m + -1.0) / (m + 1.0)
        series = (s * s).polynomial([2 / n for n in range(1, 19, 2)])
        return (e + -(2.0**52 + 1023)) * math.log(2) + s * series

    def exp(self) -> "_Value":
        """x = n log 2 + r, with n whole. Adding 1.5 times 2^52 leaves n in the lowest bits."""
        builder, words = self.builder, ir.VectorType(ir.IntType(64), WIDTH)
        shifted = self * (1 / math.log(2)) + 1.5 * 2.0**52
        # Taken from the bits, since the compiler may cancel a constant that is added and taken off.
        n = builder.trunc(builder.bitcast(shifted.value, words), _PLACES)
        r = _Value(builder, builder.sitofp(n, _VECTOR)) * -math.log(2) + self
        power = builder.shl(builder.bitcast(shifted.value, words), words([52] * WIDTH))
        series = r.polynomial([1 / math.factorial(k) for k in range(11)])
        scaled = builder.add(builder.bitcast(series.value, words), power)
        return _Value(builder, builder.bitcast(scaled, _VECTOR))


@intrinsic
def exp(typing: Any, values: Any) -> Any:
    """e to the power of numbers from -700 to 700, to 12 digits."""
    return _LANES(_LANES), lambda _, builder, __, arguments: _Value(builder, *arguments).exp().value


@intrinsic
def log(typing: Any, values: Any) -> Any:
    """The natural logarithm of normal numbers above 0."""
    return _LANES(_LANES), lambda _, builder, __, arguments: _Value(builder, *arguments).log().value


# Row j is -2 B((1 + w) / 2) / (2j (2j + 1)), over w, in powers of w^2. B is Bernoulli's
# polynomial of degree 2j + 1.
_RISING = (
    (1 / 24, -1 / 24),
    (-7 / 960, 1 / 96, -1 / 320),
    (31 / 8064, -7 / 1152, 1 / 384, -1 / 2688),
    (-127 / 30720, 31 / 4608, -49 / 15360, 1 / 1536, -1 / 18432),
    (511 / 67584, -127 / 10240, 31 / 5120, -7 / 5120, 1 / 6144, -1 / 112640),
)


@intrinsic
def log_rising(typing: Any, values: Any, amount: Any) -> Any:
    """log Gamma(values + amount) - log Gamma(values) to 1e-8, for an amount from 0 to 1.

    The recurrence takes the argument up by 4, to where the series about the midpoint y is short.
    This costs a tenth of two calls to lgamma, which are nearly all the work of a sweep of bags.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, w = (_Value(builder, value) for value in arguments)
        below, beyond = (x * (x + 3.0) for x in (a, a + w))  # x (x+1) (x+2) (x+3) is u (u + 2)
        ratio = below * (below + 2.0) / (beyond * (beyond + 2.0))
        y = a + (w * 0.5 + 3.5)
        inverse_square = (y * 0.0 + 1.0) / (y * y)
        series = inverse_square.polynomial([(w * w).polynomial(row) for row in _RISING])
        return (ratio.log() + w * (y.log() + inverse_square * series)).value

    return _LANES(_LANES, types.float64), generate
