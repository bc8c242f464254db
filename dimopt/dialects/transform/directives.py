"""The hand-written parts of the transform ops' syntax."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from dimopt.ir import (
    DYNAMIC,
    I1,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    Era,
    FunctionType,
    IntegerAttr,
    OpaqueAttr,
    StringAttr,
    join_mixed,
)
from dimopt.ir.fields import AttrField
from dimopt.ir.strings import quote
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.kinds import PRESENT, Kind
from dimopt.syntax.pass_options import split_options


class TransformKeywords(Directive):
    """` a = 1 b`: attributes by name, in any order. It writes its own spaces."""

    def _kinds(self) -> dict[str, Kind[Any]]:
        return {
            field.key: field.kind
            for field in self.fields
            if isinstance(field, AttrField) and isinstance(field.kind, Kind)
        }

    def read(self, parser: OpParser, draft: Draft) -> None:
        unread = self._kinds()
        while parser.peek() in unread:
            key = parser.take()
            if (kind := unread.pop(key)) is not PRESENT:
                parser.expect("=")
            if attribute := kind.read(parser):
                draft.attributes[key] = attribute

    def write(self, printer: Printer, op: Any) -> None:
        for key, kind in self._kinds().items():
            if attribute := op.attributes.get(key):
                value = "" if kind is PRESENT else f" = {kind.to_text(attribute, printer.show)}"
                printer.write(f" {key}{value}")


class SequenceOperands(Directive):
    """`%root : type`, `%root, %more : (type, type)` or nothing."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if uses := parser.operands():
            parser.expect(":")
            is_bracketed = parser.peek() == "("
            draft.types["operands"] = (
                parser.bracketed("(", parser.type) if is_bracketed else parser.types()
            )
            draft.parts.update(root=uses[:1], extra_bindings=uses[1:])

    def write(self, printer: Printer, op: Any) -> None:
        if op.operands:
            types = printer.types_of(op.operands)
            types = f"({types})" if op.extra_bindings else types
            printer.write(f"{printer.names(op.operands)} : {types}")


class SharedResultType(Directive):
    """`(target) -> type`, where the one type after the arrow is that of every result."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, signature = parser.position, parser.type()
        match signature:
            case FunctionType((target,), (result,)):
                draft.types["operands"] = [target]
                draft.types["results"] = [result] * len(draft.kind.schema.results)
            case _:
                raise parser.error(
                    "expects a trailing functional type with one argument and one result", at
                )

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.show(FunctionType(op.operand_types, op.result_types[:1])))


class SplitTarget(Directive):
    """`%op after 4` or `%op after %sizes`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.parts["target"] = [parser.operand()]
        parser.expect("after")
        if is_dynamic := parser.peek()[:1] == "%":
            draft.parts["dynamic_chunk_sizes"] = [parser.operand()]
        draft.set("static_chunk_sizes", DYNAMIC if is_dynamic else parser.integer())

    def write(self, printer: Printer, op: Any) -> None:
        sizes = op.dynamic_chunk_sizes
        after = printer.name(sizes) if sizes else op.static_chunk_sizes
        printer.write(f"{printer.name(op.target)} after {after} ")


class SplitTypes(Directive):
    """The operands' types. Only the names ahead of the op tell whether it has one result or two."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        types = draft.types["operands"] = parser.separated(parser.type)
        match parser.words[max(draft.location.position - 4, 0) : draft.location.position]:
            case [_, ":", count, "="]:
                has_two = count == "2"
            case [*_, "="] as ahead:
                has_two = ahead[-3:-2] == [","]
            case _:
                draft.types["results"] = types[:1] * (
                    1 if parser.tables.style.eras & SINCE_MLIR22 else 2
                )
                return
        draft.types["results"] = types[:1] * (2 if has_two else 1)
        draft.saw(UNTIL_MLIR19 if has_two else SINCE_MLIR22)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(printer.types_of(op.operands))


class TileSizeList(Directive):
    """`[4, %size, [8]]`, where brackets mark a size that scales with the vector length."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        uses: list[Use] = []
        scalable: list[int] = []

        def entry() -> int:
            scalable.append(-parser.accept("["))
            size = DYNAMIC
            if parser.peek()[:1] == "%":
                uses.append(parser.operand())
            else:
                size = parser.integer()
            if scalable[-1]:
                parser.expect("]")
            return size

        draft.set("static_sizes", parser.bracketed("[", entry))
        draft.set("scalable_sizes", scalable)
        draft.parts["dynamic_sizes"] = uses

    def write(self, printer: Printer, op: Any) -> None:
        texts = []
        for position, size in enumerate(join_mixed(op.static_sizes, op.dynamic_sizes)):
            text = str(size) if isinstance(size, int) else printer.name(size)
            texts.append(f"[{text}]" if any(op.scalable_sizes[position : position + 1]) else text)
        printer.write(f"[{', '.join(texts)}]")


