"""The ops of `bufferization`."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.tensor.sized import listed_size, may_have_same_shape, verify_size_count
from dimopt.ir import (
    ANY_MEMREF,
    ANY_TENSOR,
    EXECUTE,
    FACTS,
    I1,
    INDEX,
    SINCE_MLIR19,
    SINCE_MLIR22,
    SPECULATED,
    UNTIL_MLIR19,
    Attr,
    Axis,
    Constraint,
    ContainerType,
    DictionaryAttr,
    Effect,
    MemRefType,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    Result,
    Results,
    ShapedResults,
    ShapedType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import ANY, PRESENT

_ACCESS = "(`restrict` $restrict^)? (`writable` $writable^)?"


class BufferizationOp(Operation):
    known_in = SINCE_MLIR19
    promises = {EXECUTE}


class Transfer(BufferizationOp, ShapedResults):
    """An op whose result, if it has one, starts as a copy of its first operand."""

    promises = {FACTS}

    def size_of(self, result: Value, axis: int) -> Axis | None:
        source = self.operands[0]
        return (source, axis) if isinstance(source.type, ShapedType) else None

    def verify(self) -> None:
        source, *others = (*self.operand_types, *self.result_types)
        for other in others:
            assert isinstance(source, ContainerType) and isinstance(other, ContainerType)
            if source.element is not other.element:
                raise self.error("requires the same element type for all operands and results")
            if not may_have_same_shape(source, other):
                raise self.error("requires the same shape for all operands and results")


class Properties(Directive):
    """` <{memory_space = 1}>`. It writes its own space."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("<"):
            draft.attributes.update(parser.dictionary())
            parser.expect(">")

    def write(self, printer: Printer, op: Operation) -> None:
        if entries := {key: op.attributes[key] for key in self.names if key in op.attributes}:
            printer.write(f" <{printer.show(DictionaryAttr(entries))}>")


class AllocTensorOp(BufferizationOp, ShapedResults, name="bufferization.alloc_tensor"):
    """A tensor that will have a buffer of its own: a copy of `copy`, or else undefined."""

    dynamic_sizes = Operands(INDEX)
    copy = OptionalOperand(like="result")
    size_hint = OptionalOperand(INDEX)
    memory_space = OptionalAttr(ANY)
    result = Result(TensorType)

    syntax = (
        "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? "
        "`` @mlir24 custom<Properties>($memory_space) attr-dict `:` type($result)"
    )
    promises = {FACTS}
    size_lists = {"result": "dynamic_sizes"}

    def effects(self) -> Effect:
        return Effect.ALLOCATE

    def verify(self) -> None:
        if self.copy is None:
            verify_size_count(self, self.result.type, self.dynamic_sizes)
        elif self.dynamic_sizes:
            raise self.error("dynamic sizes not needed when copying a tensor")

    def size_of(self, result: Value, axis: int) -> OpFoldResult | Axis:
        if self.copy:
            return self.copy, axis
        return listed_size(self.result.type, self.dynamic_sizes, axis)


class DeallocTensorOp(BufferizationOp, name="bufferization.dealloc_tensor"):
    """Frees the buffer that a tensor will have."""

    tensor = Operand(ANY_TENSOR)

    syntax = "$tensor attr-dict `:` type($tensor)"


class CloneOp(Transfer, name="bufferization.clone"):
    """A copy of a buffer. Neither may be written afterwards."""

    source = Operand(ANY_MEMREF)
    result = Result(ANY_MEMREF)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def effects(self) -> Effect:
        return Effect.READ | Effect.ALLOCATE


_DESTINATION: Constraint[ContainerType] = Constraint(
    "a tensor or a memref", lambda type_: ANY_TENSOR.accepts(type_) or ANY_MEMREF.accepts(type_)
)


