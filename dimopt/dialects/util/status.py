"""`util.status.check_ok`: a run-time check that IREE keeps at every optimization level."""

from __future__ import annotations

from dimopt.dialects.arith.ops import SelectOp
from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    I32,
    PATTERNS,
    SINCE_MLIR19,
    AssertLike,
    Operand,
    OptionalAttr,
    Value,
    constant_int,
)
from dimopt.syntax.kinds import STRING

# IREE's status codes.
OK = 0
INVALID_ARGUMENT = 3


class StatusCheckOkOp(AssertLike, name="util.status.check_ok"):
    """Stops the program with a status code and a message, unless the code is 0."""

    status = Operand(I32)
    message = OptionalAttr(STRING)

    syntax = "$status (`,` $message^)? attr-dict"
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}
    known_in = SINCE_MLIR19

    @property
    def condition(self) -> Value | None:
        """`%c`, if the status is `select %c, 0, N` for a constant N that is not 0."""
        choice = self.status.op
        if isinstance(choice, SelectOp) and constant_int(choice.true_value) == OK:
            return choice.condition if constant_int(choice.false_value) else None
        return None
