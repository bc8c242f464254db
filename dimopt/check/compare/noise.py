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
        self._saved[op] = saved = {value: frame[value] for value in small or inputs[:1]}
        outputs = [frame[each] for each in op.operands if holds_floats(frame[each])][-1:]
        scale = max(self._terms(op, frame) ** 0.5, self._own_error(numerics))
        for value, contents in saved.items():
            # An f16 operand could not hold the error of an f32 accumulator.
            dtype = max(contents.dtype, outputs[0].dtype, key=lambda each: each.itemsize)
            dtype = dtype if structure and dtype.kind != "c" else contents.dtype
            error = scale * self._epsilon(op, numerics, frame, dtype)
            noisy = self._perturbed(contents.read(), error, dtype)
            frame.values[value] = (
                noisy if isinstance(contents, Tensor) else Buffer.holding(noisy, frame.budget)
            )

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
            scale = max(self._terms(op, frame) / 4, self._own_error(numerics))
            error = scale * self._epsilon(op, numerics, frame, exact.dtype)
            result = self._perturbed(exact, error, exact.dtype)
        if exact.dtype.kind == "c" or not numerics & (OPEN_ROUNDING | OPEN_ZEROS):
            return result
        data, is_zero = in_f64(result.data), exact.data == 0
        if numerics & (OPEN_ROUNDING | OPEN_ZEROS) == Numerics.ZEROS_TIE:
            left, right = (in_f64(frame[each].data) for each in op.operands)
            is_zero = is_zero & (left == right) & (np.signbit(left) != np.signbit(right))
        if self._sign < 0:
            data = np.where(is_zero, -data, data)
        elif numerics & OPEN_ROUNDING and not self._in_f64:
            data = self._at_the_limits(data, exact, Numerics.ANY_ORDER in numerics)
        if numerics & OPEN_ROUNDING and not self._in_f64 and self._sign < 0:
            data = np.where(np.isnan(data), 0, data)
        return with_data(exact, round_to(data, exact.dtype))

    def _at_the_limits(self, data: Array, exact: Tensor, is_sum: bool) -> Array:
        """Computed another way, a zero may not underflow, and a large number may overflow."""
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

    def _epsilon(self, op: Operation, numerics: Numerics, frame: Frame, dtype: DType) -> float:
        if self._in_f64:
            return self._epsilons.get(op, _FINEST_ERROR)
        dtypes = [dtype]
        if Numerics.APPROXIMATE in numerics:  # It may work in the narrowest type that it is given.
            given = self._saved.get(op, {}).values() or frame.all(op.operands)
            dtypes += [each.dtype for each in given if holds_floats(each)]
        own = max(float(float_limits(each).eps) for each in dtypes)
        return max(own, _FINEST_ERROR)

    def _own_error(self, numerics: Numerics) -> int:
        return _APPROXIMATION if Numerics.APPROXIMATE in numerics else _ROUNDING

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


def _written_by(op: Operation) -> Collection[Value]:
    structure = None if op.results else structure_of(op)
    return structure.outputs if structure else op.results
