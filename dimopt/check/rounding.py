"""Tells a sum that was only reordered from one that is wrong."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dimopt.check.effort import Effort
from dimopt.check.program import Program
from dimopt.check.refinement import mismatch
from dimopt.check.runner import Call, Runner
from dimopt.dialects.arith.casts import ExtFOp, TruncFOp
from dimopt.interp import Array, RunError, Tensor
from dimopt.interp.dtypes import is_float
from dimopt.interp.machine import Machine
from dimopt.ir import (
    F64,
    Attribute,
    FloatType,
    Operation,
    Type,
    TypeAttr,
    element_type,
    with_element,
)
from dimopt.ir.structure import Loop, structure_of

_SUMS_IN_ANY_ORDER = ("linalg.softmax", "iree_linalg_ext.scan", "scf.reduce")
_NEEDS_TRUE_WIDTHS = ("bitcast", "subspan", "constant.load", "memref.global", "memref.view")
_F64_NOISE = 1e-10


def has_fast_math(ops: Sequence[Operation]) -> bool:
    flags = (op.attributes.get("fastmath") for op in ops)
    return any(each is not None and "none" not in str(each) for each in flags)


def may_round_differently(ops: Sequence[Operation]) -> bool:
    """Whether they hold a float reduction, whose order a compiler is free to choose."""
    for op in ops:
        if any(isinstance(element_type(type_), FloatType) for type_ in op.operand_types):
            structure = structure_of(op)
            if op.name in _SUMS_IN_ANY_ORDER or (
                structure and {*structure.loops} - {Loop.PARALLEL}
            ):
                return True
    return False


class Referee:
    """Runs both modules again, in f64 where they allow it, so that rounding all but vanishes."""

    def __init__(self, before: Program, after: Program, seed: int, effort: Effort) -> None:
        self._programs = before, after
        self._seed = seed
        self._effort = effort
        ops = [op for program in self._programs for op in program.module.walk()]
        self._widens = not any(op.name.endswith(_NEEDS_TRUE_WIDTHS) for op in ops)
        elements = {element_type(type_) for op in ops for type_ in op.result_types}
        bits = [each.format.fraction_bits for each in elements if isinstance(each, FloatType)]
        self._epsilon = 2.0 ** -min(bits, default=23)

    def is_close(self, calls: Sequence[Call]) -> bool:
        """Constants keep their narrow values in f64, so a few of their last places are allowed."""
        outputs = self._outputs(calls, self._widens)
        tolerance = 4 * self._epsilon if self._widens else max(8 * self._epsilon, 1e-4)
        return outputs is not None and not mismatch(*outputs, max(tolerance, _F64_NOISE))

    def is_exact(self, calls: Sequence[Call]) -> bool:
        outputs = self._outputs(calls, widened=False)
        return outputs is not None and not mismatch(*outputs)

    def refutes(self, calls: Sequence[Call]) -> bool:
        """Whether, on small integers, whole results differ: no rounding can explain that."""
        outputs = self._outputs(calls, self._widens)
        if outputs is None:
            return False
        limit = 2.0**50 if self._widens else 0.5 / self._epsilon
        pairs = [
            (old, new) for old, new in zip(*outputs, strict=False) if _is_whole(old, new, limit)
        ]
        return any(mismatch([old], [new], _F64_NOISE) for old, new in pairs)

    @cached_property
    def _wide_programs(self) -> list[Program]:
        return [Program(_widened(program.module)) for program in self._programs]

    def _outputs(
        self, calls: Sequence[Call], widened: bool
    ) -> tuple[list[Tensor], list[Tensor]] | None:
        if widened:
            calls = [call._replace(inputs=[*map(_in_f64, call.inputs)]) for call in calls]
        results = []
        for program in self._wide_programs if widened else self._programs:
            runner = (_WideRunner if widened else Runner)(program, self._seed, self._effort)
            runner.replay(calls[:-1])
            if isinstance(result := runner.attempt(calls[-1]), RunError):
                return None
            results.append(result)
        return results[0], results[1]


def _is_whole(old: Tensor, new: Tensor, limit: float) -> bool:
    """Of the elements that differ. A binding holds others that no one wrote."""
    if old.shape != new.shape or not is_float(old.dtype):
        return False
    changed = (old.data != new.data) & ~old.mask
    numbers = np.concatenate([old.data[changed], new.data[changed]]).astype(np.float64)
    return bool(((np.abs(numbers) < limit) & (numbers == np.round(numbers))).all())


def _in_f64(array: Array) -> Array:
    return array.astype(np.float64) if is_float(array.dtype) else array


def _wide_type(type_: Type) -> Type:
    return with_element(type_, F64) if isinstance(element_type(type_), FloatType) else type_


def _widened(module: Operation) -> Operation:
    """A copy that computes in f64. An explicit `arith.truncf` still rounds."""
    copy = module.clone()
    for op in copy.walk():
        if isinstance(op, TruncFOp):
            (narrow,) = op.results
            extension = ExtFOp([narrow], [_wide_type(narrow.type)])
            op.block.insert(extension, op.next)
            narrow.replace_uses(extension.results[0], lambda user, new=extension: user is not new)
            continue
        blocks = [block for region in op.regions for block in region.blocks]
        for value in (*op.results, *(each for block in blocks for each in block.arguments)):
            value.type = _wide_type(value.type)
        for key, attribute in op.attributes.items():
            if isinstance(attribute, TypeAttr):
                op.attributes[key] = TypeAttr(_wide_type(attribute.value))
    return copy


class _WideMachine(Machine):
    def constant(self, attribute: Attribute, type_: Type | None = None) -> Tensor:
        narrow = super().constant(attribute, type_)
        return Tensor(_in_f64(narrow.data), narrow.undefined)


class _WideRunner(Runner):
    def __init__(self, program: Program, seed: int, effort: Effort) -> None:
        super().__init__(program, seed, effort)
        budget, provider = self._machine.budget, self._machine.provider
        self._machine = _WideMachine(
            budget, ordered=True, vectorize=True, provider=provider, observer=None
        )
