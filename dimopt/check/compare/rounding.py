"""Tells outputs that were only rounded differently from outputs that are wrong.

There are two tests. In the program's own types, each element must lie within the error that the
first program's open rounding can give it; that catches gross faults and narrower types. Then both
programs are run in f64, where that error is tiny; that catches a changed constant or a lost term.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

import numpy as np

from dimopt.check.compare.noise import Freedom, Noise
from dimopt.check.compare.refinement import (
    Masks,
    accepted_error,
    distance,
    last_place,
    nonempty,
    outside_tolerance,
    unequal,
    unequal_outputs,
)
from dimopt.check.compare.widening import WideRunner, can_widen
from dimopt.check.dependence import dependents, input_readers
from dimopt.check.options import Tolerance
from dimopt.check.program import Program
from dimopt.check.run.calls import Call
from dimopt.check.run.numerics import float_limits, holds_floats, in_f64, numerics_of
from dimopt.check.run.runner import Execution, Runner
from dimopt.dialects.arith.casts import TruncFOp
from dimopt.interp import Array, Tensor
from dimopt.ir import INDEX, FloatType, Numerics, Operation, Type, element_type
from dimopt.ir.queries import constant_of

_SAMPLES, _MOST_SAMPLES = 8, 32
# In a large output, so small a share of the elements may have hardly moved by mere chance.
_UNLUCKY_SHARE = 1 / 200
# How far past the largest error among the samples a real one may lie.
_MARGIN = 4
_COARSEST_CONSTANT = 2.0**-7


class Judgement(NamedTuple):
    wrong: Masks
    """The elements that rounding does not explain."""
    in_f64: tuple[Execution, Execution] | None = None
    """The runs in f64, unless they could not be made or were not needed."""


class RoundingJudge:
    def __init__(self, before: Runner, after: Runner) -> None:
        self._before, self._after = before, after
        self._tolerance = before.options.tolerance
        self._freedoms: dict[Program, Freedom] = {}
        self._wide: dict[bool, tuple[WideRunner, WideRunner]] = {}

    @property
    def steps(self) -> int:
        return sum(runner.steps for pair in self._wide.values() for runner in pair)

    def judge(self, call: Call, doubts: Masks) -> Judgement:
        """`doubts` are the elements whose bits differ between the two modules on `call`."""
        freedom = self._freedom(self._before.program)
        if not freedom:
            return Judgement(doubts)
        old, new = self._before.execution(call), self._after.execution(call)
        if self._can_widen and any("fastmath" in op.attributes for op in freedom.open_ops):
            doubts = _without_overflows(doubts, new)
        is_loose = self._can_widen and _has_extreme_floats(call)
        wrong = self._outside_noise(
            self._before, call, (old, new), doubts, partial(Noise, freedom), is_loose
        )
        return Judgement(wrong) if wrong else self._in_f64(call, old, new)

    def _in_f64(self, call: Call, old: Execution, new: Execution) -> Judgement:
        if not self._can_widen:
            return Judgement({})
        coarse = self._coarse_ops(old, new)
        keeps = _needs_truncations(old, new, is_decomposed=bool(coarse))
        if keeps not in self._wide:
            self._wide[keeps] = WideRunner(self._before, keeps), WideRunner(self._after, keeps)
        before, after = self._wide[keeps]
        old, new = before.replay(call), after.replay(call)
        if old.error or new.error:
            return Judgement({})
        doubts = unequal_outputs(old.outputs, new.outputs)
        freedom = self._freedom(before.program)
        epsilons = {
            before.copies[op]: min(2.0 ** -_fraction_bits(op), _COARSEST_CONSTANT) for op in coarse
        }
        doubts = outside_tolerance(doubts, old.outputs, new.outputs, self._tolerance)
        wrong = self._outside_noise(
            before, call, (old, new), doubts, partial(Noise, freedom, epsilons=epsilons)
        )
        return Judgement(wrong, (old, new))

    def _coarse_ops(self, old: Execution, new: Execution) -> list[Operation]:
        """The ops that the second program may have replaced with constants in the narrow type."""
        ran = [[*_ops_run(run)] for run in (old, new)]
        open_ops = [[op for op in ops if Numerics.APPROXIMATE in numerics_of(op)] for ops in ran]
        names = [Counter(op.name for op in ops) for ops in open_ops]
        coarse = open_ops[0] if names[0] - names[1] else []
        constants = [
            {constant_of(each) for op in ops for each in op.operands if _is_float(each.type)}
            for ops in ran
        ]
        return coarse + (self._foldable if constants[1] - constants[0] else [])

    @cached_property
    def _foldable(self) -> list[Operation]:
        """The roundings that depend on no input but its sizes, and so can be done in advance."""
        program = self._before.program
        variable = dependents(
            program.module.walk(), input_readers(program), lambda x: x.type is not INDEX
        )
        return [
            op for op in self._freedom(program).with_property(Numerics.ROUNDS) if op not in variable
        ]

    def _outside_noise(
        self,
        runner: Runner,
        call: Call,
        runs: tuple[Execution, Execution],
        doubts: Masks,
        noise: Callable[[int], Noise],
        is_loose: bool = False,
    ) -> Masks:
        """Takes samples until they explain every doubt, or until it is clear that they will not.

        If it `is_loose`, an element that the noise moves at all may have any value.
        """
        old, new = runs
        envelopes = {
            name: _Envelope(old.outputs[name], new.outputs[name], self._tolerance, is_loose)
            for name in doubts
        }
        for sample in range(_MOST_SAMPLES):
            if not doubts or (
                sample >= _SAMPLES and not all(map(_may_be_unlucky, doubts.values()))
            ):
                break
            noisy = runner.replay(call, noise(sample))
            for name in doubts.keys() & noisy.outputs.keys():
                envelopes[name].include(noisy.outputs[name])
            doubts = nonempty(
                {name: mask & ~envelopes[name].explained() for name, mask in doubts.items()}
            )
            if sample and any(envelopes[name].is_far_off(mask) for name, mask in doubts.items()):
                break
        return doubts

    def _freedom(self, program: Program) -> Freedom:
        if program not in self._freedoms:
            self._freedoms[program] = Freedom(program.module.walk())
        return self._freedoms[program]

    @cached_property
    def _can_widen(self) -> bool:
        return can_widen(self._before.program) and can_widen(self._after.program)


class _Envelope:
    """How far each element of one output has moved in the noisy runs."""

    def __init__(self, before: Tensor, after: Tensor, tolerance: Tolerance, is_loose: bool) -> None:
        self._before, self._after = before, after
        self._errors = distance(before.data, after.data)
        self._spread = np.zeros(before.shape)
        self._has_moved = np.zeros(before.shape, bool)
        self._slack: Array | float = np.inf  # An integer that rounding can move may go anywhere.
        if holds_floats(before):
            underflow = float(float_limits(before.dtype).smallest_normal)
            if not is_loose:
                self._slack = last_place(before.data) + accepted_error(before.data, tolerance)
            self._has_moved |= (
                np.maximum(*(np.abs(in_f64(x.data)) for x in (before, after))) < underflow
            )
            self._has_moved &= self._errors > 0

    def include(self, noisy: Tensor) -> None:
        if noisy.shape == self._before.shape:
            self._has_moved |= unequal(self._before.data, noisy.data) | noisy.mask
            gaps = np.where(noisy.mask, np.inf, distance(self._before.data, noisy.data))
            self._spread = np.maximum(self._spread, gaps)

    def explained(self) -> Array:
        is_near = self._errors <= _MARGIN * self._spread + self._slack
        is_defined = ~self._after.mask | np.isinf(self._spread)
        return np.asarray(self._has_moved & is_near & is_defined)

    def is_far_off(self, doubts: Array) -> bool:
        """Whether so many elements are so far out that more samples would be a waste."""
        is_far = (
            doubts & self._has_moved & (self._errors > 16 * _MARGIN * self._spread + self._slack)
        )
        return bool(np.count_nonzero(is_far) > max(doubts.size // 8, 8))


def _may_be_unlucky(doubts: Array) -> bool:
    return bool(np.count_nonzero(doubts) <= max(_UNLUCKY_SHARE * doubts.size, 2))


def _without_overflows(doubts: Masks, after: Execution) -> Masks:
    """Under fast-math, the second program may overflow or underflow where the first does not."""
    kept = {}
    for name, mask in doubts.items():
        data = after.outputs[name].data
        kept[name] = mask & np.isfinite(data) & (data != 0) if holds_floats(data) else mask
    return nonempty(kept)


def _ops_run(execution: Execution) -> Iterator[Operation]:
    assert execution.coverage
    blocks = (block for block in execution.coverage.blocks if block.parent)
    return (op for block in blocks for op in block.ops)


def _needs_truncations(old: Execution, new: Execution, is_decomposed: bool) -> bool:
    """Whether the runs in f64 must still round where the programs say so.

    A truncation that is gone is a difference, and so is one to a type that is narrower than any
    before. Any other new one may belong to a decomposition, or to a wider accumulator.
    """
    ran = [[*_ops_run(run)] for run in (old, new)]
    truncations = [[op for op in ops if isinstance(op, TruncFOp)] for ops in ran]
    narrowest = [min(map(_fraction_bits, ops), default=inf) for ops in (ran[0], truncations[1])]
    is_gone = len(truncations[1]) < len(truncations[0]) and not is_decomposed
    return is_gone or narrowest[1] < narrowest[0]


def _has_extreme_floats(call: Call) -> bool:
    """With those, another order may overflow or underflow on the way to an ordinary result."""
    sizes = (np.abs(in_f64(each)) for each in call.inputs if holds_floats(each))
    return any((((x > 1e20) & (x < inf)) | ((x < 1e-30) & (x > 0))).any() for x in sizes)


def _is_float(type_: Type) -> bool:
    return isinstance(element_type(type_), FloatType)


def _fraction_bits(op: Operation) -> float:
    """Of the narrowest float that it takes or gives."""
    elements = map(element_type, (*op.operand_types, *op.result_types))
    return min((x.format.fraction_bits for x in elements if isinstance(x, FloatType)), default=inf)
