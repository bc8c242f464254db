"""The ub ops."""

from dimopt.ir import (
    CONSTANT,
    EXECUTE,
    SINCE_MLIR22,
    TERMINATOR,
    Attr,
    OpaqueAttr,
    Operation,
    Result,
)
from dimopt.ir.attributes import dialect_attribute_name
from dimopt.syntax.kinds import Raw

POISON = OpaqueAttr("#ub.poison")


class PoisonOp(Operation, name="ub.poison"):
    """A value that is not defined, and that taints whatever is computed from it."""

    value = Attr(Raw(OpaqueAttr), default=POISON)
    result = Result()

    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"
    traits = (CONSTANT,)
    promises = {EXECUTE}

    def verify(self) -> None:
        if not dialect_attribute_name(self.value):
            raise self.error("attribute 'value' must be a poison attribute")


class UnreachableOp(Operation, name="ub.unreachable"):
    """Ends a block that no correct run reaches."""

    syntax = "attr-dict"
    traits = (TERMINATOR,)
    promises = {EXECUTE}
    known_in = SINCE_MLIR22
