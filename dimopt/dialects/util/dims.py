"""IREE's way of giving a value's dynamic sizes along with its type: `tensor<?x4xf32>{%n}`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.tensor.sized import SizedResults, listed_size
from dimopt.ir import (
    EXECUTE,
    FACTS,
    INDEX,
    Mixed,
    Operand,
    Operands,
    Operation,
    Result,
    TensorType,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use


def read_dims(parser: OpParser) -> list[Use]:
    """`{%a, %b}`, if that is what comes next and not a dictionary or a region."""
    if parser.peek() == "{" and parser.peek(1)[:1] == "%":
        return parser.bracketed("{", parser.operand)
    return []


def spell_dims(printer: Printer, dims: Sequence[Value]) -> str:
    return f"{{{printer.names(dims)}}}" if dims else ""


def verify_dims(op: Operation, wanted: int, dims: Sequence[Value]) -> None:
    if len(dims) != wanted:
        raise op.error(
            f"value set has {wanted} dynamic dimensions but only {len(dims)} dimension values "
            "are attached"
        )


class SizedType(Directive):
    """The type of one field, and the field that holds its dynamic sizes."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types[self.names[0]] = [parser.type()]
        draft.parts[self.names[1]] = read_dims(parser)

    def write(self, printer: Printer, op: Any) -> None:
        value, dims = getattr(op, self.names[0]), getattr(op, self.names[1])
        printer.write(printer.show(value.type) + spell_dims(printer, dims))


class ReinterpretOp(SizedResults):
    """The same bytes, in row-major order, under another shape or element type."""

    source = Operand(TensorType)
    source_dims = Operands(INDEX)
    result_dims = Operands(INDEX)
    result = Result(TensorType)

    syntax = (
        "$source `:` custom<SizedType>($source, $source_dims) "
        "`->` custom<SizedType>($result, $result_dims) attr-dict-with-keyword"
    )
    promises = {FACTS, EXECUTE}
    size_lists = {"source": "source_dims", "result": "result_dims"}

    def verify(self) -> None:
        verify_dims(self, len(self.source.type.dynamic_axes), self.source_dims)
        verify_dims(self, len(self.result.type.dynamic_axes), self.result_dims)

    def size_of(self, result: Value, axis: int) -> Mixed:
        return listed_size(self.result.type, self.result_dims, axis)
