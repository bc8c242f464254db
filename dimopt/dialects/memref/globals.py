"""Named buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.memref.alignment import ALIGNMENT, ALIGNMENT_CLAUSE
from dimopt.dialects.tensor.sized import flat_index
from dimopt.ir import (
    EXECUTE,
    PURE,
    UNIT,
    Attr,
    Attribute,
    DenseAttr,
    MemRefType,
    Operation,
    OptionalAttr,
    Result,
    ShapedType,
    TensorType,
    Value,
    attribute_type,
    lookup_symbol,
)
from dimopt.ir.symbols import verify_held_by_table
from dimopt.syntax import Directive, Draft, OpParser, Parser, Printer
from dimopt.syntax.kinds import (
    ANY,
    PRESENT,
    STRING,
    SYMBOL,
    SYMBOL_NAME,
    TypeOf,
)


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
        f"custom<MemRefAndContents>($type, $initial_value) {ALIGNMENT_CLAUSE} attr-dict"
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


def constant_element(memref: Value, indices: Sequence[int | None]) -> Attribute | None:
    """The element of a constant global. The indices need not be known if it is a splat."""
    getter = memref.op
    target = lookup_symbol(getter, getter.symbol) if isinstance(getter, GetGlobalOp) else None
    contents = target.initial_value if isinstance(target, GlobalOp) and target.constant else None
    if not isinstance(contents, DenseAttr):
        return None
    flat = 0 if contents.is_splat else flat_index(indices, contents.type.shape)
    return None if flat is None else contents.scalar_at(flat)
