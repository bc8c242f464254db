"""The vector ops that mlir19 was the last era to have. `convert.py` says them in newer words."""

from __future__ import annotations

from dimopt.dialects.vector.base import FLAT_VECTOR, VectorOp, vectors_that
from dimopt.ir import (
    CONVERT,
    SIGNLESS,
    UNTIL_MLIR19,
    Attr,
    Operand,
    OptionalOperand,
    Result,
    Value,
    VectorType,
    element_type,
)
from dimopt.syntax import kinds

_AT_MOST_FLAT = vectors_that("vector of rank 0 or 1", lambda type_: type_.rank <= 1)


class Retired(VectorOp):
    known_in = UNTIL_MLIR19
    promises = {CONVERT}

    def verify_position(self, vector: VectorType, position: Value | None) -> None:
        if (position is not None) != bool(vector.rank):
            raise self.error("expected a position for a 1-D vector, and none for a 0-D vector")

    def verify_matrix(self, matrix: Value[VectorType], rows: int, columns: int) -> None:
        if min(rows, columns) < 1 or matrix.type is not VectorType(
            [rows * columns], element_type(self.results[0].type)
        ):
            raise self.error(f"cannot take a '{matrix.type}' for a {rows}x{columns} matrix")


class SplatOp(Retired, name="vector.splat"):
    """The vector whose elements are all one scalar."""

    source = Operand(like="result", via=element_type)
    result = Result(VectorType)

    syntax = "$source attr-dict `:` type($result)"


_POSITION = "`[` ($position^ `:` type($position))? `]`"


class ExtractElementOp(Retired, name="vector.extractelement"):
    """One element of a flat vector."""

    source = Operand(_AT_MOST_FLAT)
    position = OptionalOperand(SIGNLESS)
    result = Result(like="source", via=element_type)

    syntax = f"$source {_POSITION} attr-dict `:` type($source)"

    def verify(self) -> None:
        self.verify_position(self.source.type, self.position)


class InsertElementOp(Retired, name="vector.insertelement"):
    """A flat vector with one element replaced."""

    value = Operand(like="result", via=element_type)
    dest = Operand(like="result")
    position = OptionalOperand(SIGNLESS)
    result = Result(_AT_MOST_FLAT)

    syntax = f"$value `,` $dest {_POSITION} attr-dict `:` type($result)"

    def verify(self) -> None:
        self.verify_position(self.result.type, self.position)


class FlatTransposeOp(Retired, name="vector.flat_transpose"):
    """Transposes a matrix that is flattened column by column."""

    matrix = Operand(FLAT_VECTOR)
    rows = Attr(kinds.INT32)
    columns = Attr(kinds.INT32)
    result = Result(like="matrix")

    syntax = "$matrix attr-dict `:` type($matrix) `->` type($result)"

    def verify(self) -> None:
        self.verify_matrix(self.matrix, self.rows, self.columns)


class MatrixMultiplyOp(Retired, name="vector.matrix_multiply"):
    """The product of two matrices. All three are flattened column by column."""

    lhs = Operand(FLAT_VECTOR)
    rhs = Operand(FLAT_VECTOR)
    lhs_rows = Attr(kinds.INT32)
    lhs_columns = Attr(kinds.INT32)
    rhs_columns = Attr(kinds.INT32)
    result = Result(FLAT_VECTOR)

    syntax = "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        self.verify_matrix(self.lhs, self.lhs_rows, self.lhs_columns)
        self.verify_matrix(self.rhs, self.lhs_columns, self.rhs_columns)
        self.verify_matrix(self.result, self.lhs_rows, self.rhs_columns)
