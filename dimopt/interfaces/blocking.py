"""What blocking asks of an op: which of its axes go together, and how to rebuild it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from dimopt.ir import (
    Axis,
    IteratorType,
    MemRefType,
    Operation,
    OpFoldResult,
    ShapedType,
    TensorType,
    Value,
)
from dimopt.ir.layouts import strided_layout
from dimopt.rewrite import Builder, Rewriter

Factors = tuple[int, ...]
"""One factor for each axis of a tensor. A factor of 1 leaves its axis whole."""

ShapedT = TypeVar("ShapedT", bound=ShapedType)


class Requirement(NamedTuple):
    """When `op` runs, this number, or this axis of a value, must be a multiple of the factor."""

    op: Operation
    subject: OpFoldResult
    axis: int | None = None


class DimGroup(NamedTuple):
    """Axes that `op` can block only all at once, and by one factor."""

    op: Operation
    key: object
    """What the op's model calls the group, such as the number of a loop or of an axis."""
    axes: Sequence[Axis]
    requirements: Sequence[Requirement]
    loop: IteratorType | None = None
    """Set if the op computes along these axes. Other ops only pass tensors on."""
    reason: str = ""
    """Why the op cannot block the group, if it cannot."""


class ChosenFactors(dict[object, int]):
    """The factors above 1 that were chosen for an op, by the keys of its groups."""

    def of(self, keys: Iterable[object]) -> Factors:
        return tuple([self.get(key, 1) for key in keys])


class Views(ABC):
    """Keeps the flat and the blocked form of each tensor, and builds either from the other once."""

    @abstractmethod
    def blocked(self, b: Builder, value: Value, factors: Factors) -> Value:
        """`value` with its axes blocked."""

    @abstractmethod
    def flat(self, b: Builder, value: Value, factors: Factors) -> Value:
        """The flat form of a value that was just built in blocked form."""

    @abstractmethod
    def factors_of(self, value: Value) -> Factors | None:
        """The factors of the blocked value that `value` is the flat form of, if there is one."""

    @abstractmethod
    def size(self, b: Builder, value: Value, axis: int) -> OpFoldResult:
        """The size of an axis of a flat value."""

    @abstractmethod
    def quotient(self, b: Builder, size: OpFoldResult, factor: int) -> OpFoldResult:
        """`size / factor`, which must be exact."""

    @abstractmethod
    def flat_index(self, b: Builder, outer: Value, inner: Value, factor: int) -> Value:
        """`outer * factor + inner`."""

    def split(
        self,
        b: Builder,
        numbers: Sequence[OpFoldResult],
        factors: Factors,
        inner: int | None = None,
    ) -> list[OpFoldResult]:
        """Each number counted in blocks and followed by `inner`, by default the block's size."""
        entries: list[OpFoldResult] = []
        for number, factor in zip(numbers, factors, strict=True):
            if factor == 1:
                entries.append(number)
            else:
                entries += [self.quotient(b, number, factor), factor if inner is None else inner]
        return entries

    def dynamic_sizes(
        self, b: Builder, type_: ShapedType, sizes: Sequence[Value], factors: Factors
    ) -> list[Value]:
        """The dynamic sizes of the blocked type, from those of the flat `type_`."""
        return [
            b.index(self.quotient(b, size, factors[axis])) if factors[axis] > 1 else size
            for axis, size in zip(type_.dynamic_axes, sizes, strict=True)
        ]

    def block_operands(self, b: Rewriter, op: Operation, wanted: Mapping[int, Factors]) -> None:
        """Gives `op` the blocked forms of the operands with these numbers."""
        numbered = enumerate(op.operands)
        b.set_operands(
            op, [self.blocked(b, v, wanted[n]) if n in wanted else v for n, v in numbered]
        )

    def has_blocked_operand(self, op: Operation, wanted: Mapping[int, Factors]) -> bool:
        """If it has none, blocking an op that only passes tensors on would just move a reshape."""
        return any(self.factors_of(op.operands[n]) == factors for n, factors in wanted.items())

    def retype(self, b: Rewriter, value: Value, factors: Factors) -> None:
        """Blocks a result or a block argument in place. Its present users get the flat form."""
        if max(factors, default=1) > 1:
            assert isinstance(value.type, TensorType)
            b.set_type(value, blocked_type(value.type, factors))
            flat = self.flat(Rewriter.after_definition(value, b.listener), value, factors)
            b.replace_uses(value, flat, lambda user: user is not flat.op)


