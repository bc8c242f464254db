"""`linalg.pack` and `linalg.unpack`, which cut axes into tiles and join them again."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.base import DestinationOp, format_shape
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    EXECUTE,
    FOLD,
    INDEX,
    PATTERNS,
    TENSOR_OR_MEMREF,
    TILING,
    UNTIL_MLIR19,
    Attr,
    Operand,
    Operands,
    OpFoldResult,
    OptionalOperand,
    OptionalResult,
    Shape,
    ShapedType,
    TensorType,
    Value,
    constant_int,
    join_mixed,
    shape_of_mixed,
    shapes_compatible,
)
from dimopt.syntax import kinds
from dimopt.syntax.generic import SEGMENTS

_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "
    "`inner_tiles` `=` custom<MixedList>($inner_tiles, $static_inner_tiles) `into` $dest "
    "attr-dict `:` type($source) `->` type($dest) `` custom<ResultsOfOutputs>($dest)"
)


class RelayoutOp(DestinationOp):
    """The packed side has an outer axis for each plain one, permuted, and then the tiles."""

    source = Operand(TENSOR_OR_MEMREF)
    dest = Operand(TENSOR_OR_MEMREF)
    outer_dims_perm = Attr(kinds.INT64_ARRAY, default=())
    inner_dims_pos = Attr(kinds.INT64_ARRAY)
    static_inner_tiles = Attr(kinds.INT64_ARRAY)
    result = OptionalResult(TensorType)

    promises = {CONVERT, FOLD, PATTERNS, TILING}

    @property
    def outs(self) -> tuple[Value, ...]:
        return (self.dest,)

    @property
    def ins(self) -> tuple[Value, ...]:
        return (self.source,)

    @property
    def plain(self) -> Value[ShapedType]:
        raise NotImplementedError

    @property
    def packed(self) -> Value[ShapedType]:
        return self.dest if self.plain is self.source else self.source

    @property
    def tiles(self) -> list[OpFoldResult]:
        """The size of the tile on each axis of `inner_dims_pos`."""
        count = self.static_inner_tiles.count(DYNAMIC)
        return join_mixed(self.static_inner_tiles, self.operands[len(self.operands) - count :])

    @property
    def outer_order(self) -> Sequence[int]:
        """For each outer axis of the packed side, the plain axis that it comes from."""
        return self.outer_dims_perm or range(self.plain.type.rank)

    def least_packed_shape(self) -> Shape:
        tiles = shape_of_mixed(self.tiles)
        outer = list(self.plain.type.shape)
        for axis, tile in zip(self.inner_dims_pos, tiles, strict=True):
            size = outer[axis]
            outer[axis] = None if size is None or tile is None else -(-size // tile)
        return (*(outer[axis] for axis in self.outer_order), *tiles)

    @property
    def allows_spare_tiles(self) -> bool:
        """Whether a dynamic size may count tiles of only padding. Since mlir22, not in a pack."""
        return not isinstance(self, PackOp) or bool(self.eras & UNTIL_MLIR19)

    @property
    def has_spare_tiles(self) -> bool:
        """Whether some tiles hold only padding, as they could until mlir19."""
        return not shapes_compatible(self.least_packed_shape(), self.packed.type.shape)

    @property
    def has_tiles_as_typed(self) -> bool:
        """Whether just those tiles are numbers that are static in the type, as mlir22 demands."""
        return shape_of_mixed(self.tiles) == self.packed.type.shape[self.plain.type.rank :]

    def adopt_generic(self) -> None:
        self.attributes.pop(SEGMENTS, None)  # IREE 3.11 leaves a stray one on unpack.

    def verify_tiling(self, dynamic_tiles: Sequence[Value]) -> None:
        self.verify_destinations()
        if self.source.type.element is not self.dest.type.element:
            raise self.error("failed to verify that source and dest have the same element type")
        if (wanted := self.static_inner_tiles.count(DYNAMIC)) != len(dynamic_tiles):
            raise self.error(f"expected {wanted} dynamic tile sizes, but has {len(dynamic_tiles)}")
        if any(tile != DYNAMIC and tile <= 0 for tile in self.static_inner_tiles):
            raise self.error("invalid zero tile factor: each must be positive")
        rank, tiled = self.plain.type.rank, self.inner_dims_pos
        if len(set(tiled) & set(range(rank))) != len(tiled):
            raise self.error("invalid inner_dims_pos vector")
        if sorted(self.outer_order) != list(range(rank)):
            raise self.error("outer_dims_perm must be a permutation or empty")
        if len(tiled) != len(self.static_inner_tiles):
            raise self.error("tiling factors must equal the number of dimensions to tile")
        self._verify_packed_shape(rank)

    def _verify_packed_shape(self, rank: int) -> None:
        least, got = self.least_packed_shape(), self.packed.type.shape
        if len(got) != len(least):
            raise self.error(
                "packed rank != (unpacked rank + num tiling factors), "
                f"got {len(got)} != {len(least)}"
            )
        is_unproved = any(
            size is not None and (size == 0 or constant_int(tile) != size)
            for tile, size in zip(self.tiles, got[rank:], strict=True)
        )
        is_outdated = not (self.has_tiles_as_typed or self.eras & UNTIL_MLIR19)
        if is_unproved or is_outdated or not shapes_compatible(least[rank:], got[rank:]):
            raise self.error(
                "mismatch in inner tile sizes specified and shaped of tiled dimension in the "
                "packed type"
            )
        is_short = any(a and b is not None and a > b for a, b in zip(least, got, strict=True))
        if is_short or (self.has_spare_tiles and not self.eras & UNTIL_MLIR19):
            raise self.error(
                f"expected {format_shape(least)} for the packed domain value, "
                f"got {format_shape(got)}"
            )


class PackOp(RelayoutOp, name="linalg.pack"):
    """Cuts axes into tiles, and fills what the last tiles lack with the padding value."""

    padding_value = OptionalOperand()
    inner_tiles = Operands(INDEX)

    syntax = (
        "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? " + _TILING
    )
    former_names = {"tensor.pack": UNTIL_MLIR19}
    result_name = "pack"
    promises = {EXECUTE}

    @property
    def plain(self) -> Value[ShapedType]:
        return self.source

    def verify(self) -> None:
        self.verify_tiling(self.inner_tiles)
        source, padding = self.source.type, self.padding_value
        if padding and padding.type is not source.element:
            raise self.error(
                f"expected padding_value has '{source.element}' but got: '{padding.type}'"
            )
        tiles = shape_of_mixed(self.tiles)
        for axis, tile in zip(self.inner_dims_pos, tiles, strict=True):
            size = source.shape[axis]
            divisor = tile or self.dest.type.shape[self.outer_order.index(axis)]
            if not padding and size and divisor and size % divisor:
                raise self.error(
                    "invalid tile factor or output size provided. Only full tiles are supported "
                    "when padding_value is not set"
                )


class UnPackOp(RelayoutOp, name="linalg.unpack"):
    """Joins tiles into whole axes, and drops the padding."""

    inner_tiles = Operands(INDEX)

    syntax = f"$source {_TILING}"
    former_names = {"tensor.unpack": UNTIL_MLIR19}
    result_name = "unpack"
    promises = {EXECUTE}

    @property
    def plain(self) -> Value[ShapedType]:
        return self.dest

    def verify(self) -> None:
        self.verify_tiling(self.inner_tiles)