class MaterializeInDestinationOp(Transfer, name="bufferization.materialize_in_destination"):
    """Writes a tensor to a buffer, or gives it back to say that it belongs in that of `dest`."""

    source = Operand(ANY_TENSOR)
    dest = Operand(_DESTINATION)
    restrict = Attr(PRESENT, default=False)
    writable = Attr(PRESENT, default=False)
    result = OptionalResult(ANY_TENSOR)

    syntax = f"$source `in` {_ACCESS} $dest attr-dict `:` functional-type(operands, results)"

    def effects(self) -> Effect:
        return Effect.NONE if self.results else Effect.WRITE

    def verify(self) -> None:
        is_buffer = ANY_MEMREF.accepts(self.dest.type)
        if self.result_types != (() if is_buffer else (self.dest.type,)):
            raise self.error(
                "must have a result of the type of a tensor 'dest', and none for a memref"
            )
        if self.restrict and not is_buffer:
            raise self.error("'restrict' is valid only for memref destinations")
        if self.writable != is_buffer:
            raise self.error(
                "'writable' must be specified if and only if the destination is of memref type"
            )
        if isinstance(self.source.type, ShapedType) != isinstance(self.dest.type, ShapedType):
            raise self.error("source/destination shapes are incompatible")
        super().verify()


class ImpliedTensor(Directive):
    """A buffer's type, which in mlir19 also gives that of the tensor."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, buffer = parser.position, parser.type()
        tensor: Type
        if isinstance(buffer, MemRefType):
            tensor = TensorType(buffer.shape, buffer.element)
        elif isinstance(buffer, UnrankedMemRefType):
            tensor = UnrankedTensorType(buffer.element)
        else:
            raise parser.error("expected a memref type", at)
        draft.types.update(buffer=[buffer], tensor=[tensor])

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.buffer.type))


class Conversion(Transfer):
    """Between a tensor and a buffer, whose types must have the same `?` too."""

    def verify(self) -> None:
        super().verify()
        types = (*self.operand_types, *self.result_types)
        if len({each.shape if isinstance(each, ShapedType) else None for each in types}) > 1:
            raise self.error("failed to verify that specified tensor and buffer types match")


class ToTensorOp(Conversion, name="bufferization.to_tensor"):
    """What a buffer holds now, as a tensor."""

    buffer = Operand(ANY_MEMREF)
    restrict = Attr(PRESENT, default=False)
    writable = Attr(PRESENT, default=False)
    tensor = Result(ANY_TENSOR)

    syntax = {
        UNTIL_MLIR19: f"$buffer {_ACCESS} attr-dict `:` custom<ImpliedTensor>()",
        SINCE_MLIR22: f"$buffer {_ACCESS} attr-dict `:` type($buffer) `to` type($tensor)",
    }

    def effects(self) -> Effect:
        return Effect.READ


class ToBufferOp(Conversion, name="bufferization.to_buffer"):
    """A buffer that holds a tensor."""

    tensor = Operand(ANY_TENSOR)
    read_only = Attr(PRESENT, default=False)
    buffer = Result(ANY_MEMREF)

    syntax = {
        UNTIL_MLIR19: "$tensor (`read_only` $read_only^)? attr-dict `:` custom<ImpliedTensor>()",
        SINCE_MLIR22: (
            "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)"
        ),
    }
    traits = (SPECULATED,)
    former_names = {"bufferization.to_memref": UNTIL_MLIR19}

    def effects(self) -> Effect:
        """Two that may be written are two buffers, and must not be merged."""
        return Effect.NONE if self.read_only else Effect.ALLOCATE


class OnePerRetained(Directive):
    """No text: there is a result for each retained buffer."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types["ownerships"] = [I1] * len(draft.parts.get("retained", ()))

    def write(self, printer: Printer, op: Operation) -> None:
        pass


class DeallocOp(BufferizationOp, name="bufferization.dealloc"):
    """Frees each buffer whose condition holds, unless a retained one shares its memory.

    A result says whether its retained buffer has taken over such memory.
    """

    memrefs = Operands(ANY_MEMREF)
    conditions = Operands(I1)
    retained = Operands(ANY_MEMREF)
    ownerships = Results(I1)

    syntax = (
        "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? "
        "(`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict "
        "`` custom<OnePerRetained>()"
    )

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.ownerships):
            raise self.error("must have the same number of results as retained operands")
