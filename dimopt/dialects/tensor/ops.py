"""The tensor ops that make, read, slice and reshape; the rest are in `indexed` and `filled`."""

from __future__ import annotations

from dimopt.dialects.tensor.filled import GenerateOp, PadOp, YieldOp
from dimopt.dialects.tensor.indexed import ExtractOp, GatherOp, InsertOp, ScatterOp
from dimopt.dialects.tensor.reshapes import CollapseLike, ExpandLike, counts_differ
from dimopt.dialects.tensor.sized import (
    CastLike,
    DimLike,
    concatenated_shape,
    listed_size,
    may_have_same_shape,
    verify_size_count,
)
from dimopt.dialects.tensor.slices import SLICE, SliceOp
from dimopt.ir import (
    ANY_TENSOR,
    BLOCKING,
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PADDING,
    PATTERNS,
    PURE,
    SHAPES,
    TILING,
    Attr,
    Axis,
    Constraint,
    FloatType,
    IntegerType,
    Numerics,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    Shape,
    ShapedResults,
    TensorType,
    UnknownOp,
    Value,
    element_type,
    join_mixed,
    shapes_compatible,
)
from dimopt.ir.constraints import is_signless
from dimopt.syntax.kinds import INT64

__all__ = [
    "BitcastOp",
    "CastOp",
    "CollapseShapeOp",
    "ConcatOp",
    "DimOp",
    "EmptyOp",
    "ExpandShapeOp",
    "ExtractOp",
    "ExtractSliceOp",
    "FromElementsOp",
    "GatherOp",
    "GenerateOp",
    "InsertOp",
    "InsertSliceLike",
    "InsertSliceOp",
    "PadOp",
    "ParallelInsertSliceOp",
    "RankOp",
    "ReshapeOp",
    "ScatterOp",
    "SplatOp",
    "YieldOp",
]

STATIC_TENSOR: Constraint[TensorType] = Constraint(
    "statically shaped tensor of any type values",
    lambda type_: isinstance(type_, TensorType) and not type_.dynamic_axes,
)
SHAPE_TENSOR: Constraint[TensorType] = Constraint(
    "1D tensor of signless integer or index values",
    lambda type_: isinstance(type_, TensorType) and type_.rank == 1 and is_signless(type_.element),
)


class EmptyOp(ShapedResults, name="tensor.empty"):
    """A tensor with a shape and no defined contents."""

    dynamic_sizes = Operands(INDEX)
    result = Result(TensorType)

    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {PATTERNS, FACTS, EXECUTE, PADDING}
    size_lists = {"result": "dynamic_sizes"}

    @property
    def mixed_sizes(self) -> list[OpFoldResult]:
        return join_mixed(self.result.type.shape, self.dynamic_sizes)

    def verify(self) -> None:
        verify_size_count(self, self.result.type, self.dynamic_sizes)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.mixed_sizes[axis]


class SplatOp(ShapedResults, name="tensor.splat"):
    """A tensor with one value everywhere."""

    input = Operand(like="aggregate", via=element_type)
    dynamic_sizes = Operands(INDEX)
    aggregate = Result(TensorType)

    syntax = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, SHAPES, EXECUTE, PADDING}
    size_lists = {"aggregate": "dynamic_sizes"}
    result_name = "splat"

    def verify(self) -> None:
        verify_size_count(self, self.aggregate.type, self.dynamic_sizes)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.aggregate.type, self.dynamic_sizes, axis)


class FromElementsOp(Operation, name="tensor.from_elements"):
    """A tensor of the given scalars, in row-major order."""

    elements = Operands(like="result", via=element_type)
    result = Result(STATIC_TENSOR)

    syntax = "$elements attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {FOLD, SHAPES, EXECUTE}
    result_name = "from_elements"

    def verify(self) -> None:
        if len(self.elements) != (wanted := self.result.type.element_count):
            raise self.error(f"expected {wanted} elements, but got {len(self.elements)}")


class _OfAnyTensor(Operation):
    source = Operand(ANY_TENSOR)


class DimOp(_OfAnyTensor, DimLike, name="tensor.dim"):
    """The size of an axis."""

    promises = {FOLD, PATTERNS, FACTS, EXECUTE, PADDING}


class RankOp(Operation, name="tensor.rank"):
    """The number of axes."""

    tensor = Operand(ANY_TENSOR)
    result = Result(INDEX)

    syntax = "$tensor attr-dict `:` type($tensor)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, BOUNDS, EXECUTE}
    result_name = "rank"


class CastOp(_OfAnyTensor, CastLike, name="tensor.cast"):
    """The same tensor, under a type that says more or less about its shape."""

    dest = Result(ANY_TENSOR)

    result_name = "cast"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE, BLOCKING, SHAPES, TILING, PADDING}


class BitcastOp(_OfAnyTensor, CastLike, name="tensor.bitcast"):
    """The same bits, read as other elements of the same width."""

    dest = Result(ANY_TENSOR)

    promises = {FOLD, PATTERNS, FACTS, EXECUTE, BLOCKING}
    numerics = Numerics.READS_BITS

    def is_compatible(self) -> bool:
        old, new = self.source.type.element, self.dest.type.element
        return (
            isinstance(old, IntegerType | FloatType)
            and isinstance(new, IntegerType | FloatType)
            and old.width == new.width
            and may_have_same_shape(self.source.type, self.dest.type)
        )


