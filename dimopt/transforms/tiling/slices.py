"""Takes the slices of operands that a tile works on, and puts its results back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.dialects.memref import build as memref
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import SizeBuilder
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import Operation, OpFoldResult, ShapedType, TensorType, Value
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder


class Output(NamedTuple):
    """An output operand of the op that is being tiled."""

    op: Operation
    position: int
    current: Value
    """The tensor that holds the tiles so far, such as a loop's `iter_args`."""
    is_read: bool
    """False if the tile writes each element of its slice without reading it."""
    is_reduced: bool


class Slicer:
    """Extracts slices for the tiles that take the place of `op`.

    With `slices_whole` it slices, as upstream's scripts do, even where a tile covers all of a
    static operand, and even a tensor output that no tiled loop indexes.
    """

    def __init__(self, op: Operation, slices_whole: bool = False) -> None:
        self.sizes = SizeBuilder(op)
        self.slices_whole = slices_whole

    def needs_slice(self, value: Value, spans: Sequence[Span], is_output: bool = False) -> bool:
        type_ = value.type
        if not spans or not isinstance(type_, ShapedType):
            return False
        if is_output and self.slices_whole and isinstance(type_, TensorType):
            return True
        pairs = [*zip(type_.shape, spans, strict=True)]
        if all(size is not None and span.size is Const(size) for size, span in pairs):
            return self.slices_whole and not all(span.is_whole for span in spans)
        # `linalg.broadcast` wants an axis to be static in all its operands if it is in one.
        return any(
            not span.is_whole or (size is None and isinstance(span.size, Const))
            for size, span in pairs
        )

    def bounds(
        self, builder: Builder, spans: Sequence[Span]
    ) -> tuple[list[OpFoldResult], list[OpFoldResult], list[OpFoldResult]]:
        """The offsets, sizes and strides of a slice."""
        offsets = [self.sizes.mixed(builder, span.offset) for span in spans]
        sizes = [self.sizes.mixed(builder, span.size) for span in spans]
        return offsets, sizes, [1] * len(spans)

    def extract(
        self, builder: Builder, value: Value, spans: Sequence[Span], is_output: bool = False
    ) -> Value:
        if not self.needs_slice(value, spans, is_output):
            return value
        cut = tensor.extract_slice if isinstance(value.type, TensorType) else memref.subview
        return cut(builder, value, *self.bounds(builder, spans))

    def insert(self, builder: Builder, part: Value, whole: Value, spans: Sequence[Span]) -> Value:
        if not self.needs_slice(whole, spans, is_output=True):
            return tensor.cast(builder, part, whole.type)
        return tensor.insert_slice(builder, part, whole, *self.bounds(builder, spans))

    # Fusion overrides these two.

    def slice(self, builder: Builder, value: Value, spans: Sequence[Span]) -> Value:
        """What a tile reads of an input."""
        return self.extract(builder, value, spans)

    def destination(self, builder: Builder, output: Output, spans: Sequence[Span]) -> Value:
        """What a tile has as its `outs` operand."""
        return self.extract(builder, output.current, spans, is_output=True)
