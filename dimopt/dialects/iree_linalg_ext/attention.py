"""Attention: softmax(query . key * scale + mask) . value, over any layout that maps can say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from dimopt.dialects.iree_linalg_ext.base import ARROW, ExtOp
from dimopt.dialects.linalg.base import looped_shape
from dimopt.ir import (
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    FALSE,
    INDEX,
    PADDING,
    PATTERNS,
    PURE,
    STRUCTURE,
    TENSOR_OR_MEMREF,
    AffineMap,
    Attr,
    Body,
    DictionaryAttr,
    FloatType,
    Numerics,
    Operand,
    Operation,
    OptionalAttr,
    OptionalOperand,
    Result,
    Value,
    element_type,
)
from dimopt.syntax import kinds

_INPUTS = (
    "@mlir24 prop-dict attr-dict `ins` `(` $query `,` $key `,` $value `,` $scale (`,` $mask^)? `:` "
    "type($query) `,` type($key) `,` type($value) `,` type($scale) (`,` type($mask)^)? `)`"
)


def _eight_bit_elements(value: Value) -> FloatType | None:
    element = element_type(value.type)
    return element if isinstance(element, FloatType) and element.width <= 8 else None


class AttentionLikeOp(ExtOp):
    """Its region changes each score ahead of the mask, and usually after the scale."""

    query = Operand(TENSOR_OR_MEMREF)
    key = Operand(TENSOR_OR_MEMREF)
    value = Operand(TENSOR_OR_MEMREF)
    scale = Operand(FloatType)
    mask = OptionalOperand(TENSOR_OR_MEMREF)
    output = Operand(TENSOR_OR_MEMREF)
    indexing_maps = Attr(kinds.MAPS)
    decomposition_config = OptionalAttr(kinds.Raw(DictionaryAttr))
    region = Body()

    output_names: ClassVar[tuple[str, ...]]

    promises = {PATTERNS, STRUCTURE, EXECUTE}
    numerics = Numerics.ANY_ORDER | Numerics.APPROXIMATE

    @property
    def input_count(self) -> int:
        return len(self.operands) - len(self.output_names)

    @property
    def output_map(self) -> AffineMap:
        return self.indexing_maps[self.input_count]

    @property
    def loop_count(self) -> int:
        return self.indexing_maps[0].dim_count

    def loops_of(self, operand: int) -> list[int]:
        """The loop that indexes each axis of an operand."""
        return [loop for loop in self.indexing_maps[operand].bare_dims if loop is not None]

    @property
    def head_loops(self) -> Sequence[int]:
        """The loops that query . key sums over."""
        others = {*self.loops_of(2), *self.output_map.bare_dims}
        return [loop for loop in range(self.loop_count) if loop not in others]

    @property
    def sequence_loops(self) -> Sequence[int]:
        """The loops that the softmax runs along."""
        return sorted(loop for loop in self.loops_of(2) if loop not in self.output_map.bare_dims)

    @property
    def uses_exp2(self) -> bool:
        """Whether the scores are multiplied by log2(e), and the softmax takes powers of two."""
        return True

    @property
    def scales_after_region(self) -> bool:
        """An 8-bit query has too little range to be scaled first."""
        return _eight_bit_elements(self.query) is not None

    @property
    def score_offset(self) -> float:
        """What is added to scores that are scaled after the region. Only a maximum shows it."""
        query = _eight_bit_elements(self.query)
        return 1 / query.format.largest if query else 0.0

    @property
    def weight_type(self) -> FloatType | None:
        """The 8-bit type of the values, to which the softmax's weights are rounded."""
        return _eight_bit_elements(self.value)

    @property
    def flaw(self) -> str | None:
        """Why it computes nothing definite, though IREE's verifier lets it pass."""
        asked = {op.dim for op in self.region.entry.ops if isinstance(op, IndexOp)}
        asked.update(self.loops_of(4) if self.mask else ())
        if asked & {*self.head_loops}:
            return "its scores depend on a loop that they sum over"
        rows = {*self.loops_of(0), *self.loops_of(1), *asked} - {
            *self.head_loops,
            *self.sequence_loops,
        }
        for running in range(self.input_count + 1, len(self.operands)):
            if not rows <= {*self.loops_of(running)} <= {*self.output_map.bare_dims}:
                return "its maximum and sum do not have one element for each row of scores"
        return None

    def verify(self) -> None:
        self.verify_destinations()
        if len(self.indexing_maps) != len(self.operands):
            raise self.error("expected an indexing map for each operand")
        names = ("Query", "Key", "Value", "Scale", "Mask")[: self.input_count] + self.output_names
        extents: dict[int | None, int] = {}
        for name, operand, map_ in zip(names, self.operands, self.indexing_maps, strict=True):
            shape = looped_shape(operand.type)
            if map_.input_count != self.loop_count:
                raise self.error(f"Mismatched map domain for {name}. Expected: {self.loop_count}")
            if not map_.is_projected_permutation or map_.symbol_count:
                raise self.error(f"failed to verify op's indexing maps: {name}'s is {map_}")
            if len(shape) != len(map_.results):
                raise self.error(
                    f"Rank Mismatch for {name}. Expected: {len(map_.results)} Got: {len(shape)}"
                )
            for axis, (loop, size) in enumerate(zip(map_.bare_dims, shape, strict=True)):
                if size is not None and extents.setdefault(loop, size) != size:
                    raise self.error(
                        f"Shape Mismatch for {name} at position {axis}. "
                        f"Expected: {extents[loop]} Got: {size}"
                    )

    def verify_regions(self) -> None:
        arguments = self.region.entry.arguments
        if len(arguments) != 1 or not isinstance(arguments[0].type, FloatType):
            raise self.error("expects 1 block argument of a floating-point type")
        self.verify_body([arguments[0].type], arguments[0].type)


class AttentionOp(AttentionLikeOp, name="iree_linalg_ext.attention"):
    """Scaled dot-product attention. The output's old contents do not count."""

    syntax = f"{_INPUTS} `outs` `(` $output `:` type($output) `)` $region {ARROW}"
    output_names = ("Output",)
    promises = {PADDING}


class OnlineAttentionOp(AttentionLikeOp, name="iree_linalg_ext.online_attention"):
    """One step of attention, which updates a running maximum, sum and unnormalized output."""

    max = Operand(TENSOR_OR_MEMREF)
    sum = Operand(TENSOR_OR_MEMREF)

    syntax = (
        f"{_INPUTS} `outs` `(` $output `,` $max `,` $sum `:` "
        f"type($output) `,` type($max) `,` type($sum) `)` $region {ARROW}"
    )
    output_names = ("Output", "Max", "Sum")

    @property
    def uses_exp2(self) -> bool:
        config = dict(self.decomposition_config.entries) if self.decomposition_config else {}
        return config.get("use_exp2") is not FALSE


class IndexOp(Operation, name="iree_linalg_ext.index"):
    """The counter of one loop of the attention around it."""

    dim = Attr(kinds.INT64)
    result = Result(INDEX)

    syntax = "$dim attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {CONVERT, FACTS, BOUNDS, EXECUTE}
    parents = (AttentionOp.name, OnlineAttentionOp.name, "iree_linalg_ext.custom_op")

    def verify(self) -> None:
        holder = self.parent_op
        if isinstance(holder, AttentionLikeOp) and not 0 <= self.dim < holder.loop_count:
            raise self.error(
                f"expected dim ({self.dim}) to be lower than the number of loops "
                f"({holder.loop_count}) of the enclosing operation"
            )
