"""Gather and scatter, which move slices at the places that a tensor of indices gives."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext.base import ARROW, ExtOp
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    SINCE_MLIR22,
    TENSOR_OR_MEMREF,
    UNTIL_MLIR19,
    Attr,
    Body,
    ComplexType,
    Era,
    FloatType,
    IntegerType,
    IntegralType,
    Operand,
    OptionalOperand,
    ShapedType,
    Value,
    shapes_compatible,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import kinds
from dimopt.syntax.generic import SEGMENTS


def _operand_syntax(first: str, output: str) -> str:
    return (
        f"`ins` `(` ${first} `,` $indices (`,` $mask^)? `:` type(${first}) `,` type($indices) "
        f"(`,` type($mask)^)? `)` `outs` `(` ${output} `:` type(${output}) `)`"
    )


class IndexedOp(ExtOp):
    """Pairs each element of `slices` with one of `table`.

    The leading `batch_rank` axes of `slices` pick a row of indices, and a mask's element. Its other
    axes line up with the last ones of `table`. Index `i` of the row is added to the place on axis
    `dimension_map[i]`. The indices may lack their last axis if a row is one index.
    """

    dimension_map = Attr(kinds.INT64_ARRAY)

    @property
    def table(self) -> Value[ShapedType]:
        raise NotImplementedError

    @property
    def slices(self) -> Value[ShapedType]:
        raise NotImplementedError

    @property
    def index_depth(self) -> int:
        return len(self.dimension_map)

    @property
    def rank_left_by_slices(self) -> int:
        """How many axes `slices` has besides those of `table` that are not indexed."""
        return self.slices.type.rank - self.table.type.rank + self.index_depth

    @property
    def batch_rank(self) -> int:
        return self.rank_left_by_slices

    def verify_indexing(self, indices: ShapedType, mask: Value[ShapedType] | None) -> None:
        self.verify_destinations()
        table, slices, depth = self.table.type, self.slices.type, self.index_depth
        if not isinstance(indices.element, IntegralType) or not indices.rank:
            raise self.error("expected indices to be of rank 1 or more, of integer element type")
        if not depth or len(set(self.dimension_map) & set(range(table.rank))) != depth:
            raise self.error("dimension map is invalid")
        if table.element is not slices.element:
            raise self.error("expected the input and the output to have one element type")
        batch_rank = self.batch_rank
        if batch_rank < 0 or indices.rank - batch_rank not in (0, 1):
            raise self.error("expected indices to be equal to batch rank or batch rank + 1")
        if (indices.shape[batch_rank:] or (1,)) != (depth,):
            raise self.error("size of dimension map must match the last dimension of indices")
        batch = slices.shape[:batch_rank]
        if not shapes_compatible(batch, indices.shape[:batch_rank]):
            raise self.error("mismatch in shape of indices and the batch of slices")
        for size, whole in zip(slices.shape[batch_rank:][::-1], table.shape[::-1], strict=False):
            if size is not None and whole is not None and size > whole:
                raise self.error(f"a slice of size {size} exceeds the indexed value's {whole}")
        if mask and not (
            isinstance(mask.type.element, IntegralType)
            and shapes_compatible(batch, mask.type.shape)
        ):
            raise self.error("expected mask to be integers in the shape of the batch")


class GatherOp(IndexedOp, name="iree_linalg_ext.gather"):
    """Reads a slice of the source for each row of indices, unless the mask turns it off."""

    source = Operand(TENSOR_OR_MEMREF)
    indices = Operand(TENSOR_OR_MEMREF)
    mask = OptionalOperand(TENSOR_OR_MEMREF)
    output = Operand(TENSOR_OR_MEMREF)

    syntax = (
        "attr-dict `dimension_map` `=` $dimension_map "
        f"{_operand_syntax('source', 'output')} {ARROW}"
    )
    known_in = SINCE_MLIR22
    promises = {CONVERT, FACTS, EXECUTE}

    @property
    def table(self) -> Value[ShapedType]:
        return self.source

    @property
    def slices(self) -> Value[ShapedType]:
        return self.output

    def verify(self) -> None:
        self.verify_indexing(self.indices.type, self.mask)


class ScatterOp(IndexedOp, name="iree_linalg_ext.scatter"):
    """Combines each update with the element at its place; the region takes them in that order."""

    updates = Operand(TENSOR_OR_MEMREF)
    indices = Operand(TENSOR_OR_MEMREF)
    mask = OptionalOperand(TENSOR_OR_MEMREF)
    original = Operand(TENSOR_OR_MEMREF)
    unique_indices = Attr(kinds.BOOL, default=True)
    region = Body()

    syntax = (
        "attr-dict `dimension_map` `=` $dimension_map `unique_indices` `(` $unique_indices `)` "
        f"{_operand_syntax('updates', 'original')} $region {ARROW}"
    )
    promises = {CONVERT, FACTS, EXECUTE}

    @property
    def table(self) -> Value[ShapedType]:
        return self.original

    @property
    def slices(self) -> Value[ShapedType]:
        return self.updates

    @property
    def batch_rank(self) -> int:
        """Until mlir19 the batch is one axis, and a slice may extend along indexed axes too."""
        is_one_axis = not self.mask and self.indices.type.shape[1:] == (self.index_depth,)
        rank = self.rank_left_by_slices
        return 1 if is_one_axis and 1 <= rank <= 1 + self.index_depth else rank

    def verify(self) -> None:
        self.verify_indexing(self.indices.type, self.mask)

    def verify_regions(self) -> None:
        element = self.original.type.element
        if not isinstance(element, IntegerType | FloatType | ComplexType):
            raise self.error("expected region to have scalar argument of integer or float types")
        self.verify_body([element, element], element)

    def adopt_generic(self) -> None:
        if self.attributes.pop(SEGMENTS, None):
            self.eras = UNTIL_MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            form.inherent[SEGMENTS] = self.two_segments
