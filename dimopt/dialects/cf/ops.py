"""The ops of the cf dialect."""

from __future__ import annotations

from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    I1,
    PATTERNS,
    PURE,
    SINCE_MLIR22,
    TERMINATOR,
    AssertLike,
    Attr,
    BranchLike,
    Era,
    Operand,
    Operands,
    OptionalAttr,
    Successor,
    Value,
)
from dimopt.syntax.kinds import INT32_ARRAY, STRING


def _destination(block: str, values: str) -> str:
    return f"${block} (`(` ${values}^ `:` type(${values}) `)`)?"


class AssertOp(AssertLike, name="cf.assert"):
    """Stops the program with a message unless the condition holds."""

    arg = Operand(I1)
    msg = Attr(STRING)

    syntax = "$arg `,` $msg attr-dict"
    former_names = {"std.assert": Era.Y2021}
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}

    @property
    def condition(self) -> Value:
        return self.arg


class BranchOp(BranchLike, name="cf.br"):
    """Jumps to a block."""

    dest_operands = Operands()
    dest = Successor()

    syntax = f"{_destination('dest', 'dest_operands')} attr-dict"
    traits = (PURE, TERMINATOR)
    promises = {PATTERNS, BOUNDS, EXECUTE}
    former_names = {"std.br": Era.Y2021}

    def successor_operands(self, index: int) -> tuple[Value, ...]:
        return self.operands


class CondBranchOp(BranchLike, name="cf.cond_br"):
    """Jumps to one of two blocks."""

    condition = Operand(I1)
    true_dest_operands = Operands()
    false_dest_operands = Operands()
    branch_weights = OptionalAttr(INT32_ARRAY, known_in=SINCE_MLIR22)
    true_dest = Successor()
    false_dest = Successor()

    syntax = f"""
        $condition (`weights` `(` $branch_weights^ `)`)?
        `,` {_destination("true_dest", "true_dest_operands")}
        `,` {_destination("false_dest", "false_dest_operands")} attr-dict
    """
    traits = (PURE, TERMINATOR)
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}
    former_names = {"std.cond_br": Era.Y2021}

    def successor_operands(self, index: int) -> tuple[Value, ...]:
        return self.false_dest_operands if index else self.true_dest_operands

    def verify(self) -> None:
        weights = self.branch_weights
        if weights and len(weights) != len(self.successors):
            raise self.error(
                f"expects number of branch weights to match number of successors: "
                f"{len(weights)} vs {len(self.successors)}"
            )
        if weights and not any(weights):
            raise self.error("branch weights cannot all be zero")