class ConcatOp(ShapedResults, name="tensor.concat"):
    """Tensors joined along one axis."""

    dim = Attr(INT64)
    inputs = Operands(TensorType)
    result = Result(TensorType)

    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"
    traits = (PURE,)
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE, BLOCKING, SHAPES, PADDING}
    result_name = "concat"

    def _inferred_shape(self) -> Shape:
        shape = concatenated_shape([each.type.shape for each in self.inputs], self.dim)
        if shape is None:
            raise self.error("static concatenation size mismatch along non-concatenated dimension")
        return shape

    def verify(self) -> None:
        type_ = self.result.type
        if not self.inputs:
            raise self.error("requires at least one input")
        if any(each.type.rank != type_.rank for each in self.inputs):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(each.type.element is not type_.element for each in self.inputs):
            raise self.error("inputs and result element type must match")
        if not 0 <= self.dim < type_.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        if not shapes_compatible(inferred := self._inferred_shape(), type_.shape):
            raise self.error(
                f"result type '{type_}' does not match inferred shape "
                f"'{type_.with_shape(inferred)}' static sizes"
            )

    def size_of(self, result: Value, axis: int) -> int | Axis | None:
        size = self._inferred_shape()[axis]
        return (self.inputs[0], axis) if size is None and axis != self.dim else size


class ReshapeOp(_OfAnyTensor, name="tensor.reshape"):
    """The same elements in the same order, in a shape that another tensor holds."""

    shape = Operand(SHAPE_TENSOR)
    result = Result(ANY_TENSOR)

    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, SHAPES, EXECUTE, PADDING}
    result_name = "reshape"

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.element is not result.element:
            raise self.error(
                "element types of source and destination tensor types should be the same"
            )
        if not isinstance(result, TensorType):
            return
        if counts_differ(source, result):
            raise self.error(
                "source and destination tensor should have the same number of elements"
            )
        if self.shape.type.dynamic_axes:
            raise self.error(
                "cannot use shape operand with dynamic length to reshape to "
                "statically-ranked tensor type"
            )
        if self.shape.type.shape != (result.rank,):
            raise self.error("length of shape operand differs from the result's tensor rank")


class _Reshaping(Operation):
    src = Operand(TensorType)
    result = Result(TensorType)


class ExpandShapeOp(_Reshaping, ExpandLike, name="tensor.expand_shape"):
    """Splits each axis into a group of axes."""

    result_name = "expanded"
    promises = {CONVERT, FOLD, PATTERNS, FACTS, EXECUTE, BLOCKING, SHAPES, TILING, PADDING}


class CollapseShapeOp(_Reshaping, CollapseLike, name="tensor.collapse_shape"):
    """Merges each group of axes into one."""

    result_name = "collapsed"
    promises = {FOLD, PATTERNS, FACTS, EXECUTE, BLOCKING, SHAPES, TILING, PADDING}


class _OfTensor(Operation):
    source = Operand(TensorType)


class ExtractSliceOp(_OfTensor, SliceOp, ShapedResults, name="tensor.extract_slice"):
    """A part of a tensor."""

    result = Result(TensorType)

    syntax = f"$source `` {SLICE} attr-dict `:` type($source) `to` type($result)"
    traits = (PURE,)
    promises = {CONVERT, FOLD, PATTERNS, FACTS, EXECUTE, BLOCKING, SHAPES, TILING, PADDING}
    result_name = "extracted_slice"

    @property
    def slice_type(self) -> TensorType:
        return self.result.type

    def verify(self) -> None:
        self.verify_slice_of(self.source.type)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.slice_size(axis)


class _IntoTensor(_OfTensor):
    dest = Operand(TensorType)


class InsertSliceLike(_IntoTensor, SliceOp):
    """Puts `source` in the place of a part of `dest`."""

    syntax = f"$source `into` $dest `` {SLICE} attr-dict `:` type($source) `into` type($dest)"
    promises = {FACTS}

    @property
    def slice_type(self) -> TensorType:
        return self.source.type

    def verify(self) -> None:
        self.verify_slice_of(self.dest.type)


class InsertSliceOp(InsertSliceLike, ShapedResults, name="tensor.insert_slice"):
    """A tensor with one part replaced."""

    result = Result(TensorType, like="dest")

    traits = (PURE,)
    promises = {CONVERT, FOLD, PATTERNS, EXECUTE, BLOCKING, SHAPES, PADDING}
    result_name = "inserted_slice"

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.dest, axis


class ParallelInsertSliceOp(InsertSliceLike, name="tensor.parallel_insert_slice"):
    """One iteration's part of a result of `scf.forall`."""

    has_only_type_rules = False
    promises = {CONVERT, PATTERNS, EXECUTE}

    def verify(self) -> None:
        parent = self.parent_op
        if parent and parent.name != "scf.forall.in_parallel" and not isinstance(parent, UnknownOp):
            raise self.error(f"expected 'scf.forall.in_parallel' parent, got '{parent.name}'")
        super().verify()
