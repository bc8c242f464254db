"""The memref ops that allocate, name, read and write buffers; those for views are in `views`."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.memref.layouts import symbol_count
from dimopt.dialects.memref.views import (
    AssumeAlignmentOp,
    CastOp,
    CollapseShapeOp,
    ExpandShapeOp,
    SubViewOp,
)
from dimopt.dialects.tensor.sized import (
    DimLike,
    SizedResults,
    listed_size,
    may_have_same_shape,
    verify_size_count,
)
from dimopt.ir import (
    ANY_MEMREF,
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PATTERNS,
    PURE,
    UNIT,
    Attr,
    Attribute,
    Effect,
    IntegerAttr,
    MemRefType,
    Mixed,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    Result,
    ShapedType,
    TensorType,
    Value,
    attribute_type,
    element_type,
    lookup_symbol,
)
from dimopt.ir.symbols import verify_held_by_table
from dimopt.ir.types import I64
from dimopt.syntax import Directive, Draft, OpParser, Parser, Printer
from dimopt.syntax.kinds import (
    ANY,
    BOOL,
    PRESENT,
    STRING,
    SYMBOL,
    SYMBOL_NAME,
    Integer,
    Kind,
    TypeOf,
)

__all__ = [
    "AllocLike",
    "AllocOp",
    "AllocaOp",
    "AssumeAlignmentOp",
    "CastOp",
    "CollapseShapeOp",
    "CopyOp",
    "DeallocOp",
    "DimOp",
    "ExpandShapeOp",
    "GetGlobalOp",
    "GlobalOp",
    "LoadOp",
    "RankOp",
    "StoreOp",
    "SubViewOp",
]


class _Alignment(Integer):
    def __init__(self) -> None:
        super().__init__(I64)
        self.description += " whose value is a power of two > 0"

    def accepts(self, attribute: Attribute) -> bool:
        if not (isinstance(attribute, IntegerAttr) and super().accepts(attribute)):
            return False
        return attribute.value > 0 and attribute.value.bit_count() == 1


ALIGNMENT = _Alignment()
_ALIGNMENT_CLAUSE = "@mlir24 (`alignment` `=` $alignment^)?"


class AllocLike(SizedResults):
    """A new buffer with no defined contents."""

    dynamic_sizes = Operands(INDEX)
    symbol_operands = Operands(INDEX)
    alignment = OptionalAttr(ALIGNMENT)
    memref = Result(MemRefType)

    syntax = (
        f"`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? {_ALIGNMENT_CLAUSE} "
        "attr-dict `:` type($memref)"
    )
    promises = {FACTS}

    def effects(self) -> Effect:
        return Effect.ALLOCATE

    def verify(self) -> None:
        verify_size_count(self, self.memref.type, self.dynamic_sizes)
        if len(self.symbol_operands) != (wanted := symbol_count(self.memref.type)):
            raise self.error(
                "symbol operand count does not equal memref symbol count: "
                f"expected {wanted}, got {len(self.symbol_operands)}"
            )

    def size_of(self, result: Value, axis: int) -> Mixed:
        return listed_size(self.memref.type, self.dynamic_sizes, axis)


class AllocOp(AllocLike, name="memref.alloc"):
    """A new buffer on the heap."""

    result_name = "alloc"
    promises = {PATTERNS, EXECUTE}


class AllocaOp(AllocLike, name="memref.alloca"):
    """A new buffer on the stack."""

    result_name = "alloca"
    promises = {PATTERNS, EXECUTE}


class DeallocOp(Operation, name="memref.dealloc"):
    """Frees a buffer."""

    memref = Operand(ANY_MEMREF)

    syntax = "$memref attr-dict `:` type($memref)"
    promises = {PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE


class _OfAnyMemRef(Operation):
    source = Operand(ANY_MEMREF)


class DimOp(_OfAnyMemRef, DimLike, name="memref.dim"):
    """The size of an axis."""

    promises = {FOLD, PATTERNS, FACTS, EXECUTE}


class RankOp(Operation, name="memref.rank"):
    """The number of axes."""

    memref = Operand(ANY_MEMREF)
    result = Result(INDEX)

    syntax = "$memref attr-dict `:` type($memref)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, BOUNDS, EXECUTE}


class _Access(Operation):
    memref = Operand(MemRefType)
    indices = Operands(INDEX)
    nontemporal = OptionalAttr(BOOL)
    alignment = OptionalAttr(ALIGNMENT)


class AccessHints(Directive):
    """` alignment(8) nontemporal(true)`: each is optional, and they are read in any order."""

    def _kind(self, name: str) -> Kind[Any]:
        return ALIGNMENT if name == "alignment" else BOOL

    def read(self, parser: OpParser, draft: Draft) -> None:
        while (name := parser.peek()) in self.names and name not in draft.attributes:
            parser.expect(name, "(")
            if attribute := self._kind(name).read(parser):
                draft.attributes[name] = attribute
            parser.expect(")")

    def write(self, printer: Printer, op: Operation) -> None:
        for name in self.names:
            if attribute := op.attributes.get(name):
                printer.write(f" {name}({self._kind(name).spell(attribute, printer.show)})")


def _access_syntax(hints: str) -> str:
    clauses = f"@mlir24 custom<AccessHints>({hints})"
    return f"$memref `[` $indices `]` `` {clauses} attr-dict `:` type($memref)"


class LoadOp(_Access, name="memref.load"):
    """Reads one element."""

    invariant = OptionalAttr(BOOL)
    result = Result(like="memref", via=element_type)

    syntax = _access_syntax("$alignment, $nontemporal, $invariant")
    promises = {CONVERT, PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ

    def verify(self) -> None:
        if len(self.indices) != (rank := self.memref.type.rank):
            raise self.error(
                f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}"
            )


class _Storing(Operation):
    value = Operand(like="memref", via=element_type)


class StoreOp(_Storing, _Access, name="memref.store"):
    """Writes one element."""

    syntax = "$value `,` " + _access_syntax("$alignment, $nontemporal")
    promises = {CONVERT, PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")


class CopyOp(_OfAnyMemRef, name="memref.copy"):
    """Copies every element to a buffer of the same shape."""

    target = Operand(ANY_MEMREF)

    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"
    promises = {PATTERNS, FACTS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ | Effect.WRITE

    def verify(self) -> None:
        if self.source.type.element is not self.target.type.element:
            raise self.error("requires the same element type for all operands")
        if not may_have_same_shape(self.source.type, self.target.type):
            raise self.error("requires the same shape for all operands")


def _read_contents(parser: OpParser, type_: MemRefType) -> Attribute:
    at = parser.position
    if not parser.peek().startswith(("dense", "sparse")):
        return parser.attribute()
    text = f"{parser.take()} : {TensorType(type_.shape, type_.element)}"
    return Parser(parser.tables, text, origin=lambda: parser.place.offset_of(at)).attribute()


class MemRefAndContents(Directive):
    """`memref<2xi32> = dense<1>` or `= uninitialized`. The contents' type is implied."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, type_ = parser.position, parser.type()
        if not isinstance(type_, MemRefType) or type_.dynamic_axes:
            raise parser.error(f"type should be static shaped memref, but got '{type_}'", at)
        draft.set(self.names[0], type_)
        if parser.accept("="):
            is_blank = parser.accept("uninitialized")
            draft.set(self.names[1], UNIT if is_blank else _read_contents(parser, type_))

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(op.type))
        if op.initial_value is UNIT:
            printer.write(" = uninitialized")
        elif op.initial_value:
            printer.write(f" = {printer.show(op.initial_value).rpartition(' : ')[0]}")


