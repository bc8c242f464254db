"""The ops of `iree_encoding`. An encoded tensor keeps its logical shape and its elements."""

from __future__ import annotations

from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.dims import ListedSizesOp
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    PURE,
    SINCE_MLIR19,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    Axis,
    Era,
    Operand,
    Operands,
    OpFoldResult,
    Result,
    ShapedResults,
    TensorType,
    Value,
    shapes_compatible,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax.generic import SEGMENTS

_OPERANDS = "attr-dict $source @mlir22..mlir24 (`encoding_dims` `` `{` $encoding_dims^ `}`)?"


class EncodingOp(ShapedResults):
    """`encoding_dims` are the sizes that the encoding leaves open. They change no element."""

    source = Operand(TensorType)
    result = Result(TensorType)

    traits = (PURE,)
    promises = {CONVERT, FACTS, EXECUTE}
    known_in = SINCE_MLIR19

    def verify_encodes(self, plain: TensorType, encoded: TensorType) -> None:
        if plain.encoding is not None:
            raise self.error(f"expects '{plain}' to have no encoding")
        if encoded.encoding is None:
            raise self.error(f"expects '{encoded}' to have an encoding")
        if plain.element is not encoded.element:
            raise self.error("cannot change the element type of the tensor")
        if plain.rank != encoded.rank:
            raise self.error("cannot change the rank of the tensor")
        if not shapes_compatible(plain.shape, encoded.shape):
            raise self.error("expected to preserve the logical shape of the tensor")


class SetEncodingOp(EncodingOp, name="iree_encoding.set_encoding"):
    """The same tensor, with an encoding."""

    encoding_dims = Operands(INDEX)

    syntax = f"{_OPERANDS} `:` type($source) `->` type($result)"

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.source, axis

    def verify(self) -> None:
        self.verify_encodes(self.source.type, self.result.type)


class UnsetEncodingOp(EncodingOp, ListedSizesOp, name="iree_encoding.unset_encoding"):
    """The same tensor with no encoding, cut down to the listed sizes."""

    result_dims = Operands(INDEX)
    encoding_dims = Operands(INDEX)

    syntax = f"{_OPERANDS} `:` type($source) `->` custom<SizedType>($result, $result_dims)"
    size_lists = {"result": "result_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.result_dims, axis)

    def verify(self) -> None:
        self.verify_encodes(self.result.type, self.source.type)
        super().verify()

    def adopt_generic(self) -> None:
        self.eras = SINCE_MLIR22 if self.segments else Era.MLIR19
        self.segments = self.segments or (1, len(self.operands) - 1, 0)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            del form.inherent[SEGMENTS]
