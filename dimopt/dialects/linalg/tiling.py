"""How `linalg.pack` and `linalg.unpack` compute a slice of their result."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.relayout import PackOp, RelayoutOp, UnPackOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import ONE, ZERO
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.tileable import Span, TilingModel
from dimopt.ir import TILING, AffineExpr, Operation, OpFoldResult, TensorType, Value
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder


class RelayoutTiling(TilingModel):
    op: RelayoutOp

    def loop_count(self) -> int:
        return self.op.plain.type.rank

    def destination(self, builder: Builder) -> Value:
        return self.op.dest

    def inner_tiles(self) -> dict[int, AffineExpr]:
        """The size of the tile on each plain axis that has one."""
        return dict(zip(self.op.inner_dims_pos, map(self.sizes.of, self.op.tiles), strict=True))

    def copy(self, builder: Builder, source: Value, dest: Value) -> Operation:
        """The op on other operands. The axes inside a tile must keep their types."""
        op, rank = self.op, self.loop_count()
        operands = [source, dest, *op.operands[2:]]
        packed = op.operands.index(op.packed)
        type_ = operands[packed].type
        assert isinstance(type_, TensorType)
        shape = (*type_.shape[:rank], *shape_of(op.packed.type)[rank:])
        operands[packed] = tensor.cast(builder, operands[packed], type_.with_shape(shape))
        return builder.insert(op.with_operands(operands))


@TILING.model(PackOp)
class PackTiling(RelayoutTiling):
    """Whole inner tiles are packed from the part of the source that they hold."""

    op: PackOp

    def tile(
        self, builder: Builder, spans: Sequence[Span], destination: Value | None
    ) -> tuple[Operation, Value]:
        op, tiles = self.op, self.inner_tiles()
        plain = []
        for axis, extent in enumerate(self.sizes.shape_of(op.source)):
            span, tile = spans[op.outer_order.index(axis)], tiles.get(axis, ONE)
            offset, size = span.offset * tile, span.size * tile
            if axis in tiles and op.padding_value and not span.is_whole:
                size = self.sizes.minimum(builder, size, extent - offset)
                if op.allows_spare_tiles or not self.sizes.is_at_most(ONE, span.size):
                    size = self.sizes.maximum(builder, size, ZERO)
            plain.append(Span.whole(extent) if span.is_whole else Span(offset, size))
        source = self.source.slice(builder, op.source, plain)
        pack = self.copy(builder, source, self.source.slice(builder, destination or op.dest, spans))
        return pack, pack.results[0]


@TILING.model(UnPackOp)
class UnPackTiling(RelayoutTiling):
    """The inner tiles that a slice touches are unpacked, and it is cut from them if need be."""

    op: UnPackOp

    def tile(
        self, builder: Builder, spans: Sequence[Span], destination: Value | None
    ) -> tuple[Operation, Value]:
        op, sizes, tiles = self.op, self.sizes, self.inner_tiles()
        packed = [*map(Span.whole, sizes.shape_of(op.source))]
        unpacked = [span.size for span in spans]
        offsets: list[OpFoldResult] = [0] * len(spans)
        for axis, span in enumerate(spans):
            if not span.is_whole:
                touched, offsets[axis] = self._touched(builder, span, tiles.get(axis, ONE))
                packed[op.outer_order.index(axis)] = touched
                if offsets[axis] != 0:
                    unpacked[axis] = touched.size * tiles[axis]
        source = self.source.slice(builder, op.source, packed)
        if set(offsets) <= {0}:
            dest = self.source.slice(builder, destination or op.dest, spans)
            unpack = self.copy(builder, source, dest)
            return unpack, unpack.results[0]
        wanted = [sizes.mixed(builder, span.size) for span in spans]
        shape = [sizes.mixed(builder, size) for size in unpacked]
        unpack = self.copy(builder, source, tensor.empty(builder, shape, op.dest.type.element))
        strides = [1] * len(spans)
        return unpack, tensor.extract_slice(builder, unpack.results[0], offsets, wanted, strides)

    def _touched(self, builder: Builder, span: Span, tile: AffineExpr) -> tuple[Span, OpFoldResult]:
        """The inner tiles that a span of a plain axis lies in, and where in the first it starts."""
        sizes, first = self.sizes, span.offset // tile
        sizes.mixed(builder, first)
        if isinstance(tile, Const) and sizes.divides(tile, span.offset):
            return Span(first, sizes.folded(span.size.ceildiv(tile))), 0
        start = sizes.mixed(builder, span.offset % tile)
        count = (span.end - 1) // tile - first + 1
        if not sizes.is_at_most(ONE, span.size):
            count = sizes.minimum(builder, count, span.size)
        sizes.mixed(builder, count)
        return Span(first, count), start
