"""`vector.transfer_read` and `vector.transfer_write`."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.vector.base import MASK, Axis, Maskable, axes_of, minor_bits, vector_of
from dimopt.dialects.vector.memory import BaseAccess, BaseWrite
from dimopt.ir import (
    CONVERT,
    I1,
    INDEX,
    TENSOR_OR_MEMREF,
    AffineMap,
    Attr,
    Operand,
    Operands,
    OptionalOperand,
    OptionalResult,
    Result,
    ShapedType,
    TensorType,
    Value,
    VectorType,
    element_type,
)
from dimopt.ir.affine import Const
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds


def default_map(base: ShapedType, vector: VectorType) -> AffineMap | None:
    """The map that lays the vector along the innermost axes of the base, if it has enough."""
    if base.rank == 0 and vector.shape == (1,) and not isinstance(base.element, VectorType):
        return AffineMap(0, 0, [0])
    count = vector.rank - len(axes_of(base.element))
    fits = 0 <= count <= base.rank
    return AffineMap.of_dims(base.rank, range(base.rank - count, base.rank)) if fits else None


def transfer_mask_type(vector: VectorType, map_: AffineMap) -> VectorType:
    """A mask follows the order of the base's axes, and has none for a broadcast."""
    pairs = zip(map_.bare_dims, axes_of(vector), strict=False)
    ordered = sorted((dim, axis) for dim, axis in pairs if dim is not None)
    return vector_of([axis for _, axis in ordered] or [Axis(1)], I1)


class TransferTail(Directive):
    """The attributes that differ from their defaults, then the types of `$a` and `$b`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.attributes.update(parser.dictionary())
        parser.expect(":")
        at, listed = parser.position, parser.separated(parser.type)
        types = dict(zip(self.names, listed, strict=False))
        base, vector = types.get("base"), types.get("vector")
        if len(listed) != 2 or not isinstance(vector, VectorType):
            raise parser.error("requires two types, of which one is a vector type", at)
        if not isinstance(base, ShapedType) or not TENSOR_OR_MEMREF.accepts(base):
            raise parser.error("requires memref or ranked tensor type", at)
        map_ = draft.attributes.get("permutation_map") or default_map(base, vector)
        if not isinstance(map_, AffineMap):
            raise draft.error("expected a permutation_map for a vector of this rank")
        draft.set("permutation_map", map_)
        if "in_bounds" not in draft.attributes:
            draft.set("in_bounds", [False] * len(map_.results))
        draft.types.update(base=[base], vector=[vector], mask=[], result=[])
        if draft.parts.get("mask"):
            draft.types["mask"] = [transfer_mask_type(vector, map_)]
        if isinstance(base, TensorType):
            draft.types["result"] = [base]

    def write(self, printer: Printer, op: Any) -> None:
        shown = dict(op.attributes)
        if op.permutation_map is default_map(op.base.type, op.vector.type):
            del shown["permutation_map"]
        if not any(op.in_bounds):
            del shown["in_bounds"]
        printer.dictionary(shown)
        printer.write(f" : {printer.types_of(getattr(op, name) for name in self.names)}")


class Transfer(BaseAccess, Maskable):
    """Axis i of the vector runs along the axis of the base that result i of the map names.

    Along an axis that is not `in_bounds`, the vector may run past the end of the base.
    """

    permutation_map = Attr(kinds.MAP)
    in_bounds = Attr(kinds.ListOf(kinds.BOOL))

    def verify_transfer(self, vector: VectorType, mask: Value[VectorType] | None) -> None:
        self.verify_indices()
        map_, base = self.permutation_map, self.base.type
        inner = axes_of(base.element)
        if minor_bits(vector) % (minor_bits(base.element) or 1):
            raise self.error(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of "
                "the bitwidth of the base's element"
            )
        if len(map_.results) + len(inner) != vector.rank:
            raise self.error(
                "requires a permutation_map with result dims of the same rank as the vector type"
            )
        if inner and mask:
            raise self.error("does not support masks with vector element type")
        if map_.symbol_count or map_.dim_count != base.rank:
            raise self.error("requires a permutation_map with one dim for each axis of its base")
        dims = [expr for expr in map_.results if expr is not Const(0)]
        if not AffineMap(map_.dim_count, 0, dims).is_projected_permutation:
            raise self.error(
                "requires a permutation_map whose results are distinct dims or the constant 0"
            )
        if mask and mask.type is not self.mask_type:
            raise self.error(
                f"inferred mask type ('{self.mask_type}') and mask operand type "
                f"('{mask.type}') don't match"
            )
        if len(self.in_bounds) != len(map_.results):
            raise self.error(
                "expects the in_bounds attr of same rank as permutation_map results: "
                f"{len(map_.results)} vs inBounds of size: {len(self.in_bounds)}"
            )


class TransferReadOp(Transfer, name="vector.transfer_read"):
    """Reads a vector from a tensor or a memref. Lanes masked off or past the end get `padding`."""

    base = Operand(TENSOR_OR_MEMREF)
    indices = Operands(INDEX)
    padding = Operand(like="base", via=element_type)
    mask = OptionalOperand(MASK)
    vector = Result(VectorType)

    syntax = """
        $base `[` $indices `]` `,` $padding (`,` $mask^)? `` custom<TransferTail>($base, $vector)
    """
    promises = {CONVERT}
    takes_passthru = True

    @property
    def mask_type(self) -> VectorType:
        return transfer_mask_type(self.vector.type, self.permutation_map)

    def verify(self) -> None:
        self.verify_transfer(self.vector.type, self.mask)


class TransferWriteOp(Transfer, BaseWrite, name="vector.transfer_write"):
    """Writes a vector to a tensor or a memref, but for the lanes masked off or past the end."""

    vector = Operand(VectorType)
    base = Operand(TENSOR_OR_MEMREF)
    indices = Operands(INDEX)
    mask = OptionalOperand(MASK)
    result = OptionalResult(like="base")

    syntax = """
        $vector `,` $base `[` $indices `]` (`,` $mask^)? `` custom<TransferTail>($vector, $base)
    """

    @property
    def mask_type(self) -> VectorType:
        return transfer_mask_type(self.vector.type, self.permutation_map)

    def verify(self) -> None:
        self.verify_transfer(self.vector.type, self.mask)
        if None in self.permutation_map.bare_dims:
            raise self.error("should not have broadcast dimensions")
        self.verify_tensor_result()
