"""IREE's way of giving a value's dynamic sizes along with its type: `tensor<?x4xf32>{%n}`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from dimopt.dialects.tensor.sized import listed_size
from dimopt.ir import (
    EXECUTE,
    FACTS,
    INDEX,
    PURE,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    ShapedResults,
    ShapedType,
    TensorType,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use


def read_dims(parser: OpParser) -> list[Use]:
    """`{%a, %b}`, if that is what comes next and not a dictionary or a region."""
    if parser.peek() == "{" and parser.peek(1)[:1] == "%":
        return parser.bracketed("{", parser.operand)
    return []


def format_dims(printer: Printer, dims: Sequence[Value]) -> str:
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
        printer.write(printer.show(value.type) + format_dims(printer, dims))


class ListedSizesOp(Operation):
    """An op that has, beside each of its tensors, the values of that tensor's dynamic sizes.

    Its `size_lists` may name a field of several tensors, whose sizes follow one another.
    """

    def tensors_and_sizes(self) -> Iterator[tuple[Value[ShapedType], tuple[Value, ...]]]:
        for name, sizes_name in self.size_lists.items():
            sizes = getattr(self, sizes_name)
            for value in self._shaped(name):
                count = len(value.type.dynamic_axes)
                yield value, sizes[:count]
                sizes = sizes[count:]

    def _shaped(self, name: str) -> list[Value[Any]]:
        members = self.schema.members(self, self.schema.fields[name])
        return [value for value in members if isinstance(value.type, ShapedType)]

    def verify(self) -> None:
        for name, sizes_name in self.size_lists.items():
            wanted = sum(len(value.type.dynamic_axes) for value in self._shaped(name))
            verify_dims(self, wanted, getattr(self, sizes_name))


class SameTensorOp(ListedSizesOp, ShapedResults):
    """Gives back a tensor. What it tells the compiler changes no element."""

    source = Operand(TensorType)
    source_dims = Operands(INDEX)
    result = Result(TensorType)

    traits = (PURE,)
    promises = {FACTS, EXECUTE}
    size_lists = {"source": "source_dims"}

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.source.type, self.source_dims, axis)


class ReinterpretOp(ListedSizesOp, ShapedResults):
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

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.result_dims, axis)