class BlockingModel:
    """The base of the models of `BLOCKING`. One is made for each op that has a dynamic axis."""

    def __init__(self, op: Any) -> None:
        self.op = op

    def dim_groups(self) -> Iterable[DimGroup]:
        """The groups of its dynamic axes. An axis that is in none stays whole at this op."""
        raise NotImplementedError

    def partners(self) -> Sequence[Operation]:
        """The ops that must be given the same factors as this one, under the same keys."""
        return ()

    def enter(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        """Called before the ops in its regions are rebuilt."""

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        """Rewrites the op over blocked operands. `b` inserts ahead of it."""
        raise NotImplementedError

    def passed_on(
        self, key: object, axes: Sequence[Axis], *numbers: OpFoldResult
    ) -> Iterator[DimGroup]:
        """The group of axes that the op only passes on, if their types can be blocked.

        The operands' axes and `numbers`, such as offsets, must be multiples of the factor.
        """
        if not reason_in_types(axes):
            op = self.op
            required = [Requirement(op, value, axis) for value, axis in axes if value.op is not op]
            yield DimGroup(op, key, axes, required + [Requirement(op, n) for n in numbers])


class AlignedAxes(BlockingModel):
    """The model of an op that keeps each axis in its place, and treats all positions alike.

    Each group is one axis of all its shaped operands and results, and its key is that axis.
    """

    computes = False
    """Whether it is worth blocking for its own sake. An op that only passes tensors on is not."""

    accesses_memory = False
    """Whether it reads or writes a buffer, where a run of blocked ops may begin or end."""

    def shaped_values(self) -> list[Value[ShapedType]]:
        return [v for v in (*self.op.operands, *self.op.results) if isinstance(v.type, ShapedType)]

    def dim_groups(self) -> Iterator[DimGroup]:
        op, values = self.op, self.shaped_values()
        for axis in values[-1].type.dynamic_axes if len(values) > 1 else ():
            axes: list[Axis] = [(value, axis) for value in values]
            if self.computes:
                required = [Requirement(op, value, axis) for value in values if value.op is not op]
                yield DimGroup(
                    op, axis, axes, required, IteratorType.PARALLEL, reason_in_types(axes)
                )
            else:
                yield from self.passed_on(axis, axes, *self.offsets(axis))

    def offsets(self, axis: int) -> Sequence[OpFoldResult]:
        """The numbers, besides the sizes, that must be multiples of an axis's factor."""
        return ()

    def update_fields(self, b: Rewriter, views: Views, factors: Factors) -> None:
        """Renumbers or recounts whatever else in the op speaks of axes or sizes."""

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, by_axis = self.op, factors.of(range(self.shaped_values()[0].type.rank))
        wanted = {n: by_axis for n, v in enumerate(op.operands) if isinstance(v.type, ShapedType)}
        if self.computes or self.accesses_memory or views.has_blocked_operand(op, wanted):
            views.block_operands(b, op, wanted)
            self.update_fields(b, views, by_axis)
            for result in op.results:
                views.retype(b, result, by_axis)


def blocked_axes(factors: Factors) -> list[list[int]]:
    """For each flat axis, its one or two axes in the blocked form."""
    groups: list[list[int]] = []
    for factor in factors:
        start = groups[-1][-1] + 1 if groups else 0
        groups.append([start, start + 1] if factor > 1 else [start])
    return groups


def blocked_type(type_: ShapedT, factors: Factors) -> ShapedT:
    pairs = zip(type_.shape, factors, strict=True)
    return type_.with_shape(n for size, f in pairs for n in ((size, f) if f > 1 else (size,)))


def reason_in_types(axes: Iterable[Axis]) -> str:
    """Why the types of these values do not let these axes be blocked, or else nothing."""
    return next(filter(None, (reason_in_type(value.type, axis) for value, axis in axes)), "")


def reason_in_type(type_: object, axis: int) -> str:
    if not isinstance(type_, TensorType | MemRefType):
        return f"'{type_}' is not a ranked tensor or memref"
    if type_.shape[axis] is not None:
        return f"'{type_}' gives it a static size"
    if isinstance(type_, TensorType) and type_.encoding:
        return "a tensor's encoding may describe its present axes"
    if isinstance(type_, MemRefType) and not strided_layout(type_):
        return "a memref's layout is not strided"
    return ""
