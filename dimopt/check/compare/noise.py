"""Runs a program with random rounding errors, to see how far each output element may move.

A sum in another order is the exact sum of slightly different terms. So perturbing the operands of
a reduction gives each element of its result an error of the size of its own terms, and the rest of
the program carries that error to the outputs, as in Monte Carlo arithmetic.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from dimopt.check.dependence import dependents
from dimopt.check.run.numerics import float_limits, holds_floats, in_f64, numerics_of, with_data
from dimopt.interp import Array, Buffer, Frame, Listener, Tensor
from dimopt.interp.dtypes import DType, round_to
from dimopt.interp.nest import loop_extents
from dimopt.ir import (
    IteratorType,
    Numerics,
    Operation,
    Value,
)
from dimopt.ir.structure import structure_of

OPEN_ROUNDING = Numerics.ANY_ORDER | Numerics.APPROXIMATE
OPEN_ZEROS = Numerics.ANY_ZERO_SIGN | Numerics.ZEROS_TIE

# In last places: the error of one rounding, and of an op whose algorithm is open.
_ROUNDING, _APPROXIMATION = 2, 8
_FINEST_ERROR = 2.0**-48
_LARGEST_ERROR = 0.5
# One factor of a product is enough to perturb, so large weights are left alone.
_LARGE_OPERAND = 1 << 20


class Freedom:
    """Which ops of a program leave their rounding open, and which ones round after those."""

    def __init__(self, ops: Sequence[Operation]) -> None:
        self.numerics = {op: numerics for op in ops if (numerics := numerics_of(op))}
        self.open_ops = [op for op, numerics in self.numerics.items() if numerics & OPEN_ROUNDING]
        # The body of a reduction may be run one term at a time.
        inner = [each for op in self.open_ops for each in op.walk()]
        self.affected = dependents(ops, inner) if inner else set()

    def __bool__(self) -> bool:
        return any(each & (OPEN_ROUNDING | OPEN_ZEROS) for each in self.numerics.values())

    def with_property(self, numerics: Numerics) -> list[Operation]:
        return [op for op, own in self.numerics.items() if own & numerics]


class Noise(Listener):
    """A listener for one run. Samples `2k` and `2k + 1` make opposite errors."""

    tolerates_speculation = True

    def __init__(
        self,
        freedom: Freedom,
        sample: int,
        epsilons: Mapping[Operation, float] | None = None,
    ) -> None:
        """`epsilons` is for a copy of the program in f64: the ops whose errors are still coarse."""
        self._freedom = freedom
        self._rng = np.random.default_rng(sample // 2)
        self._sign = -1 if sample % 2 else 1
        self._epsilons = epsilons or {}
        self._in_f64 = epsilons is not None
        self._saved: dict[Operation, dict[Value, Any]] = {}

    def before_op(self, op: Operation, frame: Frame) -> None:
        numerics = self._freedom.numerics.get(op, Numerics.NONE)
        if not numerics & OPEN_ROUNDING:
            return
        structure = structure_of(op)
        inputs = [
            value
            for value in (structure.inputs if structure else op.operands)
            if holds_floats(frame[value]) and (structure or isinstance(frame[value], Tensor))
        ]
        small = [value for value in inputs if prod(frame[value].shape) < _LARGE_OPERAND]
        self._saved[op] = {value: frame[value] for value in small or inputs[:1]}
        dtypes = [frame[each].dtype for each in op.operands if holds_floats(frame[each])]
        scale = max(self._terms(op, frame) ** 0.5, self._own_error(numerics))
        for value, contents in self._saved[op].items():
            # An f16 operand could not hold the error of an f32 accumulator.
            is_narrower = structure and contents.dtype.itemsize < dtypes[-1].itemsize
            dtype = dtypes[-1] if is_narrower and dtypes[-1].kind != "c" else contents.dtype
            error = scale * self._epsilon(op, numerics, dtype, dtypes)
            noisy = self._perturbed(contents.read(), error, dtype)
            is_buffer = isinstance(contents, Buffer)
            frame.values[value] = Buffer.holding(noisy, frame.budget) if is_buffer else noisy

    def after_op(self, op: Operation, frame: Frame) -> None:
        if not (numerics := self._freedom.numerics.get(op)):
            return
        frame.values.update(self._saved.pop(op, {}))
        for value in _written_by(op):
            if holds_floats(contents := frame[value]):
                noisy = self._result(op, numerics, frame, contents.read())
                if isinstance(contents, Buffer):
                    contents.write((), noisy)
                else:
                    frame.values[value] = noisy

    def _result(self, op: Operation, numerics: Numerics, frame: Frame, exact: Tensor) -> Tensor:
        result = exact
        rounds = Numerics.ROUNDS in numerics and op in self._freedom.affected
        if rounds or numerics & OPEN_ROUNDING or op in self._epsilons:
            dtypes = [each.dtype for each in frame.all(op.operands) if holds_floats(each)]
            scale = max(self._terms(op, frame) / 4, self._own_error(numerics))
            error = scale * self._epsilon(op, numerics, exact.dtype, dtypes)
            result = self._perturbed(exact, error, exact.dtype)
        if exact.dtype.kind == "c" or not numerics & (OPEN_ROUNDING | OPEN_ZEROS):
            return result
        data = in_f64(result.data)
        if self._sign < 0:
            data = np.where(_has_open_sign(op, numerics, frame, exact), -data, data)
        elif Numerics.ANY_ZERO_SIGN in numerics:  # Two changes of sign in a row may cancel.
            data = np.where(data == 0, float(float_limits(exact.dtype).smallest_subnormal), data)
        if numerics & OPEN_ROUNDING and not self._in_f64:
            data = self._at_the_limits(data, exact, Numerics.ANY_ORDER in numerics)
        return with_data(exact, round_to(data, exact.dtype))

    def _at_the_limits(self, data: Array, exact: Tensor, is_sum: bool) -> Array:
        """Computed another way, a result may overflow, underflow or be a NaN, or no longer do so.

        Such an element is made to move by any amount, which leaves it to the runs in f64.
        """
        if self._sign < 0:
            return np.where(np.isnan(data), 0, data)
        limits = float_limits(exact.dtype)
        is_large = np.abs(in_f64(exact.data)) > float(limits.max) / 16
        data = np.where(data == 0, float(limits.smallest_subnormal), data)
        # Where one sum is that large, the partial sums of the others may be.
        return np.where(is_large.any() if is_sum else is_large, np.nan, data)

    def _perturbed(self, exact: Tensor, error: float, dtype: DType) -> Tensor:
        data, limits = in_f64(exact.data), float_limits(dtype)
        draws = self._rng.uniform(-0.5, 0.5, data.shape)
        shares = (draws + np.copysign(0.5, draws)) * self._sign * min(error, _LARGEST_ERROR)
        if dtype.kind == "c":
            return with_data(exact, (data * (1 + shares * (1 + 1j))).astype(dtype))
        sizes = np.abs(data)
        moved = sizes + shares * np.maximum(sizes, float(limits.smallest_normal))
        moved = np.copysign(np.clip(moved, 0, float(limits.max)), data)
        return with_data(
            exact, round_to(np.where(np.isfinite(data) & (data != 0), moved, data), dtype)
        )

    def _epsilon(
        self, op: Operation, numerics: Numerics, dtype: DType, given: Sequence[DType]
    ) -> float:
        """An op whose algorithm is open may work in the narrowest type that it is `given`."""
        if self._in_f64:
            return self._epsilons.get(op, _FINEST_ERROR)
        dtypes = [dtype, *(given if Numerics.APPROXIMATE in numerics else ())]
        return max(_FINEST_ERROR, *(float(float_limits(each).eps) for each in dtypes))

    def _own_error(self, numerics: Numerics) -> int:
        return (
            _APPROXIMATION if Numerics.APPROXIMATE in numerics and not self._in_f64 else _ROUNDING
        )

    def _terms(self, op: Operation, frame: Frame) -> int:
        """How many terms go into one element of the result, at most."""
        if Numerics.ANY_ORDER not in self._freedom.numerics[op] or op in self._epsilons:
            return 1
        if structure := structure_of(op):
            extents = loop_extents(frame, op.operands, structure.maps)
            loops = zip(extents, structure.loops, strict=True)
            return prod(extent for extent, loop in loops if loop is not IteratorType.PARALLEL)
        shapes = [frame[each].shape for each in op.operands if holds_floats(frame[each])]
        return max((size for shape in shapes for size in shape), default=1)


def _has_open_sign(op: Operation, numerics: Numerics, frame: Frame, result: Tensor) -> Array:
    """The mask of the zeros that could as well have the other sign."""
    if numerics & (OPEN_ROUNDING | OPEN_ZEROS) != Numerics.ZEROS_TIE:
        return np.asarray(result.data == 0)
    left, right = (in_f64(frame[each].data) for each in op.operands)
    return np.asarray((left == right) & (np.signbit(left) != np.signbit(right)))


def _written_by(op: Operation) -> Collection[Value]:
    structure = None if op.results else structure_of(op)
    return structure.outputs if structure else op.results
