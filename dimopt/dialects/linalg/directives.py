"""The parts of linalg's custom forms that a format string cannot say."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from dimopt.dialects.linalg.base import looped_element, looped_shape
from dimopt.ir import (
    UNTIL_MLIR19,
    UNTIL_MLIR22,
    AffineMap,
    ArrayAttr,
    Attribute,
    Block,
    Era,
    OpaqueAttr,
    Operation,
    Region,
    StringAttr,
    TensorType,
    Type,
    UnknownOp,
    Value,
)
from dimopt.ir.attributes import format_entries
from dimopt.ir.registry import op_class
from dimopt.ir.strings import BARE_NAME
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds
from dimopt.syntax.generic import SEGMENTS, build_generic_op, generic_form
from dimopt.syntax.op_names import name_in

INS = "(`ins` `(` $inputs^ `:` type($inputs) `)`)?"
OUTS = "(`outs` `(` $outputs^ `:` type($outputs) `)`)?"
ARROW = "`` custom<ArrowTypes>($result_tensors)"

MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
"""A cache that upstream leaks into its generic form."""

ITERATOR = kinds.DialectChoice("#linalg.iterator_type<{}>", "parallel reduction")
_GENERIC_TRAITS = ("doc", "indexing_maps", "iterator_types", "library_call")


class LeadingAttrs(Directive):
    """Attributes that may be read ahead of `ins`, though they are written elsewhere."""

    needs_attributes = True

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("<"):
            draft.attributes.update(parser.dictionary())
            parser.expect(">")
        if parser.peek() == "{":
            draft.attributes.update(parser.dictionary())
            draft.attributes.pop(MEMOIZED_MAPS, None)
            draft.attributes.pop(SEGMENTS, None)

    def write(self, printer: Printer, op: Any) -> None:
        pass


class NamedAttrs(LeadingAttrs):
    """A named op's attributes, but for those listed. mlir24 puts the declared ones last."""

    def write(self, printer: Printer, op: Any) -> None:
        entries = sorted(entry for entry in op.attributes.items() if entry[0] not in self.names)
        if printer.era is Era.MLIR24:
            entries.sort(key=lambda entry: entry[0] in op.schema.attributes)
        if entries:
            printer.write(f" {{{format_entries(entries, printer.show)}}}")


class GenericTraits(Directive):
    """The dictionary that opens a `linalg.generic`, where iterator types are strings."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, traits = parser.position, parser.attribute()
        draft.attributes.update(getattr(traits, "entries", ()))
        iterators = draft.attributes.get("iterator_types")
        if not isinstance(iterators, ArrayAttr):
            raise parser.error("expected iterator_types array attribute", at)
        words = [item.value if isinstance(item, StringAttr) else "" for item in iterators.items]
        for word, item in zip(words, iterators.items, strict=True):
            if word not in ITERATOR.keywords:
                raise parser.error(f"unexpected iterator_type ({item})", at)
        draft.set("iterator_types", words)

    def write(self, printer: Printer, op: Any) -> None:
        traits = {key: op.attributes[key] for key in _GENERIC_TRAITS if key in op.attributes}
        traits["iterator_types"] = _as_strings(op.iterator_types)
        printer.dictionary(traits)


@lru_cache(maxsize=256)
def _as_strings(iterators: tuple[str, ...]) -> ArrayAttr:
    return ArrayAttr(map(StringAttr, iterators))


class GenericAttrs(Directive):
    """`attrs = {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("attrs"):
            parser.expect("=")
            draft.attributes.update(parser.dictionary())

    def write(self, printer: Printer, op: Any) -> None:
        printer.dictionary(op.discardable_attributes, "attrs = ")


class ElementwiseKind(Directive):
    """`kind=#linalg.elementwise_kind<add>`, or just `<add>` in mlir24."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.peek() == "<":
            draft.saw(Era.MLIR24)
        else:
            parser.expect("kind", "=")
            draft.saw(UNTIL_MLIR22)
        draft.attributes["kind"] = parser.stripped_attribute("linalg.elementwise_kind")

    def write(self, printer: Printer, op: Any) -> None:
        is_brief = printer.era is Era.MLIR24
        printer.write(f"<{op.kind}>" if is_brief else f"kind={op.attributes['kind']}")


class ElementwiseMaps(Directive):
    """`indexing_maps = [...]`, unless they are all the identity."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("indexing_maps"):
            parser.expect("=")
            draft.attributes["indexing_maps"] = parser.attribute()

    def write(self, printer: Printer, op: Any) -> None:
        if not all(map_.is_identity for map_ in op.indexing_maps):
            printer.write(f" indexing_maps = {printer.show(op.attributes['indexing_maps'])}")


class IdentityMaps(Directive):
    """No text: gives the op identity maps if it has none by now."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        types = _operand_types(draft)
        if types and "indexing_maps" not in draft.attributes:
            rank = len(looped_shape(types[-1]))
            draft.set("indexing_maps", [AffineMap.identity(rank)] * len(types))

    def write(self, printer: Printer, op: Any) -> None:
        pass


