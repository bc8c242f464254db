"""`util.assume.int`: promises about integers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    FOLD,
    PURE,
    SINCE_MLIR19,
    ArrayAttr,
    Attr,
    Attribute,
    IntegralType,
    OpaqueAttr,
    Operands,
    Operation,
    Results,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import Kind, ListOf

_NAME = "#util.int.assumption"
_LIMIT = 1 << 64


class Assumption(NamedTuple):
    """Unsigned bounds, both inclusive, and a divisor. None promises nothing."""

    umin: int | None = None
    umax: int | None = None
    udiv: int | None = None

    def __str__(self) -> str:
        entries = zip(self._fields, self, strict=True)
        return f"<{', '.join([f'{key} = {n}' for key, n in entries if n is not None])}>"


@cache
def _assumption_in(text: str) -> Assumption | None:
    entries = [entry.partition("=") for entry in text.split(",")] if text.strip() else []
    try:
        numbers = {key.strip(): int(number, 0) % _LIMIT for key, _, number in entries}
    except ValueError:
        return None
    return Assumption(**numbers) if numbers.keys() <= set(Assumption._fields) else None


class _AssumptionKind(Kind[Assumption]):
    description = "integer assumption"

    def accepts(self, attribute: Attribute) -> bool:
        is_named = isinstance(attribute, OpaqueAttr) and attribute.name == _NAME
        return is_named and self.decode(attribute) is not None

    def decode(self, attribute: Any) -> Any:
        return _assumption_in(attribute.text)

    def encode(self, value: Sequence[int | None]) -> Attribute:
        return OpaqueAttr(_NAME, [str(Assumption(*value))])


_ASSUMPTION = _AssumptionKind()


class AssumedOperands(Directive):
    """`%a<umin = 1>, %b[<udiv = 2>, <udiv = 3>]`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        uses = draft.parts["values"] = []

        def column() -> Attribute:
            uses.append(parser.operand())
            if parser.peek() == "[":
                return ArrayAttr(parser.bracketed("[", lambda: self._read_one(parser)))
            return ArrayAttr([self._read_one(parser)])

        draft.attributes["assumptions"] = ArrayAttr(parser.separated(column))

    def _read_one(self, parser: OpParser) -> Attribute:
        if parser.peek()[:1] == "#":
            return parser.attribute()
        numbers: dict[str, int] = {}

        def entry() -> None:
            if parser.peek() in numbers:
                raise parser.error(f"duplicate key '{parser.peek()}'")
            key = parser.keyword(*Assumption._fields)
            parser.expect("=")
            numbers[key] = parser.integer(65) % _LIMIT

        parser.bracketed("<", entry)
        return _ASSUMPTION.encode(Assumption(**numbers))

    def write(self, printer: Printer, op: AssumeIntOp) -> None:
        texts = []
        for value, column in zip(op.values, op.assumptions, strict=True):
            listed = ", ".join(map(str, column))
            texts.append(printer.name(value) + (listed if len(column) == 1 else f"[{listed}]"))
        if len(texts) == 1:
            printer.write(f" {texts[0]} ")
            return
        printer.write(" ")
        for number, text in enumerate(texts, 1):
            printer.newline(4)
            printer.write(text + "," * (number < len(texts)))
        printer.newline(2)


class AssumeIntOp(Operation, name="util.assume.int"):
    """Gives back its operands, and promises that one of its rows holds for all of them."""

    values = Operands(IntegralType)
    assumptions = Attr(ListOf(ListOf(_ASSUMPTION)))
    """For each operand, its entry of each row. A lone entry counts for every row."""
    assumed = Results(like="values")

    syntax = "`` custom<AssumedOperands>($values, $assumptions) `` `:` type($values) attr-dict"
    traits = (PURE,)
    promises = {FOLD, FACTS, BOUNDS, EXECUTE}
    known_in = SINCE_MLIR19

    def alternatives(self, index: int) -> Sequence[Assumption]:
        """What operand `index` may be, one entry for each row; never empty."""
        return self.assumptions[index] or (Assumption(),)

    @property
    def rows(self) -> list[tuple[Assumption, ...]]:
        """The alternatives, each with one entry for each operand; never empty."""
        columns = [self.alternatives(index) for index in range(len(self.values))]
        count = max(map(len, columns), default=1)
        return [tuple(column[row % len(column)] for column in columns) for row in range(count)]

    def verify(self) -> None:
        if not self.values:
            raise self.error("expected 1 or more operands, but found 0")
        if len(self.assumptions) != len(self.values):
            raise self.error(
                f"expected {len(self.values)} assumption rows to match number of operands"
            )
        rows = 1
        for number, column in enumerate(self.assumptions):
            if len(column) > 1 and rows not in (1, len(column)):
                raise self.error(
                    f"expected operand #{number} to have {rows} assumptions "
                    f"but it has {len(column)}"
                )
            rows = max(rows, len(column))
