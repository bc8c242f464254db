"""The ops of the cf dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    I1,
    PADDING,
    PATTERNS,
    PURE,
    SINCE_MLIR22,
    TERMINATOR,
    AssertLike,
    Attr,
    Block,
    BranchLike,
    DenseAttr,
    Era,
    IntegerAttr,
    IntegerType,
    Operand,
    Operands,
    OptionalAttr,
    Successor,
    Successors,
    Type,
    Value,
    VectorType,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.kinds import INT32_ARRAY, STRING, Raw


def _destination(block: str, values: str) -> str:
    return f"${block} (`(` ${values}^ `:` type(${values}) `)`)?"


class AssertOp(AssertLike, name="cf.assert"):
    """Stops the program with a message unless the condition holds."""

    arg = Operand(I1)
    msg = Attr(STRING)

    syntax = "$arg `,` $msg attr-dict"
    former_names = {"std.assert": Era.Y2021}
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE, PADDING}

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

    def successor_taken(self, number_of: Callable[[Value], int | None]) -> int | None:
        holds = number_of(self.condition)
        return None if holds is None else 0 if holds else 1

    def verify(self) -> None:
        weights = self.branch_weights
        if weights and len(weights) != len(self.successors):
            raise self.error(
                f"expects number of branch weights to match number of successors: "
                f"{len(weights)} vs {len(self.successors)}"
            )
        if weights and not any(weights):
            raise self.error("branch weights cannot all be zero")


class SwitchDestinations(Directive):
    """`[default: ^a(%x : t), 1: ^b]`, with each destination on a line of its own."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        def destination() -> tuple[Block, list[Use], list[Type]]:
            parser.expect(":")
            block = parser.successor()
            if not parser.accept("("):
                return block, [], []
            uses = parser.operands()
            types = parser.separated(parser.type) if parser.accept(":") else []
            parser.expect(")")
            return block, uses, types

        (flag,) = draft.types["flag"]
        if not isinstance(flag, IntegerType):
            raise draft.error(f"needs an integer flag, but got '{flag}'")
        parser.expect("[", "default")
        default, draft.parts["default_operands"], draft.types["default_operands"] = destination()
        values, cases = [], []
        while parser.accept(","):
            values.append(IntegerAttr(parser.integer(max(flag.width, 64) + 1), flag))
            cases.append(destination())
        parser.expect("]")
        draft.parts.update(default_dest=[default], case_dests=[block for block, _, _ in cases])
        draft.parts["case_operands"] = [use for _, uses, _ in cases for use in uses]
        draft.types["case_operands"] = [type_ for _, _, types in cases for type_ in types]
        draft.set("case_operand_segments", [len(uses) for _, uses, _ in cases])
        if values:
            draft.set("case_values", DenseAttr.of(values, VectorType([len(values)], flag)))

    def write(self, printer: Printer, op: Any) -> None:
        # The tools before mlir24 write a negative case as unsigned, but read only an i64.
        is_unsigned = printer.era is not Era.MLIR24 and op.flag.type.width < 64
        labels = [op.flag.type.unsigned(case) if is_unsigned else case for case in op.cases]
        printer.write("[")
        for number, label in enumerate(["default", *labels]):
            printer.write("," if number else "")
            printer.newline(2)
            printer.write(f"{label}: {printer.block_name(op.successors[number])}")
            if passed := op.successor_operands(number):
                printer.write(f"({printer.names(passed)} : {printer.types_of(passed)})")
        if labels:
            printer.newline()
        printer.write("]")


class SwitchOp(BranchLike, name="cf.switch"):
    """Jumps to the block of the first case that equals its flag, or else to the default block."""

    flag = Operand(IntegerType)
    default_operands = Operands()
    case_operands = Operands()
    case_values = OptionalAttr(Raw(DenseAttr))
    case_operand_segments = Attr(INT32_ARRAY)
    default_dest = Successor()
    case_dests = Successors()

    syntax = """
        $flag `:` type($flag) `,`
        custom<SwitchDestinations>($case_values, $case_operand_segments) attr-dict
    """
    traits = (PURE, TERMINATOR)
    promises = {PATTERNS, BOUNDS, EXECUTE}
    former_names = {"std.switch": Era.Y2021}

    @property
    def cases(self) -> list[int]:
        """The value of each case, read as signed."""
        listed = self.case_values
        scalars = map(listed.scalar_at, range(len(self.case_dests))) if listed else ()
        return [self.flag.type.signed(s.value) for s in scalars if isinstance(s, IntegerAttr)]

    def successor_operands(self, index: int) -> tuple[Value, ...]:
        if index == 0:
            return self.default_operands
        sizes = self.case_operand_segments
        start = sum(sizes[: index - 1])
        return self.case_operands[start : start + sizes[index - 1]]

    def successor_taken(self, number_of: Callable[[Value], int | None]) -> int | None:
        number, cases = number_of(self.flag), self.cases
        if number is None and cases:
            return None
        return cases.index(number) + 1 if number in cases else 0

    def verify(self) -> None:
        listed, count, sizes = self.case_values, len(self.case_dests), self.case_operand_segments
        if listed and listed.type.element is not self.flag.type:
            raise self.error(
                f"'flag' type ({self.flag.type}) should match "
                f"case value type ({listed.type.element})"
            )
        if (listed.type.element_count if listed else 0) != count:
            raise self.error("number of case values should match number of case destinations")
        if (
            len(sizes) != count
            or sum(sizes) != len(self.case_operands)
            or min(sizes, default=0) < 0
        ):
            raise self.error(
                "needs 'case_operand_segments' to divide its case operands among cases"
            )
