"""Tells a sum that was only reordered from one that is wrong."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dimopt.check.effort import Effort
from dimopt.check.program import Program
from dimopt.check.refinement import Mismatch, mismatch
from dimopt.check.runner import Call, Runner
from dimopt.dialects.arith.casts import ExtFOp, TruncFOp
from dimopt.interp import Array, RunError, Tensor
from dimopt.interp.dtypes import is_float
from dimopt.interp.machine import Machine
from dimopt.ir import (
    F64,
    INDEX,
    Attribute,
    DenseAttr,
    FloatType,
    Operation,
    Type,
    TypeAttr,
    attribute_type,
    element_type,
    with_element,
)
from dimopt.ir.structure import IteratorType, structure_of

_SUMS_IN_ANY_ORDER = ("linalg.softmax", "iree_linalg_ext.scan", "scf.reduce")
_NEEDS_TRUE_WIDTHS = ("bitcast", "subspan", "constant.load", "memref.get_global", "memref.view")
_ROUNDS_BY_ITSELF = ("truncf", "attention", "softmax")
_F64_NOISE = 1e-10
_FEWEST_BITS = 7  # Narrower floats hold data, not sums; their last place would excuse anything.


def _has_fast_math(ops: Sequence[Operation]) -> bool:
    flags = (op.attributes.get("fastmath") for op in ops)
    return any(each is not None and "none" not in str(each) for each in flags)


def _has_float_reduction(ops: Sequence[Operation]) -> bool:
    """A compiler is free to choose the order of one."""
    for op in ops:
        if any(isinstance(element_type(type_), FloatType) for type_ in op.operand_types):
            structure = structure_of(op)
            if op.name in _SUMS_IN_ANY_ORDER or (
                structure and {*structure.loops} - {IteratorType.PARALLEL}
            ):
                return True
    return False


def _roundings(ops: Sequence[Operation]) -> set[object]:
    """What still rounds narrowly in f64: float constants, truncations and whole algorithms."""
    values = [op.attributes.get("value") for op in ops]
    constants = [
        each.data if isinstance(each, DenseAttr) else each
        for each in values
        if each and isinstance(element_type(attribute_type(each) or INDEX), FloatType)
    ]
    return {*constants, *(op.name for op in ops if op.name.endswith(_ROUNDS_BY_ITSELF))}


class Referee:
    """Runs both modules again, in f64 where they allow it, so that rounding all but vanishes."""

    def __init__(self, before: Program, after: Program, seed: int, effort: Effort) -> None:
        self.programs = self.before, self.after = before, after
        self.seed = seed
        self.effort = effort

    def excuses(self, found: Mismatch, calls: Sequence[Call]) -> bool:
        """Whether the source leaves some rounding open, and the difference is no more than that."""
        ops = self._ops(self.before, calls)
        is_open = _has_fast_math(ops) or (found.may_be_rounding and _has_float_reduction(ops))
        if not (found.is_of_values and is_open):
            return False
        widens, epsilon = self._precision(calls)
        outputs = self._outputs(calls, widens)
        if not widens:
            tolerance = max(8 * epsilon, 1e-4)
        elif _has_fast_math(ops) or _roundings(ops) != _roundings(self._ops(self.after, calls)):
            tolerance = max(4 * epsilon, _F64_NOISE)
        else:
            tolerance = _F64_NOISE
        return outputs is not None and not mismatch(*outputs, tolerance)

    def refutes(self, calls: Sequence[Call]) -> bool:
        """Whether, on small integers, whole results differ: no rounding can explain that."""
        widens, epsilon = self._precision(calls)
        outputs = self._outputs(calls, widens)
        if outputs is None:
            return False
        limit = 2.0**50 if widens else 0.5 / epsilon
        pairs = [
            (old, new) for old, new in zip(*outputs, strict=False) if _is_whole(old, new, limit)
        ]
        return any(mismatch([old], [new], _F64_NOISE) for old, new in pairs)

    def _ops(self, program: Program, calls: Sequence[Call]) -> list[Operation]:
        return [op for name in {call.function for call in calls} for op in program.reached(name)]

    def _precision(self, calls: Sequence[Call]) -> tuple[bool, float]:
        """Whether the calls can be run in f64, and the last place of their narrowest float."""
        ops = [op for program in self.programs for op in self._ops(program, calls)]
        elements = {element_type(type_) for op in ops for type_ in op.result_types}
        bits = [each.format.fraction_bits for each in elements if isinstance(each, FloatType)]
        widens = not any(op.name.endswith(_NEEDS_TRUE_WIDTHS) for op in ops)
        return widens, 2.0 ** -max(min(bits, default=23), _FEWEST_BITS)

    @cached_property
    def _wide_programs(self) -> list[Program]:
        return [Program(_widened(program.module)) for program in self.programs]

    def _outputs(
        self, calls: Sequence[Call], widened: bool
    ) -> tuple[list[Tensor], list[Tensor]] | None:
        if widened:
            calls = [call._replace(inputs=[*map(_in_f64, call.inputs)]) for call in calls]
        results = []
        for program in self._wide_programs if widened else self.programs:
            runner = (_WideRunner if widened else Runner)(program, self.seed, self.effort)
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
            extension = ExtFOp([], [_wide_type(narrow.type)])
            narrow.replace_uses(extension.results[0])
            extension.set_operands([narrow])
            op.block.insert(extension, op.next)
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
        self._machine = _WideMachine(budget, ordered=True, vectorize=True, provider=provider)
