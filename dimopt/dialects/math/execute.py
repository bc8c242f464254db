"""What the math ops compute."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dimopt.dialects.arith.execute_floats import rounding_mode, smallest_normal
from dimopt.dialects.arith.execute_integers import integral
from dimopt.dialects.math import execute_special as special
from dimopt.dialects.math import ops
from dimopt.interp import Array, Frame, Tensor, Trap
from dimopt.interp.dtypes import precisely, round_to, signed, unsigned, widen, wrap
from dimopt.interp.elementwise import Elementwise, Kernel
from dimopt.interp.rounding import round_exact_result
from dimopt.interp.tensors import if_any
from dimopt.ir import EXECUTE, Operation

Function = Callable[..., Any]


def _exact(function: Function) -> Kernel:
    """For a function that numpy gets right to the last bit."""

    def kernel(op: Operation, frame: Frame, *operands: Array) -> Array:
        return round_to(function(*map(widen, operands)), operands[0].dtype)

    return kernel


def _approximate(function: Function) -> Kernel:
    quickly = _exact(function)

    def kernel(op: Operation, frame: Frame, *operands: Array) -> Any:
        if frame.machine.ordered or not operands[0].shape:
            return precisely(function, *operands)
        return quickly(op, frame, *operands)

    return kernel


_EXACT: dict[type[Operation], Function] = {
    ops.AbsFOp: np.abs,
    ops.CeilOp: np.ceil,
    ops.CopySignOp: np.copysign,
    ops.FloorOp: np.floor,
    ops.RoundEvenOp: np.rint,
    ops.RoundOp: special.round_half_away,
    ops.SqrtOp: np.sqrt,
    ops.TruncOp: np.trunc,
}
_APPROXIMATE: dict[type[Operation], Function] = {
    ops.AcosOp: np.arccos,
    ops.AcoshOp: np.arccosh,
    ops.AsinOp: np.arcsin,
    ops.AsinhOp: np.arcsinh,
    ops.AtanOp: np.arctan,
    ops.Atan2Op: np.arctan2,
    ops.AtanhOp: np.arctanh,
    ops.CbrtOp: np.cbrt,
    ops.CosOp: np.cos,
    ops.CoshOp: np.cosh,
    ops.ErfOp: special.erf,
    ops.ErfcOp: special.erfc,
    ops.ExpOp: np.exp,
    ops.Exp2Op: np.exp2,
    ops.ExpM1Op: np.expm1,
    ops.LogOp: np.log,
    ops.Log10Op: np.log10,
    ops.Log1pOp: np.log1p,
    ops.Log2Op: np.log2,
    ops.PowFOp: np.power,
    ops.RsqrtOp: lambda x: 1 / np.sqrt(x),
    ops.SinOp: np.sin,
    ops.SinhOp: np.sinh,
    ops.TanOp: np.tan,
    ops.TanhOp: np.tanh,
}


def _sincos(op: ops.SincosOp, frame: Frame, x: Array) -> list[Array]:
    return [_approximate(function)(op, frame, x) for function in (np.sin, np.cos)]


def _fma(op: ops.FmaOp, frame: Frame, *operands: Array) -> Array:
    (a, b, c), mode = operands, rounding_mode(op)
    if mode == "downward":  # Terms that cancel give -0.0.
        nearest = np.asarray(-special.fused_multiply_add(np.asarray(-a), b, np.asarray(-c)))
    else:
        nearest = special.fused_multiply_add(a, b, c)
    if mode:
        return round_exact_result(lambda x, y, z: x * y + z, operands, nearest, mode)
    return nearest


def _clamp(op: ops.ClampFOp, frame: Frame, value: Array, low: Array, high: Array) -> Tensor:
    clamped = np.maximum(np.minimum(widen(value), widen(high)), widen(low))
    return Tensor(round_to(clamped, value.dtype), if_any(low > high))


def _float_power(op: ops.FPowIOp, frame: Frame, base: Array, exponent: Array) -> Array:
    count = signed(exponent, integral(op.rhs))
    # The sign is settled in integers, as a float cannot tell whether a large count is odd.
    size = precisely(np.power, np.asarray(np.abs(base)), count)
    return np.where(np.signbit(widen(base)) & (count % 2 == 1), -size, size)


def _integer_power(op: ops.IPowIOp, frame: Frame, base: Array, exponent: Array) -> Array:
    type_ = integral(op.result)
    base, count = signed(base, type_), signed(exponent, type_)
    if found := frame.offender((base == 0) & (count < 0), count):
        raise Trap(f"divides by zero: 0 to the power {found[0]}")
    # 1 / base^n is 0, unless the base is 1 or -1, for which only the low bit of n matters.
    survives = np.asarray((count >= 0) | (base == 1) | (base == -1))
    result = np.asarray(survives.astype(np.int8), base.dtype)
    for bit in range(type_.width):
        is_set = np.asarray(count >> bit & 1, base.dtype)
        result = signed(wrap(result * (1 + is_set * (base - 1)), type_), type_)
        base = signed(wrap(base * base, type_), type_)
    return wrap(result, type_)


def _ones(bits: Any) -> Any:
    if bits.dtype.hasobject:
        return np.frompyfunc(int.bit_count, 1, 1)(bits)
    return np.bitwise_count(bits)


def _count_ones(op: ops.CtPopOp, frame: Frame, x: Array) -> Array:
    type_ = integral(op.result)
    return wrap(_ones(unsigned(x, type_)), type_)


def _leading_zeros(op: ops.CountLeadingZerosOp, frame: Frame, x: Array) -> Array:
    type_ = integral(op.result)
    bits = unsigned(x, type_)
    for power in range((type_.width - 1).bit_length()):
        bits = bits | bits >> (1 << power)
    return wrap(type_.width - _ones(bits), type_)


def _trailing_zeros(op: ops.CountTrailingZerosOp, frame: Frame, x: Array) -> Array:
    type_ = integral(op.result)
    number = signed(x, type_)
    return wrap(_ones(unsigned(wrap(~number & (number - 1), type_), type_)), type_)


def _magnitude(op: ops.AbsIOp, frame: Frame, x: Array) -> Array:
    type_ = integral(op.result)
    return wrap(np.abs(signed(x, type_)), type_)


def _is_normal(op: ops.IsNormalOp, frame: Frame, x: Array) -> Any:
    return np.isfinite(x) & (np.abs(widen(x)) >= smallest_normal(op.operand))


_KERNELS: dict[type[Operation], Kernel] = {
    **{kind: _exact(function) for kind, function in _EXACT.items()},
    **{kind: _approximate(function) for kind, function in _APPROXIMATE.items()},
    ops.SincosOp: _sincos,
    ops.FmaOp: _fma,
    ops.ClampFOp: _clamp,
    ops.FPowIOp: _float_power,
    ops.IPowIOp: _integer_power,
    ops.CtPopOp: _count_ones,
    ops.CountLeadingZerosOp: _leading_zeros,
    ops.CountTrailingZerosOp: _trailing_zeros,
    ops.AbsIOp: _magnitude,
    ops.IsFiniteOp: lambda op, frame, x: np.isfinite(x),
    ops.IsInfOp: lambda op, frame, x: np.isinf(x),
    ops.IsNaNOp: lambda op, frame, x: np.isnan(x),
    ops.IsNormalOp: _is_normal,
}
for _kind, _kernel in _KERNELS.items():
    EXECUTE.model(_kind)(Elementwise(_kernel))
