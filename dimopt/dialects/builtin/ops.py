"""The ops of the builtin dialect."""

from __future__ import annotations

from dimopt.ir import (
    EXECUTE,
    FOLD,
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    SYMBOL_TABLE,
    Body,
    Era,
    Operands,
    Operation,
    OptionalAttr,
    Results,
)
from dimopt.ir.operation import RootOp
from dimopt.ir.symbols import verify_held_by_table
from dimopt.syntax import kinds


class ModuleOp(RootOp, name="builtin.module"):
    """A list of functions, globals and other modules."""

    sym_name = OptionalAttr(kinds.SYMBOL_NAME)
    sym_visibility = OptionalAttr(kinds.STRING)
    body = Body()

    syntax = "($sym_name^)? attr-dict-with-keyword $body"
    traits = (ISOLATED, SYMBOL_TABLE, NO_TERMINATOR, GRAPH_REGIONS)
    former_names = {"module": Era.Y2021}
    default_dialect = "builtin"

    def verify(self) -> None:
        if self.sym_name is not None:
            verify_held_by_table(self)
        if self.body.entry.arguments:
            raise self.error("region should have no arguments")
        for key in self.discardable_attributes:
            if "." not in key:
                raise self.error(
                    f"can only contain attributes with dialect-prefixed names, found: '{key}'"
                )


class UnrealizedConversionCastOp(Operation, name="builtin.unrealized_conversion_cast"):
    """Values of some types standing in for values of others, midway through a conversion."""

    inputs = Operands()
    outputs = Results()

    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"
    traits = (PURE,)
    promises = {FOLD, EXECUTE}

    def verify(self) -> None:
        if not self.outputs:
            raise self.error("expected at least one result for cast operation")
