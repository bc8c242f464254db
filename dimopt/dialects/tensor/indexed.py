"""The tensor ops that read and write at given coordinates."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import (
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PADDING,
    PATTERNS,
    PURE,
    SHAPES,
    Attr,
    Axis,
    Constraint,
    Operand,
    Operands,
    Operation,
    Result,
    ShapedResults,
    TensorType,
    Value,
    element_type,
)
from dimopt.ir.constraints import is_signless
from dimopt.syntax.kinds import INT64_ARRAY, PRESENT

COORDINATES: Constraint[TensorType] = Constraint(
    "ranked tensor of signless integer or index values",
    lambda type_: isinstance(type_, TensorType) and is_signless(type_.element),
)


class ExtractOp(Operation, name="tensor.extract"):
    """One element."""

    tensor = Operand(TensorType)
    indices = Operands(INDEX)
    result = Result(like="tensor", via=element_type)

    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, SHAPES, EXECUTE, PADDING}
    result_name = "extracted"

    def verify(self) -> None:
        if len(self.indices) != self.tensor.type.rank:
            raise self.error("incorrect number of indices for extract_element")


class InsertOp(ShapedResults, name="tensor.insert"):
    """A tensor with one element replaced."""

    scalar = Operand(like="dest", via=element_type)
    dest = Operand(TensorType)
    indices = Operands(INDEX)
    result = Result(TensorType, like="dest")

    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, SHAPES, EXECUTE}
    result_name = "inserted"

    def verify(self) -> None:
        if len(self.indices) != self.dest.type.rank:
            raise self.error("incorrect number of indices")

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.dest, axis


class GatherOp(Operation, name="tensor.gather"):
    """For each row of `indices`, the part of `source` with those coordinates on `gather_dims`."""

    source = Operand(TensorType)
    indices = Operand(COORDINATES)
    gather_dims = Attr(INT64_ARRAY)
    unique = Attr(PRESENT, default=False)
    result = Result(TensorType)

    syntax = (
        "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? "
        "attr-dict `:` functional-type(operands, results)"
    )
    traits = (PURE,)
    promises = {FOLD, FACTS, EXECUTE}
    result_name = "gather"

    def verify(self) -> None:
        whole, indices = self.source.type, self.indices.type
        _verify_dims(self, "gather_dims", self.gather_dims, "source", whole, indices)
        _verify_parts(self, "result", self.result.type, self.gather_dims, whole, indices)


class ScatterOp(ShapedResults, name="tensor.scatter"):
    """`dest`, with a part of `source` put at each row of `indices`: the reverse of a gather."""

    source = Operand(TensorType)
    dest = Operand(TensorType)
    indices = Operand(COORDINATES)
    scatter_dims = Attr(INT64_ARRAY)
    unique = Attr(PRESENT, default=False)
    result = Result(TensorType)

    syntax = (
        "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` "
        "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)"
    )
    traits = (PURE,)
    promises = {FACTS, EXECUTE}
    result_name = "scatter"

    def verify(self) -> None:
        whole, indices = self.dest.type, self.indices.type
        _verify_dims(self, "scatter_dims", self.scatter_dims, "dest", whole, indices)
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")
        _verify_parts(self, "source", self.source.type, self.scatter_dims, whole, indices)

    def size_of(self, result: Value, axis: int) -> Axis | None:
        return (self.dest, axis) if self.dest.type is result.type else None


def _verify_dims(
    op: Operation, key: str, dims: Sequence[int], role: str, whole: TensorType, indices: TensorType
) -> None:
    if not dims:
        raise op.error(f"{key} must be non-empty")
    if min(dims) < 0:
        raise op.error(f"{key} value must be non-negative")
    if max(dims) >= whole.rank:
        raise op.error(f"{key} value must be smaller than {role} rank")
    if list(dims) != sorted(set(dims)):
        raise op.error(f"{key} values must be strictly increasing")
    if indices.shape[-1:] != (len(dims),):
        raise op.error(f"{key} length must match the size of last dimension of indices")


def _verify_parts(
    op: Operation,
    role: str,
    parts: TensorType,
    dims: Sequence[int],
    whole: TensorType,
    indices: TensorType,
) -> None:
    rows, axes = indices.shape[:-1], list(enumerate(whole.shape))
    full = whole.with_shape([*rows, *(1 if axis in dims else size for axis, size in axes)])
    reduced = whole.with_shape([*rows, *(size for axis, size in axes if axis not in dims)])
    if parts not in (full, reduced):
        raise op.error(
            f"{role} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' "
            f"(got: '{parts}')"
        )
