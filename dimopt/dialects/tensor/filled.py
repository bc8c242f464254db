"""The tensor ops whose region computes an element from its coordinates."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.tensor.sized import listed_size, verify_size_count
from dimopt.dialects.tensor.slices import verify_mixed_list
from dimopt.ir import (
    BLOCKING,
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    PADDING,
    PATTERNS,
    PURE,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    TILING,
    Attr,
    Axis,
    Body,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Region,
    Result,
    Shape,
    ShapedResults,
    TensorType,
    Value,
    constant_int,
    join_mixed,
)
from dimopt.syntax.kinds import INT64_ARRAY, PRESENT


class YieldOp(Operation, name="tensor.yield"):
    """Gives the element."""

    value = Operand()

    syntax = "$value attr-dict `:` type($value)"
    traits = (PURE, TERMINATOR)
    parents = ("tensor.generate", "tensor.pad")


class GenerateOp(ShapedResults, name="tensor.generate"):
    """A tensor whose elements the region computes."""

    dynamic_extents = Operands(INDEX)
    result = Result(TensorType)
    body = Body()

    syntax = "$dynamic_extents $body attr-dict `:` type($result)"
    traits = (RECURSIVE_EFFECTS,)
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}
    size_lists = {"result": "dynamic_extents"}
    result_name = "generated"

    def verify(self) -> None:
        verify_size_count(self, self.result.type, self.dynamic_extents)

    def verify_regions(self) -> None:
        _verify_element_region(self, self.body, self.result.type)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.dynamic_extents, axis)


class PadOp(ShapedResults, name="tensor.pad"):
    """A tensor with a border, whose elements the region computes."""

    source = Operand(TensorType)
    low = Operands(INDEX)
    high = Operands(INDEX)
    static_low = Attr(INT64_ARRAY)
    static_high = Attr(INT64_ARRAY)
    nofold = Attr(PRESENT, default=False)
    result = Result(TensorType)
    region = Body()

    syntax = (
        "$source (`nofold` $nofold^)? `low` `` custom<MixedList>($low, $static_low) "
        "`high` `` custom<MixedList>($high, $static_high) $region "
        "attr-dict `:` type($source) `to` type($result)"
    )
    traits = (RECURSIVE_EFFECTS,)
    promises = {CONVERT, PATTERNS, FACTS, BOUNDS, EXECUTE, BLOCKING, TILING, PADDING}
    result_name = "padded"

    @property
    def mixed_low(self) -> list[OpFoldResult]:
        return join_mixed(self.static_low, self.low)

    @property
    def mixed_high(self) -> list[OpFoldResult]:
        return join_mixed(self.static_high, self.high)

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        verify_mixed_list(self, "low", self.static_low, self.low, source.rank)
        verify_mixed_list(self, "high", self.static_high, self.high, source.rank)
        inferred = source.with_shape(padded_shape(source.shape, self.mixed_low, self.mixed_high))
        if (
            result.element is not source.element
            or result.rank != source.rank
            or any(
                size not in (None, result.shape[axis]) for axis, size in enumerate(inferred.shape)
            )
        ):
            raise self.error(
                f"specified type '{result}' does not match the inferred type '{inferred}'"
            )

    def verify_regions(self) -> None:
        _verify_element_region(self, self.region, self.result.type)

    def size_of(self, result: Value, axis: int) -> Axis | None:
        widths = (self.mixed_low[axis], self.mixed_high[axis])
        return (self.source, axis) if all(constant_int(width) == 0 for width in widths) else None


def padded_shape(shape: Shape, low: Sequence[OpFoldResult], high: Sequence[OpFoldResult]) -> Shape:
    return tuple(
        size + before + after
        if size is not None and isinstance(before, int) and isinstance(after, int)
        else None
        for size, before, after in zip(shape, low, high, strict=True)
    )


def _verify_element_region(op: Operation, region: Region, type_: TensorType) -> None:
    arguments, last = region.entry.arguments, region.entry.last
    if len(arguments) != type_.rank:
        raise op.error(f"expected the block to have {type_.rank} arguments")
    for number, argument in enumerate(arguments, start=1):
        if argument.type is not INDEX:
            raise op.error(f"expected block argument {number} to be an index")
    if not isinstance(last, YieldOp):
        raise op.error("expects regions to end with 'tensor.yield'")
    if last.value.type is not type_.element:
        raise op.error("expected yield type to match shape element type")