def option_operand(attribute: Attribute) -> int | None:
    """Which of its params `apply_registered_pass` puts in the place of this option value."""
    if isinstance(attribute, OpaqueAttr) and attribute.name == "#transform.param_operand":
        digits = attribute.text.partition("=")[2].partition(":")[0].strip()
        return int(digits) if digits.isdecimal() else -1
    return None


def option_leaves(value: Attribute) -> list[Attribute]:
    """The items of a list option, or else just its value."""
    if isinstance(value, ArrayAttr):
        return [leaf for item in value.items for leaf in option_leaves(item)]
    return [value]


class PassOptions(Directive):
    """`with options = {"a" = 1, "b" = %param}`. Before mlir22 they are a string in the braces."""

    def homes(self, eras: Era) -> Iterator[tuple[str, Era]]:
        yield "options", SINCE_MLIR22

    def read(self, parser: OpParser, draft: Draft) -> None:
        uses: list[Use] = []

        def value(may_be_list: bool = True) -> Attribute:
            if may_be_list and parser.peek() == "[":
                return ArrayAttr(parser.bracketed("[", lambda: value(may_be_list=False)))
            if parser.peek()[:1] != "%":
                return parser.attribute()
            uses.append(parser.operand())
            return OpaqueAttr("#transform.param_operand", [f"<index = {len(uses) - 1} : i64>"])

        def entry() -> tuple[str, Attribute]:
            key = parser.string() if parser.peek()[:1] == '"' else parser.keyword()
            if not key:
                raise parser.error("expected valid attribute name", parser.position - 1)
            parser.expect("=")
            return key, value()

        if parser.accept("with"):
            parser.expect("options", "=")
            draft.set("options", DictionaryAttr(dict(parser.bracketed("{", entry))))
            draft.parts["dynamic_options"] = uses
            draft.saw(SINCE_MLIR22)

    def write(self, printer: Printer, op: Any) -> None:
        def format_value(value: Attribute) -> str:
            if isinstance(value, ArrayAttr):
                return f"[{', '.join(map(format_value, value.items))}]"
            number = option_operand(value)
            return printer.show(value) if number is None else printer.name(op.operands[number + 1])

        options = op.options
        if printer.era & SINCE_MLIR22 and (entries := option_entries(options)):
            texts = [f"{quote(key)} = {format_value(value)}" for key, value in entries]
            printer.write(f" with options = {{{', '.join(texts)}}}")


def option_entries(options: Attribute | None) -> list[tuple[str, Attribute]]:
    """The options by name, from mlir22's dictionary or from mlir19's `"a=1 b"`."""
    if isinstance(options, StringAttr):
        pairs = split_options(options.value)
        return [(key, StringAttr("true" if value is None else value)) for key, value in pairs]
    return list(options.entries) if isinstance(options, DictionaryAttr) else []


def option_text(values: Iterable[Attribute]) -> str:
    """What follows `name=` on a command line."""

    def text(leaf: Attribute) -> str:
        is_number = isinstance(leaf, IntegerAttr) and leaf.type is not I1
        is_plain = is_number or isinstance(leaf, StringAttr)
        return str(leaf.parts[0] if is_plain else leaf)

    return ",".join(text(leaf) for value in values for leaf in option_leaves(value))
