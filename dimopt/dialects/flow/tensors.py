"""The tensor ops that run on the host, between dispatches. Each lists its dynamic sizes."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.dims import ListedSizesOp, ReinterpretOp, SameTensorOp, SizedType
from dimopt.ir import (
    EXECUTE,
    FACTS,
    INDEX,
    PURE,
    SINCE_MLIR19,
    SINCE_MLIR22,
    Attr,
    Effect,
    Operand,
    Operands,
    OpFoldResult,
    Result,
    ShapedResults,
    TensorType,
    Value,
    element_type,
)
from dimopt.syntax import Draft, OpParser, Printer
from dimopt.syntax.kinds import ANY

_ATTRIBUTES = "attr-dict-with-keyword"
_RESULT = "custom<SizedType>($result, $result_dims)"
_SOURCE = "custom<SizedType>($source, $source_dims)"


class HostOp(ListedSizesOp):
    known_in = SINCE_MLIR19
    promises = {FACTS, EXECUTE}


class NewTensorOp(HostOp, ShapedResults):
    """A tensor of the listed sizes, whose elements are undefined."""

    result_dims = Operands(INDEX)
    result = Result(TensorType)

    syntax = f"`:` {_RESULT} {_ATTRIBUTES}"
    size_lists = {"result": "result_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.result_dims, axis)


class TensorEmptyOp(NewTensorOp, name="flow.tensor.empty"):
    """A tensor whose elements are undefined."""

    traits = (PURE,)


class TensorAllocaOp(NewTensorOp, name="flow.tensor.alloca"):
    """A tensor whose elements are undefined, with storage of its own."""

    def effects(self) -> Effect:
        return Effect.ALLOCATE


class _Element(HostOp):
    value = Operand(like="result", via=element_type)


class TensorSplatOp(_Element, NewTensorOp, name="flow.tensor.splat"):
    """A tensor with the same value in every element."""

    syntax = f"$value `:` {_RESULT} {_ATTRIBUTES}"
    traits = (PURE,)


class _Copy(SameTensorOp):
    result = Result(TensorType, like="source")

    known_in = SINCE_MLIR19


class TensorCloneOp(_Copy, name="flow.tensor.clone"):
    """A copy of a tensor."""

    syntax = f"$source `:` {_SOURCE} {_ATTRIBUTES}"


class TensorTransferOp(_Copy, name="flow.tensor.transfer"):
    """A copy of a tensor on the device `target`."""

    target = Attr(ANY)

    syntax = f"$source `:` {_SOURCE} `to` $target {_ATTRIBUTES}"


class TensorBarrierOp(_Copy, name="flow.tensor.barrier"):
    """Gives back a tensor, and pins it to the device `target`."""

    target = Attr(ANY)

    syntax = f"$source `:` {_SOURCE} `on` $target {_ATTRIBUTES}"
    known_in = SINCE_MLIR22


class TensorEncodeOp(ReinterpretOp, name="flow.tensor.encode"):
    """The same elements under another encoding, which changes only how they are stored."""

    traits = (PURE,)
    known_in = SINCE_MLIR22

    def verify(self) -> None:
        super().verify()
        if self.source.type.element is not self.result.type.element:
            raise self.error("requires the same element type for its operand and its result")


class TensorLoadOp(HostOp, name="flow.tensor.load"):
    """One element of a tensor."""

    source = Operand(TensorType)
    source_dims = Operands(INDEX)
    indices = Operands(INDEX)
    result = Result(like="source", via=element_type)

    syntax = f"$source (`` `[` $indices^ `]`)? `:` {_SOURCE} {_ATTRIBUTES}"
    traits = (PURE,)
    size_lists = {"source": "source_dims"}


class WritesPart(HostOp, ShapedResults):
    """An op whose result is `target` with some elements replaced."""

    target = Operand(TensorType)
    target_dims = Operands(INDEX)
    indices = Operands(INDEX)
    result = Result(TensorType, like="target")

    traits = (PURE,)
    size_lists = {"target": "target_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.target.type, self.target_dims, axis)


class _StoredElement(HostOp):
    value = Operand(like="target", via=element_type)


class TensorStoreOp(_StoredElement, WritesPart, name="flow.tensor.store"):
    """A tensor with one element replaced."""

    syntax = (
        "$value `,` $target (`` `[` $indices^ `]`)? "
        f"`:` custom<SizedType>($target, $target_dims) {_ATTRIBUTES}"
    )


class TiedTarget(SizedType):
    """`%target as type{dims}`. The reader does not need the first two words."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.at_operand():
            parser.operand()
            parser.expect("as")
        super().read(parser, draft)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(f"{printer.name(op.target)} as ")
        super().write(printer, op)


class TensorUpdateOp(WritesPart, name="flow.tensor.update"):
    """A tensor with `part` written into it, starting at `indices`."""

    part = Operand(TensorType)
    part_dims = Operands(INDEX)

    syntax = (
        "$part `,` $target `[` $indices `]` `:` custom<SizedType>($part, $part_dims) "
        f"`->` custom<TiedTarget>($target, $target_dims) {_ATTRIBUTES}"
    )
    size_lists = {"target": "target_dims", "part": "part_dims"}

    def verify(self) -> None:
        super().verify()
        if self.part.type.element is not self.target.type.element:
            raise self.error("requires the same element type for the update and its target")


class TensorSliceOp(HostOp, ShapedResults, name="flow.tensor.slice"):
    """The part of a tensor that starts at `indices` and has the sizes `lengths`."""

    source = Operand(TensorType)
    source_dims = Operands(INDEX)
    indices = Operands(INDEX)
    lengths = Operands(INDEX)
    result_dims = Operands(INDEX)
    result = Result(TensorType)

    syntax = f"$source `[` $indices `for` $lengths `]` `:` {_SOURCE} `->` {_RESULT} {_ATTRIBUTES}"
    traits = (PURE,)
    size_lists = {"source": "source_dims", "result": "result_dims"}

    def verify(self) -> None:
        super().verify()
        source, result = self.source.type, self.result.type
        if (source.rank, source.element) != (result.rank, result.element):
            raise self.error("requires the same rank and element type for its source and result")

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.result_dims, axis)
