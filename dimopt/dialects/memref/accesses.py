"""The memref ops that read, write or prefetch one element."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.memref.alignment import ALIGNMENT
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FOLD,
    INDEX,
    PATTERNS,
    Attr,
    Effect,
    MemRefType,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    Result,
    element_type,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import (
    BOOL,
    INT32,
    Kind,
)


class ElementAccess(Operation):
    memref = Operand(MemRefType)
    indices = Operands(INDEX)

    def verify_index_count(self) -> None:
        if len(self.indices) != (rank := self.memref.type.rank):
            raise self.error(f"expected {rank} indices, but got {len(self.indices)}")


class _Access(ElementAccess):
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
                printer.write(f" {name}({self._kind(name).to_text(attribute, printer.show)})")


def _access_syntax(hints: str) -> str:
    clauses = f"@mlir24 custom<AccessHints>({hints})"
    return f"$memref `[` $indices `]` `` {clauses} attr-dict `:` type($memref)"


class LoadOp(_Access, name="memref.load"):
    """Reads one element."""

    invariant = OptionalAttr(BOOL)
    result = Result(like="memref", via=element_type)

    syntax = _access_syntax("$alignment, $nontemporal, $invariant")
    promises = {FOLD, CONVERT, PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ

    def verify(self) -> None:
        if len(self.indices) != (rank := self.memref.type.rank):
            raise self.error(
                f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}"
            )


class Storing(Operation):
    value = Operand(like="memref", via=element_type)


class StoreOp(Storing, _Access, name="memref.store"):
    """Writes one element."""

    syntax = "$value `,` " + _access_syntax("$alignment, $nontemporal")
    promises = {CONVERT, PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")


class PrefetchHints(Directive):
    """`read, locality<3>, data`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.set("is_write", parser.keyword("read", "write") == "write")
        parser.expect(",", "locality", "<")
        draft.set("locality", parser.integer(32))
        parser.expect(">", ",")
        draft.set("is_data_cache", parser.keyword("data", "instr") == "data")

    def write(self, printer: Printer, op: Any) -> None:
        access, cache = "write" if op.is_write else "read", "data" if op.is_data_cache else "instr"
        printer.write(f"{access}, locality<{op.locality}>, {cache}")


PREFETCH_HINTS = "custom<PrefetchHints>($is_write, $locality, $is_data_cache)"


class PrefetchLike(Operation):
    """A hint to the cache, which changes no result and may name any address."""

    is_write = Attr(BOOL, "isWrite")
    locality = Attr(INT32, "localityHint")
    is_data_cache = Attr(BOOL, "isDataCache")

    promises = {EXECUTE}

    def verify(self) -> None:
        if not 0 <= self.locality <= 3:
            raise self.error(f"needs a locality from 0 to 3, but got {self.locality}")


class PrefetchOp(ElementAccess, PrefetchLike, name="memref.prefetch"):
    """Asks for an element to be brought into the cache."""

    syntax = f"$memref `[` $indices `]` `,` {PREFETCH_HINTS} attr-dict `:` type($memref)"

    def verify(self) -> None:
        super().verify()
        self.verify_index_count()
