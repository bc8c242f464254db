"""`util.global` and its accesses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import dimopt.dialects.util.variables  # noqa: F401 (it defines `TypeOrValue`)
from dimopt.dialects.util.base import (
    LOAD,
    STORE,
    UNSTATED,
    GlobalAccess,
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    GlobalStore,
    IndirectLoad,
    IndirectStore,
)
from dimopt.dialects.util.types import POINTER
from dimopt.ir import CONVERT, SINCE_MLIR19, Attr, Era, OptionalAttr, Result, TypeAttr
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import ANY, PRESENT, VISIBILITY

IMMUTABLE = "(`immutable` $is_immutable^)? "
GLOBAL = (
    "custom<ShownVisibility>($sym_visibility) (`mutable` $is_mutable^)? $sym_name "
    "@mlir24 prop-dict attr-dict `` custom<TypeOrValue>($global_type, $initial_value)"
)


class ShownVisibility(Directive):
    """A symbol's visibility, which IREE writes even when it is `public`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if VISIBILITY.is_next(parser) and (word := parser.take()) != "public":
            draft.set(self.names[0], word)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(op.sym_visibility or "public")


class GlobalLoadOp(GlobalLoad, name="util.global.load"):
    """Reads a global."""

    is_immutable = Attr(PRESENT, default=False)

    syntax = IMMUTABLE + LOAD
    known_in = SINCE_MLIR19

    def result_names(self) -> Sequence[str]:
        return (self.global_name,)

    def verify_symbols(self) -> None:
        super().verify_symbols()
        if self.is_immutable and (target := self.target()) and target.is_mutable:
            raise self.error("is marked as immutable but the global is mutable")


class GlobalStoreOp(GlobalStore, name="util.global.store"):
    """Writes a global. An immutable one may be written only while initializers run."""

    syntax = STORE
    known_in = SINCE_MLIR19
    promises = {CONVERT}


class GlobalOp(GlobalLike, name="util.global"):
    """A named value that outlives calls."""

    inlining_policy = OptionalAttr(ANY)

    syntax = GLOBAL
    known_in = SINCE_MLIR19
    load_op = GlobalLoadOp
    store_op = GlobalStoreOp

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        """The generic form needs the type, which a load or a store can tell."""
        if self.global_type is not UNSTATED:
            return
        for op in self.block.owner.find(GlobalAccess):
            if isinstance(op, GlobalLoad | GlobalStore) and op.target() is self:
                form.inherent["type"] = TypeAttr((*op.operand_types, *op.result_types)[0])
                return
        raise self.error("has no generic form, because nothing in the file states its type")


class GlobalAddressOp(GlobalAddress, name="util.global.address"):
    """A pointer to a global."""

    is_immutable = Attr(PRESENT, default=False)
    result = Result(POINTER)

    syntax = IMMUTABLE + LOAD
    known_in = SINCE_MLIR19

    def result_names(self) -> Sequence[str]:
        return (f"ptr_{self.global_name}",)


class GlobalLoadIndirectOp(IndirectLoad, name="util.global.load.indirect"):
    """Reads a global through a pointer."""

    is_immutable = Attr(PRESENT, default=False)

    syntax = f"{IMMUTABLE}{IndirectLoad.syntax}"
    known_in = SINCE_MLIR19


class GlobalStoreIndirectOp(IndirectStore, name="util.global.store.indirect"):
    """Writes a global through a pointer."""

    known_in = SINCE_MLIR19