class ResultsOfOutputs(Directive):
    """No text: the op has a result for each tensor in the given field."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        types = draft.types[self.names[0]]
        draft.types["results"] = [type_ for type_ in types if isinstance(type_, TensorType)]

    def write(self, printer: Printer, op: Any) -> None:
        pass


class ReduceOperands(Directive):
    """`ins(...) outs(...)`, which are the two halves of one operand list."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        halves = []
        for keyword in ("ins", "outs"):
            parser.expect(keyword, "(")
            uses = parser.operands()
            parser.expect(":")
            halves.append((uses, parser.types()))
            parser.expect(")")
        (inputs, input_types), (inits, init_types) = halves
        if len(inputs) != len(inits) or len(input_types) != len(init_types):
            raise draft.error("expected equal number of inputs and outputs")
        draft.parts[self.names[0]] = inputs + inits
        draft.types[self.names[0]] = input_types + init_types
        draft.types["results"] = [type_ for type_ in init_types if isinstance(type_, TensorType)]

    def write(self, printer: Printer, op: Any) -> None:
        ins, outs = (f"{printer.names(v)} : {printer.types_of(v)}" for v in (op.ins, op.outs))
        printer.write(f"ins({ins}) outs({outs})")


class PayloadName(Directive):
    """`{ arith.addf }`: the short form of a map's or a reduce's body. `Payload` builds it."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("{"):
            draft.parts["payload"] = [parser.keyword(), parser.dictionary()]
            parser.expect("}")

    def write(self, printer: Printer, op: Any) -> None:
        if payload := _lone_payload(op):
            era = printer.style.era_for(type(payload), payload.eras)
            form = generic_form(payload, era)
            attributes = form.inherent | form.discardable
            name = payload.name if isinstance(payload, UnknownOp) else name_in(type(payload), era)
            printer.write(f" {{ {name}")
            printer.dictionary({k: v for k, v in attributes.items() if not _is_no_fastmath(v)})
            printer.write(" }")


class Payload(Directive):
    """`(%in: f32, %init: f32) {...}`. Until mlir19, a map's body does not see the init."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        types = [looped_element(type_) for type_ in _operand_types(draft)]
        if "payload" in draft.parts:
            region = Region(_block_around(draft, types, *draft.parts["payload"]))
        else:
            arguments = parser.bracketed("(", parser.argument)
            region = parser.region(arguments)
            if draft.kind.name == "linalg.map" and region.blocks:
                lacks_init = len(arguments) == len(types) - 1
                draft.saw(UNTIL_MLIR19 if lacks_init else ~UNTIL_MLIR19)
                if lacks_init:
                    region.entry.add_argument(types[-1])
        draft.parts[self.names[0]] = [region]

    def write(self, printer: Printer, op: Any) -> None:
        if not _lone_payload(op):
            arguments = op.payload().arguments
            if op.name == "linalg.map" and printer.era & UNTIL_MLIR19:
                arguments = arguments[:-1]
            printer.indent += "  "
            printer.newline()
            printer.write(f"({', '.join(map(printer.argument, arguments))}) ")
            printer.region(op.regions[0], entry_arguments=False)
            printer.indent = printer.indent[:-2]


def _operand_types(draft: Draft) -> list[Type]:
    return [t for field in draft.kind.schema.operands for t in draft.types.get(field.name, ())]


def _is_no_fastmath(attribute: Attribute) -> bool:
    return attribute is OpaqueAttr("#arith.fastmath", ["<none>"])


def _payload_operands(holder: str, block: Block) -> tuple[Value, ...]:
    """In the short form, a map passes on its inputs, and a reduce its init and then its inputs."""
    inputs = block.arguments[:-1]
    return (*inputs,) if holder == "linalg.map" else (*block.arguments[-1:], *inputs)


def _block_around(
    draft: Draft, types: list[Type], name: str, attributes: dict[str, Attribute]
) -> Block:
    block = Block(types)
    operands = _payload_operands(draft.kind.name, block)
    payload = build_generic_op(name, operands, types[-1:], None, attributes, (), (), draft.location)
    block.insert(payload)
    block.insert(op_class("linalg.yield")(payload.results, location=draft.location))
    return block


def _lone_payload(op: Any) -> Operation | None:
    block: Block = op.payload()
    payload, terminator = block.first, block.terminator
    if payload is None or payload.next is not terminator or payload.regions:
        return None
    if not BARE_NAME.fullmatch(payload.name):
        return None
    is_plain = payload.operands == _payload_operands(op.name, block) and not terminator.attributes
    is_yielded = len(payload.results) == 1 and terminator.operands == payload.results
    return payload if is_plain and is_yielded and payload.operands else None
