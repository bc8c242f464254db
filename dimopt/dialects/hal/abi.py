"""The wrappers around a public function: buffer views in and out, and the fences between."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.hal.base import HalOp
from dimopt.dialects.hal.types import BUFFER_VIEW, FENCE, FENCE_FLAGS
from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.dims import SizedType, verify_dims
from dimopt.dialects.util.types import DEVICE
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    I32,
    I64,
    INDEX,
    PURE,
    SINCE_MLIR22,
    SPECULATED,
    UNTIL_MLIR19,
    UNTIL_MLIR22,
    Attr,
    Axis,
    DenseArrayAttr,
    Effect,
    Era,
    IntegerAttr,
    Operand,
    Operands,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
    ShapedResults,
    TensorType,
    Value,
    constant_int,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Draft, OpParser, Printer
from dimopt.syntax.generic import SEGMENTS
from dimopt.syntax.kinds import ANY, INDEX_INT, PRESENT, STRING, TYPE

_AFFINITY = "(`on` `(` $affinity^ `)`)?"
_WAIT = "(`wait` `(` $wait_fence^ `)` `=` `` `>`)?"


class EncodedType(SizedType):
    """`encoding as type{dims}`, with just the type where the buffer has the same."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        start = parser.position
        draft.set(self.names[2], parser.type())
        if not parser.accept("as"):
            parser.position = start
        super().read(parser, draft)

    def write(self, printer: Printer, op: Any) -> None:
        if (encoding := getattr(op, self.names[2])) is not getattr(op, self.names[0]).type:
            printer.write(f"{printer.show(encoding)} as ")
        super().write(printer, op)


