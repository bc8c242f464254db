"""Types that globals often have: the address of one, and a device."""

from __future__ import annotations

from typing import Self

from dimopt.ir import SINCE_MLIR19, Constraint, Era, OpaqueType, Type
from dimopt.ir.interned import Formatter
from dimopt.syntax import Parser, dialect_type

DEVICE = OpaqueType("hal.device")


class PointerType(Type):
    """`!util.ptr<T>`, which was `!iree.ptr<T>` in 2021."""

    __match_args__ = ("target",)
    target: Type

    def __new__(cls, target: Type) -> Self:
        return cls._intern(target)

    def to_text(self, show: Formatter) -> str:
        dialect = "iree" if show.era_of(PointerType) is Era.Y2021 else "util"
        return f"!{dialect}.ptr<{show(self.target)}>"


POINTER: Constraint[PointerType] = Constraint(
    "a pointer-like reference", lambda type_: isinstance(type_, PointerType)
)


@dialect_type("util.ptr", "iree.ptr")
def read_pointer(parser: Parser, name: str) -> Type:
    parser.tables.style.note(PointerType, Era.Y2021 if name == "iree.ptr" else SINCE_MLIR19)
    return PointerType(parser.type())
