"""Float arithmetic and conversions, each rounded once in its own type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.execute_integers import cast_source, integral, relation
from dimopt.interp import Array, Frame, Tensor, dtype_of
from dimopt.interp.dtypes import from_bits, round_to, widen, wrap
from dimopt.interp.elementwise import Elementwise
from dimopt.interp.rounding import round_exact_result, round_with_mode
from dimopt.interp.tensors import if_any
from dimopt.ir import F32, FloatType, Operation, Value, element_type


def rounding_mode(op: Operation) -> str | None:
    """None for the usual rounding, to nearest with ties to even."""
    mode: str | None = getattr(op, "rounding_mode", None) if op.attributes else None
    return None if mode == "to_nearest_even" else mode


def _arithmetic(ufunc: np.ufunc, is_commutative: bool = False) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> Any:
        # The small types compute in f32, which is wide enough for a second rounding to be harmless.
        if not (mode := rounding_mode(op)):
            return ufunc(a, b)
        is_sum = ufunc in (np.add, np.subtract)
        nearest = -ufunc(-a, -b) if is_sum and mode == "downward" else ufunc(a, b)  # For -0.0.
        return round_exact_result(ufunc, [a, b], np.asarray(nearest), mode)

    return Elementwise(kernel, ufunc=ufunc if is_commutative else None, flags=rounding_mode)


def _extremum(ufunc: np.ufunc, prefers_negative_zero: bool) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> Array:
        x, y = widen(a), widen(b)
        result = ufunc(x, y)
        if (x == 0).any() and (y == 0).any():
            wanted = np.where(np.signbit(x) == prefers_negative_zero, x, y)
            result = np.where(x == y, wanted, result)
        return round_to(result, a.dtype)

    return Elementwise(kernel, is_associative=True)


def _compare(op: ops.CmpFOp, frame: Frame, a: Array, b: Array) -> Any:
    predicate, x, y = op.predicate, widen(a), widen(b)
    if predicate in ("oeq", "ogt", "oge", "olt", "ole", "une"):
        return relation(predicate)(x, y)
    is_unordered = np.isnan(x) | np.isnan(y)
    if predicate in ("true", "false"):
        return np.full(is_unordered.shape, predicate == "true")
    if predicate in ("ord", "uno"):
        return is_unordered == (predicate == "uno")
    return np.where(is_unordered, predicate[0] == "u", relation(predicate)(x, y))


def smallest_normal(value: Value) -> float:
    type_ = element_type(value.type)
    assert isinstance(type_, FloatType)
    return 2.0 ** ((type_.format.fraction_bits > 0) - type_.format.bias)


def _flush(op: ops.FlushDenormalsOp, frame: Frame, a: Array) -> Array:
    x = widen(a)
    return round_to(np.where(np.abs(x) < smallest_normal(op.result), x * 0, x), a.dtype)


def _convert(op: Operation, frame: Frame, source: Array) -> Array:
    dtype, mode = dtype_of(element_type(op.results[0].type)), rounding_mode(op)
    nearest = round_to(source, dtype)
    return round_with_mode(source.astype(float), nearest, mode) if mode else nearest


def _truncate(op: casts.TruncFOp, frame: Frame, source: Array) -> Array:
    element = element_type(op.result.type)
    if element is not FloatType("f8E8M0FNU") or op.rounding_mode is not None:
        return _convert(op, frame, source)
    # MLIR and IREE lower this to taking the exponent field of an f32.
    return from_bits(np.asarray(round_to(source, dtype_of(F32)).view(np.uint32) >> 23), element)


def _scaling(combine: Callable[[Array, Array], Array]) -> Elementwise:
    def kernel(op: Operation, frame: Frame, source: Array, scale: Array) -> Array:
        factor = scale.astype(float)
        power = np.ldexp(0.5, np.frexp(factor)[1])  # Only the scale's exponent counts.
        power = np.where(np.isfinite(factor), np.where(factor, power, 2.0**-127), np.nan)
        return _convert(op, frame, np.asarray(combine(source.astype(float), power)))

    return Elementwise(kernel)


def _from_integer(op: Cast, frame: Frame, source: Array) -> Tensor:
    numbers = cast_source(op, source)
    return Tensor(round_to(numbers.data, dtype_of(element_type(op.result.type))), numbers.undefined)


def _to_integer(op: Cast, frame: Frame, source: Array) -> Tensor:
    type_, is_signed = integral(op.result), isinstance(op, casts.FPToSIOp)
    whole, limit = np.trunc(source.astype(float)), np.ldexp(1.0, type_.width - is_signed)
    fits = np.isfinite(whole) & (whole >= (-limit if is_signed else 0)) & (whole < limit)
    whole = np.where(fits, whole, 0)
    if type_.width > 64:
        numbers = np.frompyfunc(int, 1, 1)(whole)
    else:
        numbers = whole.astype(np.int64 if is_signed else np.uint64)
    return Tensor(wrap(numbers, type_), if_any(~fits))


MODELS: dict[type[Operation], Elementwise] = {
    ops.AddFOp: _arithmetic(np.add, is_commutative=True),
    ops.SubFOp: _arithmetic(np.subtract),
    ops.MulFOp: _arithmetic(np.multiply, is_commutative=True),
    ops.DivFOp: _arithmetic(np.true_divide),
    ops.RemFOp: _arithmetic(np.fmod),
    ops.NegFOp: Elementwise(lambda op, frame, a: np.negative(a)),
    ops.MaximumFOp: _extremum(np.maximum, prefers_negative_zero=False),
    ops.MinimumFOp: _extremum(np.minimum, prefers_negative_zero=True),
    ops.MaxNumFOp: _extremum(np.fmax, prefers_negative_zero=False),
    ops.MinNumFOp: _extremum(np.fmin, prefers_negative_zero=True),
    ops.MaximumNumFOp: _extremum(np.fmax, prefers_negative_zero=False),
    ops.MinimumNumFOp: _extremum(np.fmin, prefers_negative_zero=True),
    ops.FlushDenormalsOp: Elementwise(_flush),
    ops.CmpFOp: Elementwise(_compare),
    casts.ExtFOp: Elementwise(_convert),
    casts.TruncFOp: Elementwise(_truncate),
    casts.ConvertFOp: Elementwise(_convert),
    casts.ScalingExtFOp: _scaling(np.multiply),
    casts.ScalingTruncFOp: _scaling(np.true_divide),
    casts.SIToFPOp: Elementwise(_from_integer),
    casts.UIToFPOp: Elementwise(_from_integer),
    casts.FPToSIOp: Elementwise(_to_integer),
    casts.FPToUIOp: Elementwise(_to_integer),
}
