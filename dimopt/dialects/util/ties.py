"""Results that are tied to operands, which says that they take over those operands' storage."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dimopt.ir import Operation, OptionalAttr, Type
from dimopt.syntax import Draft, OpParser, Printer, Use
from dimopt.syntax.kinds import INDEX_INT, ListOf

_UNTIED = -1


class TiedResults(Operation):
    tied_operands = OptionalAttr(ListOf(INDEX_INT))

    def tied_to(self, index: int) -> int | None:
        """The position of the input whose storage result `index` takes over."""
        ties = self.tied_operands or ()
        return ties[index] if index < len(ties) and ties[index] != _UNTIED else None

    def verify_ties(self, input_count: int) -> None:
        if not all(_UNTIED <= tie < input_count for tie in self.tied_operands or ()):
            raise self.error("has a result that is tied to an operand that does not exist")


def read_tied_results(
    parser: OpParser,
    draft: Draft,
    inputs: Sequence[Use],
    input_types: Sequence[Type],
    read_suffix: Callable[[], object] = lambda: None,
) -> list[Type]:
    """What follows the arrow: `t`, `%a`, `%a as t`, or a list of those, each with its suffix."""
    names = [parser.words[use] for use in inputs[: len(input_types)]]
    ties: list[int] = []

    def result() -> Type:
        if parser.peek()[:1] != "%":
            ties.append(_UNTIED)
            type_ = parser.type()
        elif parser.peek() in names:
            ties.append(names.index(parser.take()))
            type_ = parser.type() if parser.accept("as") else input_types[ties[-1]]
        else:
            raise parser.error(f"tied operand not found for result reference {parser.peek()}")
        read_suffix()
        return type_

    types = parser.bracketed("(", result) if parser.peek() == "(" else parser.separated(result)
    if any(tie != _UNTIED for tie in ties):
        draft.set("tied_operands", ties)
    return types


def format_tied(printer: Printer, type_: Type, input_name: str, input_type: Type) -> str:
    return input_name if type_ is input_type else f"{input_name} as {printer.show(type_)}"


def format_results(texts: Sequence[str]) -> str:
    return texts[0] if len(texts) == 1 and texts[0][0] != "(" else f"({', '.join(texts)})"
