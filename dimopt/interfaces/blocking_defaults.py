"""The blocking models that follow from other interfaces: loop nests, and region branches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from dimopt.interfaces.blocking import (
    BlockingModel,
    ChosenFactors,
    DimGroup,
    Factors,
    Requirement,
    Views,
    blocked_axes,
    reason_in_types,
)
from dimopt.ir import (
    BLOCKING,
    AffineMap,
    Axis,
    CarriedValue,
    IteratorType,
    Operation,
    RegionBranch,
    ShapedType,
    TensorType,
    Value,
)
from dimopt.ir.affine import AffineExpr, Dim
from dimopt.ir.structure import Structure, structure_of
from dimopt.rewrite import Rewriter


def blocking_model(op: Operation) -> BlockingModel | None:
    """The op's own model, or the one that its other interfaces give. None marks a boundary."""
    if own := BLOCKING.of(op):
        model: BlockingModel = own(op)
        return model
    if structure := structure_of(op):
        return LoopNestBlocking(op, structure)
    return RegionBranchBlocking(op) if isinstance(op, RegionBranch) else None


class LoopNestBlocking(BlockingModel):
    """Each loop is a group, and becomes two loops. With the rows a multiple of 16,

        %r = linalg.matmul ins(%a, %w) outs(%c : tensor<?x4xf32>)

    becomes

        %b = linalg.generic ins(%a_blocked, %w) outs(%c_blocked : tensor<?x16x4xf32>)
        %r = tensor.collapse_shape %b [[0, 1], [2]]
    """

    def __init__(self, op: Operation, structure: Structure) -> None:
        super().__init__(op)
        self.structure = structure

    def can_expand(self, loop: int) -> bool:
        return self.structure.can_expand(loop)

    def expand(
        self,
        b: Rewriter,
        views: Views,
        factors: Factors,
        operands: Sequence[Value],
        loops: Sequence[IteratorType],
    ) -> Operation:
        """Inserts the op that computes the same over the blocked `operands` and `loops`."""
        maps = [_blocked_map(map_, factors) for map_ in self.structure.maps]
        return b.insert(self.structure.expanded(operands, maps, loops))

    def dim_groups(self) -> Iterator[DimGroup]:
        op, structure = self.op, self.structure
        written = [*zip(op.results, structure.result_maps, strict=True)]
        for loop, axes in enumerate(structure.axes_by_loop()):
            if not any(_is_dynamic(*each) for each in axes):
                continue
            kind, reason = structure.loops[loop], reason_in_types(axes)
            if not self.can_expand(loop):
                reason = (
                    "it can work along only one axis"
                    if kind is IteratorType.INDIVISIBLE
                    else "it does not use that loop as a plain index of every operand"
                )
            required = [Requirement(op, value, axis) for value, axis in axes]
            results = [
                (r, a) for r, m in written for a, dim in enumerate(m.bare_dims) if dim == loop
            ]
            yield DimGroup(op, loop, axes + results, required, kind, reason)

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, structure = self.op, self.structure
        by_loop = factors.of(range(len(structure.loops)))
        groups = blocked_axes(by_loop)
        loops = [loop for loop, group in zip(structure.loops, groups, strict=True) for _ in group]
        operands = [
            views.blocked(b, operand, factors.of(map_.bare_dims))
            for operand, map_ in zip(op.operands, structure.maps, strict=True)
        ]
        twin = self.expand(b, views, by_loop, operands, loops)
        if structure.index_reads() and (finer := structure_of(twin)):
            for read, loop in finer.index_reads():
                _rebuild_index(read, views, groups[loop], by_loop[loop])
        results = zip(twin.results, structure.result_maps, strict=True)
        b.replace(op, [views.flat(b, new, factors.of(map_.bare_dims)) for new, map_ in results])


def _is_dynamic(value: Value, axis: int) -> bool:
    return isinstance(value.type, ShapedType) and value.type.shape[axis] is None


@lru_cache(maxsize=1024)
def _blocked_map(map_: AffineMap, factors: Factors) -> AffineMap:
    groups = blocked_axes(factors)
    renumbered = [Dim(group[0]) for group in groups]
    results: list[AffineExpr] = []
    for expr, dim in zip(map_.results, map_.bare_dims, strict=True):
        results += [expr.substitute(renumbered, ())] if dim is None else map(Dim, groups[dim])
    return AffineMap(sum(map(len, groups)), map_.symbol_count, results)


def _rebuild_index(read: Operation, views: Views, loops: Sequence[int], factor: int) -> None:
    """i -> outer * factor + inner"""
    b = Rewriter.before(read)
    parts = [b.clone(read) for _ in loops]
    for part, loop in zip(parts, loops, strict=True):
        b.update(part, dim=loop)
    outer, inner = parts[0].results[0], parts[-1].results[0]
    b.replace(read, [views.flat_index(b, outer, inner, factor) if factor > 1 else outer])


class RegionBranchBlocking(BlockingModel):
    """Each axis of a carried tensor is a group, whose key is the value's number and the axis."""

    op: RegionBranch

    def other_uses(
        self, carried: CarriedValue, axis: int
    ) -> tuple[list[Axis], list[Requirement]] | None:
        """What else must be blocked with that axis of a carried value. None rules it out."""
        return [], []

    def dim_groups(self) -> Iterator[DimGroup]:
        for number, carried in enumerate(self.op.carried_values()):
            type_ = carried.targets[0].type
            fed = [(user, user.operands[index]) for user, index in carried.sources]
            for axis in type_.dynamic_axes if isinstance(type_, TensorType) else ():
                if (others := self.other_uses(carried, axis)) is None:
                    continue
                axes = [(value, axis) for value in (*(v for _, v in fed), *carried.targets)]
                required = [Requirement(user, value, axis) for user, value in fed]
                if not reason_in_types(axes + others[0]):
                    yield DimGroup(self.op, (number, axis), axes + others[0], required + others[1])

    def carried_tensors(self, factors: ChosenFactors) -> list[tuple[CarriedValue, Factors]]:
        """Each carried tensor and its factors. Call it before `enter` changes their types."""
        return [
            (carried, factors.of((number, axis) for axis in range(type_.rank)))
            for number, carried in enumerate(self.op.carried_values())
            if isinstance(type_ := carried.targets[0].type, TensorType)
        ]

    def enter(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        self._carried = self.carried_tensors(factors)
        for carried, by_axis in self._carried:
            for target in carried.targets:
                views.retype(b, target, by_axis)
        self._feed(b, views, from_outside=True)

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        self._feed(b, views, from_outside=False)

    def _feed(self, b: Rewriter, views: Views, from_outside: bool) -> None:
        for carried, by_axis in self._carried:
            for user, index in carried.sources:
                if (user is self.op) == from_outside:
                    views.block_operands(Rewriter.before(user, b.listener), user, {index: by_axis})
