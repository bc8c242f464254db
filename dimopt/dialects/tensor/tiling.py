"""How `tensor.pad` is tiled, and how a slice is taken through casts, slices and reshapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.dialects.affine.ops import AffineLinearizeIndexOp
from dimopt.dialects.tensor import build, ops
from dimopt.dialects.tensor.size_builder import ANY_SIZE, ONE, ZERO
from dimopt.dialects.tensor.tileable import Span, TilingModel
from dimopt.ir import (
    INDEX,
    TILING,
    AffineExpr,
    Block,
    Operation,
    Region,
    TensorType,
    Value,
    constant_int,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.affine import Const
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder, Rewriter

Tiled = tuple[Operation | None, Value]


class _Border(NamedTuple):
    """What a tile of a pad holds along one axis: padding, a part of the source, and padding."""

    low: AffineExpr
    inside: Span
    high: AffineExpr


@TILING.model(ops.PadOp)
class PadTiling(TilingModel):
    """A tile pads the part of the source that it overlaps, or is all padding if there is none."""

    op: ops.PadOp

    def extents(self) -> list[AffineExpr]:
        op, of = self.op, self.sizes.of
        axes = zip(op.mixed_low, self.sizes.shape_of(op.source), op.mixed_high, strict=True)
        sums = [of(low) + size + of(high) for low, size, high in axes]
        pairs = zip(sums, op.result.type.shape, strict=True)
        return [total if size is None else Const(size) for total, size in pairs]

    def tile(self, builder: Builder, spans: Sequence[Span], destination: Value | None) -> Tiled:
        borders = [self._border(builder, axis, span) for axis, span in enumerate(spans)]
        sizes = [self.sizes.mixed(builder, span.size) for span in spans]
        type_ = self.op.result.type.with_shape(shape_of_mixed(sizes))
        lengths = [each.inside.size for each in borders if not each.inside.is_whole]
        doubtful = [length for length in lengths if not self.sizes.is_at_most(ONE, length)]
        if not doubtful:
            return self._pad(builder, spans, borders, type_)
        # Back ends cannot be relied on to pad a slice with no elements.
        is_outside = self._is_any_zero(builder, doubtful)
        outside, inside = builder.at(Block()), builder.at(Block())
        regions = [Region(outside.block), Region(inside.block)]
        choice = builder.insert(op_class("scf.if")([is_outside], [type_], None, regions))
        generate = ops.GenerateOp.create(
            dynamic_extents=split_mixed(sizes)[1], result=type_, body=self.op.region.clone()
        )
        self._shift_indices(outside.insert(generate), spans)
        outside.insert(op_class("scf.yield")(generate.results))
        pad, padded = self._pad(inside, spans, borders, type_)
        inside.insert(op_class("scf.yield")([padded]))
        return pad, choice.results[0]

    def _border(self, builder: Builder, axis: int, span: Span) -> _Border:
        sizes, op = self.sizes, self.op
        low, length = sizes.of(op.mixed_low[axis]), sizes.of_axis(op.source, axis)
        if span.is_whole:
            return _Border(low, Span.whole(length), sizes.of(op.mixed_high[axis]))
        before = sizes.clamp(builder, low - span.offset, span.size)
        start = sizes.clamp(builder, span.offset - low, length)
        size = sizes.named(builder, sizes.clamp(builder, span.end - low, length) - start, ANY_SIZE)
        return _Border(before, Span(start, size), span.size - before - size)

    def _is_any_zero(self, builder: Builder, lengths: Sequence[AffineExpr]) -> Value:
        least = lengths[0]
        for length in lengths[1:]:
            least = self.sizes.minimum(builder, least, length)
        lhs, rhs = self.sizes.value(builder, least), builder.constant(0)
        comparison = op_class("arith.cmpi").create(predicate="eq", lhs=lhs, rhs=rhs)
        return builder.insert(comparison).results[0]

    def _pad(
        self, builder: Builder, spans: Sequence[Span], borders: list[_Border], type_: TensorType
    ) -> Tiled:
        source = self.source.slice(builder, self.op.source, [each.inside for each in borders])
        low = [self.sizes.mixed(builder, each.low) for each in borders]
        high = [self.sizes.mixed(builder, each.high) for each in borders]
        region = self.op.region.clone()
        pad = build.pad(builder, source, low, high, region, type_.shape, self.op.nofold)
        self._shift_indices(pad, spans)
        return pad, build.cast(builder, pad.result, type_)

    def _shift_indices(self, tile: Operation, spans: Sequence[Span]) -> None:
        """Makes the region of a tile see the coordinates of the whole result."""
        body = tile.regions[0].entry
        rewriter = Rewriter(body, body.first, tile.location)
        for index, span in zip(body.arguments, spans, strict=True):
            if users := set(index.users):
                shifted = self.sizes.variable(index, ANY_SIZE) + span.offset
                rewriter.replace_uses(
                    index, self.sizes.value(rewriter, shifted), users.__contains__
                )


class ViewTiling(TilingModel):
    is_view = True

    def whole(self, axis: int) -> Span:
        """All of an axis of the operand."""
        return Span.whole(self.sizes.of_axis(self.op.operands[0], axis))


@TILING.model(ops.CastOp)
class CastTiling(ViewTiling):
    def can_tile(self, spans: Sequence[Span]) -> bool:
        return isinstance(self.op.source.type, TensorType)

    def tile(self, builder: Builder, spans: Sequence[Span], destination: Value | None) -> Tiled:
        return None, self.source.slice(builder, self.op.source, spans)


@TILING.model(ops.ExtractSliceOp)
class SliceTiling(ViewTiling):
    """A slice of a slice is one slice, at the sum of the offsets."""

    op: ops.ExtractSliceOp

    def can_tile(self, spans: Sequence[Span]) -> bool:
        is_dense = all(constant_int(stride) == 1 for stride in self.op.mixed_strides)
        return is_dense and len(spans) == self.op.source.type.rank

    def tile(self, builder: Builder, spans: Sequence[Span], destination: Value | None) -> Tiled:
        op, of = self.op, self.sizes.of
        outer = []
        for axis, span in enumerate(spans):
            offset, size = of(op.mixed_offsets[axis]), of(op.mixed_sizes[axis])
            is_whole = span.is_whole and offset is ZERO and size is self.whole(axis).size
            outer.append(Span(offset + span.offset, span.size, is_whole))
        return None, self.source.slice(builder, op.source, outer)


@TILING.model(ops.ExpandShapeOp)
class ExpandTiling(ViewTiling):
    """A slice whose elements are consecutive within each group is the expansion of a slice."""

    op: ops.ExpandShapeOp

    def can_tile(self, spans: Sequence[Span]) -> bool:
        extents = self.extents()
        for group in self.op.reassociation:
            wide = [axis for axis in group if spans[axis].size is not ONE]
            for axis in range(wide[0] + 1, group[-1] + 1) if wide else ():
                if not (spans[axis].is_whole or spans[axis].size is extents[axis]):
                    return False
        return bool(self.op.reassociation)

    def tile(self, builder: Builder, spans: Sequence[Span], destination: Value | None) -> Tiled:
        groups = self.op.reassociation
        joined = [self._joined(builder, spans, *each) for each in enumerate(groups)]
        source = self.source.slice(builder, self.op.src, joined)
        sizes = [self.sizes.mixed(builder, span.size) for span in spans]
        return None, build.expand_shape(builder, source, groups, sizes)

    def _joined(
        self, builder: Builder, spans: Sequence[Span], axis: int, group: Sequence[int]
    ) -> Span:
        if all(spans[each].is_whole for each in group):
            return self.whole(axis)
        if len(group) == 1:
            return spans[group[0]]
        static, dynamic = split_mixed([self.op.mixed_output_shape[each] for each in group])
        offset = AffineLinearizeIndexOp.create(
            multi_index=[self.sizes.value(builder, spans[each].offset) for each in group],
            static_basis=static,
            dynamic_basis=dynamic,
            disjoint=all(self.sizes.is_at_most(ONE, spans[each].size) for each in group),
            linear_index=INDEX,
        )
        size: AffineExpr = ONE
        for each in group:
            size *= spans[each].size
        return Span(self.sizes.variable(builder.insert(offset).linear_index, ANY_SIZE), size)


@TILING.model(ops.CollapseShapeOp)
class CollapseTiling(ViewTiling):
    """A slice that is a box in each group of axes is the collapse of a slice."""

    op: ops.CollapseShapeOp

    def can_tile(self, spans: Sequence[Span]) -> bool:
        return bool(spans) and all(map(self._box, self.op.reassociation, spans))

    def tile(self, builder: Builder, spans: Sequence[Span], destination: Value | None) -> Tiled:
        groups = self.op.reassociation
        boxes = [each for box in map(self._box, groups, spans) for each in box or ()]
        source = self.source.slice(builder, self.op.src, boxes)
        return None, build.collapse_shape(builder, source, groups)

    def _box(self, group: Sequence[int], span: Span) -> list[Span] | None:
        """The span of each axis of the group, found from the innermost outwards."""
        if span.is_whole:
            return [*map(self.whole, group)]
        divides, shape = self.sizes.divides, self.op.src.type.shape
        offset, size, _ = span
        box: list[Span] = []
        for axis in reversed(group):
            extent = self.whole(axis).size
            if all(shape[outer] == 1 for outer in range(group[0], axis)):
                return [*map(self.whole, range(group[0], axis)), Span(offset, size), *box]
            if not isinstance(extent, Const) or extent is ZERO:
                break
            if divides(extent, offset) and divides(extent, size):
                box.insert(0, self.whole(axis))
                offset, size = offset // extent, size // extent
            elif isinstance(size, Const) and divides(size, extent) and divides(size, offset):
                box.insert(0, Span(offset % extent, size))
                offset, size = offset // extent, ONE
            else:
                break
        return None
