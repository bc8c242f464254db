"""How the tensor ops pass blocked tensors on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from dimopt.dialects.tensor import ops
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.slices import SliceOp, slice_fields
from dimopt.interfaces.blocking import (
    AlignedAxes,
    BlockingModel,
    ChosenFactors,
    DimGroup,
    Factors,
    Views,
    blocked_axes,
)
from dimopt.ir import BLOCKING, INDEX, OpFoldResult, Value, constant_int, split_mixed
from dimopt.rewrite import Rewriter

BLOCKING.model(ops.CastOp, ops.BitcastOp)(AlignedAxes)


@BLOCKING.model(ops.ConcatOp)
class ConcatBlocking(AlignedAxes):
    def update_fields(self, b: Rewriter, views: Views, factors: Factors) -> None:
        b.update(self.op, dim=blocked_axes(factors)[self.op.dim][0])


@BLOCKING.model(ops.PadOp)
class PadBlocking(AlignedAxes):
    op: ops.PadOp

    def dim_groups(self) -> Iterator[DimGroup]:
        if not any(index.users for index in self.op.region.entry.arguments):
            yield from super().dim_groups()

    def offsets(self, axis: int) -> Sequence[OpFoldResult]:
        return self.op.mixed_low[axis], self.op.mixed_high[axis]

    def update_fields(self, b: Rewriter, views: Views, factors: Factors) -> None:
        op = self.op
        static_low, low = split_mixed(views.split(b, op.mixed_low, factors, inner=0))
        static_high, high = split_mixed(views.split(b, op.mixed_high, factors, inner=0))
        b.update(op, low=low, high=high, static_low=static_low, static_high=static_high)
        while len(op.region.entry.arguments) < len(static_low):
            op.region.entry.add_argument(INDEX)


def sliceable_axes(op: SliceOp) -> Iterator[tuple[int, int, Sequence[OpFoldResult]]]:
    """Each dynamic axis of the slice with stride 1: its axis in the whole, its own, its bounds."""
    for own in op.slice_type.dynamic_axes:
        axis = op.kept_axes[own]
        if constant_int(op.mixed_strides[axis]) == 1:
            yield axis, own, (op.mixed_offsets[axis], op.mixed_sizes[axis])


def slice_factors(op: SliceOp, factors: ChosenFactors) -> tuple[Factors, Factors]:
    """The factors of the whole and of the slice, for groups keyed by the whole's axes."""
    return factors.of(range(len(op.static_sizes))), factors.of(op.kept_axes)


def blocked_slice_fields(b: Rewriter, views: Views, op: SliceOp, whole: Factors) -> dict[str, Any]:
    """[o] [n] [1] -> [o / f, 0] [n / f, f] [1, 1]"""
    pairs = zip(op.mixed_strides, whole, strict=True)
    strides = [n for stride, factor in pairs for n in ([1, 1] if factor > 1 else [stride])]
    offsets = views.split(b, op.mixed_offsets, whole, inner=0)
    return slice_fields(offsets, views.split(b, op.mixed_sizes, whole), strides)


@BLOCKING.model(ops.ExtractSliceOp)
class ExtractSliceBlocking(BlockingModel):
    op: ops.ExtractSliceOp

    def dim_groups(self) -> Iterator[DimGroup]:
        op = self.op
        for axis, own, bounds in sliceable_axes(op):
            yield from self.passed_on(axis, [(op.source, axis), (op.result, own)], *bounds)

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, (whole, part) = self.op, slice_factors(self.op, factors)
        if views.has_blocked_operand(op, {0: whole}):
            views.block_operands(b, op, {0: whole})
            b.update(op, **blocked_slice_fields(b, views, op, whole))
            views.retype(b, op.result, part)


@BLOCKING.model(ops.InsertSliceOp)
class InsertSliceBlocking(BlockingModel):
    op: ops.InsertSliceLike

    def dim_groups(self) -> Iterator[DimGroup]:
        op = self.op
        for axis, own, bounds in sliceable_axes(op):
            axes = [(op.dest, axis), (op.results[0], axis), (op.source, own)]
            yield from self.passed_on(axis, axes, *bounds)

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op, (whole, part) = self.op, slice_factors(self.op, factors)
        if views.has_blocked_operand(op, wanted := {0: part, 1: whole}):
            views.block_operands(b, op, wanted)
            b.update(op, **blocked_slice_fields(b, views, op, whole))
            for result in op.results:
                views.retype(b, result, whole)


@BLOCKING.model(ops.ExpandShapeOp, ops.CollapseShapeOp)
class ReshapeBlocking(BlockingModel):
    """Blocks an axis that only gains or loses unit axes: `[1, ?, 1]` becomes `[1, ?], [N, 1]`."""

    op: ops.ExpandShapeOp | ops.CollapseShapeOp

    def _collapsed_and_expanded(self) -> tuple[Value, Value]:
        op = self.op
        return (op.src, op.result) if isinstance(op, ops.ExpandShapeOp) else (op.result, op.src)

    def dim_groups(self) -> Iterator[DimGroup]:
        collapsed, expanded = self._collapsed_and_expanded()
        for axis, group in enumerate(self.op.reassociation):
            wide = [each for each in group if shape_of(expanded.type)[each] != 1]
            if len(wide) == 1:
                yield from self.passed_on(wide[0], [(collapsed, axis), (expanded, wide[0])])

    def rebuild(self, b: Rewriter, views: Views, factors: ChosenFactors) -> None:
        op = self.op
        fine = factors.of(range(len(shape_of(self._collapsed_and_expanded()[1].type))))
        coarse = tuple(max(fine[axis] for axis in group) for group in op.reassociation)
        before, after = (coarse, fine) if isinstance(op, ops.ExpandShapeOp) else (fine, coarse)
        if not views.has_blocked_operand(op, {0: before}):
            return
        views.block_operands(b, op, {0: before})
        places = blocked_axes(fine)
        reassociation: list[list[int]] = []
        for group in op.reassociation:
            reassociation.append([])
            for axis in group:
                reassociation[-1].append(places[axis][0])
                if fine[axis] > 1:
                    reassociation.append([places[axis][1]])
        fields: dict[str, Any] = {"reassociation": reassociation}
        if isinstance(op, ops.ExpandShapeOp):
            sizes = views.split(b, op.mixed_output_shape, fine)
            fields["static_output_shape"], fields["output_shape"] = split_mixed(sizes)
        b.update(op, **fields)
        views.retype(b, op.result, after)