class TensorImportOp(HalOp, ShapedResults, name="hal.tensor.import"):
    """The tensor in a buffer or a buffer view."""

    source = Operand()
    target_encoding = Attr(TYPE)
    target_dims = Operands(INDEX)
    consume = Attr(PRESENT, default=False, known_in=SINCE_MLIR22)
    wait_fence = OptionalOperand(FENCE)
    byte_offset = OptionalOperand(INDEX)
    label = OptionalAttr(STRING, "name")
    affinity = OptionalAttr(ANY)
    target = Result(TensorType)

    syntax = (
        f"{_AFFINITY} {_WAIT} (`consume` $consume^)? $source "
        "@mlir24 (`offset` `(` $byte_offset^ `)`)? ($label^)? `:` type($source) "
        "`->` custom<EncodedType>($target, $target_dims, $target_encoding) attr-dict"
    )
    traits = (SPECULATED,)
    promises = {CONVERT, FACTS, EXECUTE}
    size_lists = {"target": "target_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.target.type, self.target_dims, axis)

    def effects(self) -> Effect:
        return Effect.ANY if self.consume else Effect.READ

    def verify(self) -> None:
        verify_dims(self, len(self.target.type.dynamic_axes), self.target_dims)

    def adopt_generic(self) -> None:
        if len(self.segments) == 3:
            self.segments += (0,)
            self.eras = self.eras & UNTIL_MLIR22 or self.eras
        else:
            self.eras = Era.MLIR24

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR22:
            form.inherent[SEGMENTS] = DenseArrayAttr(self.segments[:3], I32)


class TensorExportOp(HalOp, name="hal.tensor.export"):
    """A buffer or a buffer view that holds a tensor."""

    source = Operand(TensorType)
    source_encoding = Attr(TYPE)
    source_dims = Operands(INDEX)
    label = OptionalAttr(STRING, "name")
    affinity = OptionalAttr(ANY)
    target = Result()

    syntax = (
        f"{_AFFINITY} $source ($label^)? "
        "`:` custom<EncodedType>($source, $source_dims, $source_encoding) "
        "`->` type($target) attr-dict"
    )
    traits = (SPECULATED,)
    promises = {FACTS, EXECUTE}
    size_lists = {"source": "source_dims"}

    def effects(self) -> Effect:
        return Effect.ALLOCATE

    def verify(self) -> None:
        verify_dims(self, len(self.source.type.dynamic_axes), self.source_dims)


class TensorAliasOp(HalOp, ShapedResults, name="hal.tensor.alias"):
    """Gives back a tensor, and has it kept in the caller's `storage`."""

    source = Operand(TensorType)
    source_dims = Operands(INDEX)
    storage = Operand()
    wait_fence = OptionalOperand(FENCE)
    affinity = OptionalAttr(ANY)
    result = Result(TensorType, like="source")

    syntax = (
        f"{_AFFINITY} {_WAIT} $source `:` custom<SizedType>($source, $source_dims) "
        "`to` $storage `:` type($storage) attr-dict"
    )
    traits = (SPECULATED,)
    promises = {FACTS, EXECUTE}
    size_lists = {"source": "source_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.source.type, self.source_dims, axis)

    def verify(self) -> None:
        verify_dims(self, len(self.source.type.dynamic_axes), self.source_dims)


class TensorBarrierOp(HalOp, ShapedResults, name="hal.tensor.barrier"):
    """Gives back its tensors, and signals a fence once they are ready."""

    sources = Operands(TensorType)
    signal_fence = Operand(FENCE)
    ready = Results(TensorType, like="sources")

    syntax = (
        "`join` `(` ($sources^ `:` type($sources))? `)` `=` `` `>` "
        "$signal_fence `:` type($signal_fence) attr-dict-with-keyword"
    )
    promises = {FACTS, EXECUTE}

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.sources[result.index], axis


class BufferViewDimOp(HalOp, name="hal.buffer_view.dim"):
    """The size of an axis of a buffer view."""

    buffer_view = Operand(BUFFER_VIEW)
    index = Attr(INDEX_INT)
    result = Result(INDEX)

    syntax = (
        "`<` $buffer_view `:` type($buffer_view) `>` `` `[` $index `]` `:` type($result) "
        "attr-dict-with-keyword"
    )
    traits = (PURE,)
    promises = {FACTS, EXECUTE}


class DevicesGetOp(HalOp, name="hal.devices.get"):
    """The device with a given number."""

    index = Operand(INDEX)
    device = Result(DEVICE)

    syntax = "$index attr-dict `:` type($device)"
    traits = (PURE,)
    promises = {EXECUTE}

    def result_names(self) -> Sequence[str]:
        number = constant_int(self.index)
        return (f"device_{'n' if number is None else number}",)


class FenceCreateOp(HalOp, name="hal.fence.create"):
    """A new fence that has not been signalled."""

    device = Operand(DEVICE)
    flags = Attr(FENCE_FLAGS)
    result = Result(FENCE)

    syntax = (
        "`device` `(` $device `:` type($device) `)` `flags` `(` $flags `)` `:` type($result) "
        "attr-dict-with-keyword"
    )
    result_name = "fence"
    promises = {EXECUTE}

    def effects(self) -> Effect:
        return Effect.ALLOCATE

    def adopt_generic(self) -> None:
        flags = self.attributes.get("flags")
        if isinstance(flags, IntegerAttr) and flags.type is I32:
            self.attributes["flags"] = IntegerAttr(flags.value, I64)
            self.eras = Era.MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19 and isinstance(flags := form.inherent["flags"], IntegerAttr):
            form.inherent["flags"] = IntegerAttr(flags.value, I32)


class FenceSignalOp(HalOp, name="hal.fence.signal"):
    """Signals a fence."""

    fence = Operand(FENCE)

    syntax = "`<` $fence `:` type($fence) `>` attr-dict-with-keyword"
    promises = {EXECUTE}


def _await_format(flags: str) -> str:
    return (
        f"`until` `(` `[` $fences `]` `)` `timeout_millis` `(` $timeout_millis `)` {flags} "
        "`:` type($status) attr-dict-with-keyword"
    )


class FenceAwaitOp(HalOp, name="hal.fence.await"):
    """Waits for fences, and gives 0 if they were all signalled in time."""

    timeout_millis = Operand(I32)
    flags = Attr(FENCE_FLAGS, default=frozenset(), known_in=SINCE_MLIR22)
    fences = Operands(FENCE)
    status = Result(I32)

    syntax = {
        UNTIL_MLIR19: _await_format(""),
        SINCE_MLIR22: _await_format("`flags` `(` $flags `)`"),
    }
    result_name = "status"
    promises = {EXECUTE}

    def adopt_generic(self) -> None:
        if "flags" not in self.attributes:
            self.eras = Era.MLIR19
