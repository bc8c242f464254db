"""Globals as 2021 wrote them, which `flow`, `hal` and `vm` each had a copy of."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.util.base import (
    LOAD,
    STORE,
    UNSTATED,
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    GlobalStore,
)
from dimopt.dialects.util.types import DEVICE
from dimopt.ir import (
    CONVERT,
    Attr,
    Attribute,
    Era,
    FunctionLike,
    FunctionType,
    OpaqueAttr,
    OptionalAttr,
    Type,
    attribute_type,
    lookup_symbol,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import SYMBOL


def implied_type(value: Attribute) -> Type | None:
    """The type of a global that is written with only this initial value.

    Another dialect's attribute may have a type that its text does not show.
    """
    if (stated := attribute_type(value)) or not isinstance(value, OpaqueAttr):
        return stated
    return DEVICE if value.name.startswith("#hal.device.") else UNSTATED


class TypeOrValue(Directive):
    """`: type`, `= value`, or both where the value has another type. It writes its own space."""

    equals = " ="

    def read(self, parser: OpParser, draft: Draft) -> None:
        type_ = parser.type() if parser.accept(":") else None
        if parser.accept("=") or type_ is None:
            at, value = parser.position, parser.attribute()
            draft.set(self.names[1], value)
            type_ = type_ or implied_type(value)
            if type_ is None:
                raise parser.error("expected a typed attribute, or ':' and the global's type", at)
        draft.set(self.names[0], type_)

    def write(self, printer: Printer, op: Any) -> None:
        type_, value = (getattr(op, name) for name in self.names)
        is_implied = value is not None and implied_type(value) is type_
        if not is_implied:
            printer.write(f" : {printer.show(type_)}")
        if value is not None:
            printer.write(f"{self.equals if is_implied else ' ='} {printer.show(value)}")


class TypeOrBareValue(TypeOrValue):
    """The same with no `=`."""

    equals = ""


def variable_format(directive: str) -> str:
    return (
        "$sym_name (`mutable` $is_mutable^)? (`init` `(` $init^ `)`)? "
        f"`` custom<{directive}>($global_type, $initial_value) attr-dict-with-keyword"
    )


class VariableLike(GlobalLike):
    """A global whose first value may come from a function."""

    init = OptionalAttr(SYMBOL, "initializer", known_in=Era.Y2021)

    promises = {CONVERT}

    @property
    def initializer(self) -> str | None:
        return self.init

    def verify(self) -> None:
        if self.init is not None and self.initial_value is not None:
            raise self.error("variables can have either an initializer or an initial value")
        super().verify()

    def verify_symbols(self) -> None:
        if self.init is None:
            return
        function = lookup_symbol(self, self.init)
        if not isinstance(function, FunctionLike):
            raise self.error(f"initializer function @{self.init} not found")
        if function.function_type is not FunctionType((), [self.global_type]):
            raise self.error(
                f"initializer type mismatch; variable @{self.sym_name} is '{self.global_type}' "
                f"but initializer function @{self.init} is '{function.function_type}'"
            )


class VariableLoad(GlobalLoad):
    global_name = Attr(SYMBOL, "variable")

    syntax = LOAD
    known_in = Era.Y2021
    promises = {CONVERT}


class VariableStore(GlobalStore):
    global_name = Attr(SYMBOL, "variable")

    syntax = STORE
    known_in = Era.Y2021
    promises = {CONVERT}

    def verify_symbols(self) -> None:
        super().verify_symbols()
        if (target := self.target()) and not target.is_mutable:
            raise self.error(f"variable @{target.sym_name} is not mutable and cannot be stored to")


class VariableAddress(GlobalAddress):
    global_name = Attr(SYMBOL, "variable")

    syntax = LOAD
    known_in = Era.Y2021
    promises = {CONVERT}
