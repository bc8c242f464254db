"""What the steps on structured ops share: checking their targets, and reading their sizes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from dimopt.dialects.transform.base import is_param
from dimopt.ir import INDEX, IntegerAttr, Operation, OpFoldResult, Value, constant_int
from dimopt.ir.affine import fits_i64
from dimopt.ir.dominance import Dominance
from dimopt.ir.structure import structure_of
from dimopt.transform_interpreter.interfaces import silenceable
from dimopt.transform_interpreter.state import TransformState
from dimopt.transforms.tiling.nest import ExtentRanges, Nest
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import StructuredNest, is_tileable, nest_of

OpT = TypeVar("OpT", bound=Operation)

WRONG_KIND = "transform applied to the wrong op kind"


def targets_of_kind(step: Operation, state: TransformState, kind: type[OpT]) -> list[OpT]:
    """The ops of the step's first operand, each of which must be a `kind`."""
    targets = state.ops(step.operands[0])
    for target in targets:
        if not isinstance(target, kind):
            raise silenceable(step, WRONG_KIND, (target, "when applied to this op"))
    return [target for target in targets if isinstance(target, kind)]


class Target:
    """An op to tile, with what the facts said of its extents before the step changed anything."""

    def __init__(self, op: Operation, ranges: ExtentRanges) -> None:
        self.op = op
        self.ranges = ranges

    def nest(self, slicer: Slicer | None = None) -> Nest:
        """A fresh view of the op, whose operands an earlier target's tiling may have replaced."""
        return nest_of(self.op, slicer or Slicer(self.op, slices_whole=True), self.ranges)

    def structured_nest(self) -> StructuredNest:
        structure = structure_of(self.op)
        assert structure
        return StructuredNest(structure, Slicer(self.op, slices_whole=True), self.ranges)


def tileable_targets(step: Operation, state: TransformState, refusal: str) -> list[Target]:
    targets = state.ops(step.operands[0])
    for op in targets:
        refuse_if(None if is_tileable(op) else refusal, step, op)
    return [Target(op, state.extents.of(op)) for op in targets]


def refuse_if(reason: str | None, step: Operation, target: Operation, failure: str = "") -> None:
    """`failure` is upstream's message, which goes ahead of the reason."""
    if reason:
        message = f"{failure}: {reason}" if failure else reason
        raise silenceable(step, message, (target, "target op"))


def sizes_in(
    handle: Value, step: Operation, state: TransformState, refusal: str, role: str
) -> list[OpFoldResult]:
    """The numbers of a param, or the results of a handle's ops."""
    sizes: list[OpFoldResult] = []
    for item in state.payload(handle):
        if isinstance(item, Operation):
            if item.result_types != (INDEX,):
                raise silenceable(step, refusal, (item, role))
            sizes.append(item.results[0])
        elif isinstance(item, IntegerAttr) and fits_i64(item.value):
            sizes.append(item.value)
        else:
            raise silenceable(step, f"expected a size to be a 64-bit integer, but got {item}")
    return sizes


def tile_sizes_in(handle: Value, step: Operation, state: TransformState) -> list[OpFoldResult]:
    refusal = "expected sizes to be produced by ops with a single index-type result"
    return sizes_in(handle, step, state, refusal, "size producer op")


def sizes_by_target(
    step: Operation, state: TransformState, written: Sequence[OpFoldResult], count: int
) -> list[list[OpFoldResult]]:
    """A list of sizes for each of `count` targets. A handle in `written` has one for each."""
    columns = []
    for entry in written:
        column = [entry] * count if isinstance(entry, int) else tile_sizes_in(entry, step, state)
        if isinstance(entry, Value) and len(column) != count:
            noun, kind = "dynamic size-producing operations", "handle"
            if is_param(entry.type):
                noun, kind = "parameter values", "parameter"
            message = f"expected as many {noun} ({len(column)}) as target ops ({count})"
            raise silenceable(step, message, (entry, f"for this {kind}"))
        columns.append(column)
    return [[column[number] for column in columns] for number in range(count)]


def single_sizes(
    step: Operation, state: TransformState, written: Sequence[OpFoldResult]
) -> list[OpFoldResult]:
    """One list of sizes for all targets. A handle in `written` must have exactly one."""
    sizes: list[OpFoldResult] = []
    for entry in written:
        found = [entry] if isinstance(entry, int) else tile_sizes_in(entry, step, state)
        if isinstance(entry, Value) and len(found) != 1:
            if is_param(entry.type):
                raise silenceable(step, "requires exactly one parameter associated")
            note = (entry, f"mapped to {len(found)} payload ops")
            raise silenceable(step, "handle must be mapped to exactly one payload op", note)
        sizes += found
    return sizes


def single_numbers(
    step: Operation, state: TransformState, written: Sequence[OpFoldResult]
) -> list[int]:
    """Like `single_sizes`, for entries that must be known before the program runs."""
    numbers = [*map(constant_int, single_sizes(step, state, written))]
    if None in numbers:
        raise silenceable(step, "expected each entry of the list to be a constant")
    return [number for number in numbers if number is not None]


def check_available(step: Operation, sizes: Sequence[OpFoldResult], target: Operation) -> None:
    dominance = Dominance()
    for size in sizes:
        if isinstance(size, int) or constant_int(size) is not None:
            continue
        if not dominance.is_available(size, target):
            message = "a size does not dominate the op that it is meant for"
            raise silenceable(step, message, (size, "size defined here"), (target, "target op"))