class GlobalOp(Operation, name="memref.global"):
    """A named buffer. With no initial value it is defined elsewhere; `unit` is no contents."""

    sym_name = Attr(SYMBOL_NAME)
    sym_visibility = OptionalAttr(STRING)
    type = Attr(TypeOf(MemRefType))
    initial_value = OptionalAttr(ANY)
    constant = Attr(PRESENT, default=False)
    alignment = OptionalAttr(ALIGNMENT)

    syntax = (
        "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` "
        f"custom<MemRefAndContents>($type, $initial_value) {_ALIGNMENT_CLAUSE} attr-dict"
    )
    promises = {EXECUTE}

    def verify(self) -> None:
        verify_held_by_table(self)
        if self.type.dynamic_axes:
            raise self.error(f"type should be static shaped memref, but got '{self.type}'")
        if self.initial_value is None or self.initial_value is UNIT:
            return
        given = attribute_type(self.initial_value)
        if not isinstance(given, ShapedType):
            raise self.error(
                "initial value should be a unit or elements attribute, "
                f"but got {self.initial_value}"
            )
        if (given.shape, given.element) != (self.type.shape, self.type.element):
            wanted = TensorType(self.type.shape, self.type.element)
            raise self.error(
                f"initial value expected to be of type '{wanted}', but was of type '{given}'"
            )


class GetGlobalOp(Operation, name="memref.get_global"):
    """The buffer of a `memref.global`."""

    symbol = Attr(SYMBOL, "name")
    result = Result(MemRefType)

    syntax = "$symbol `:` type($result) attr-dict"
    traits = (PURE,)
    promises = {EXECUTE}

    def verify_symbols(self) -> None:
        target = lookup_symbol(self, self.symbol)
        if not isinstance(target, GlobalOp):
            raise self.error(f"'{self.symbol}' does not reference a valid global memref")
        if self.result.type is not target.type:
            raise self.error(
                f"result type '{self.result.type}' does not match type '{target.type}' "
                f"of the global memref @{self.symbol}"
            )
