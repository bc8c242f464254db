"""The ub ops."""

from dimopt.ir import CONSTANT, EXECUTE, Attr, OpaqueAttr, Operation, Result
from dimopt.syntax.kinds import Raw

POISON = OpaqueAttr("#ub.poison")


class PoisonOp(Operation, name="ub.poison"):
    """A value that is not defined, and that taints whatever is computed from it."""

    value = Attr(Raw(OpaqueAttr), default=POISON)
    result = Result()

    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"
    traits = (CONSTANT,)
    promises = {EXECUTE}
