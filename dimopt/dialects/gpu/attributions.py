"""The buffers that a kernel declares for each block (workgroup) and each thread (private)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir import (
    Attr,
    DictionaryAttr,
    Era,
    MemRefType,
    OpaqueAttr,
    Operation,
    Value,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Argument, Draft, OpParser, Printer
from dimopt.syntax.kinds import INT64

_COUNT = "workgroup_attributions"


class HasAttributions(Operation):
    """Its entry block takes the workgroup buffers, then the private ones, after all else."""

    workgroup_attributions = Attr(INT64, default=0)

    @property
    def leading_argument_count(self) -> int:
        raise NotImplementedError

    @property
    def attributions(self) -> dict[str, Sequence[Value]]:
        """The buffers in each address space."""
        buffers = self.regions[0].entry.arguments[self.leading_argument_count :]
        count = self.workgroup_attributions
        return {"workgroup": buffers[:count], "private": buffers[count:]}

    def verify_attributions(self) -> None:
        fewest = self.leading_argument_count + max(self.workgroup_attributions, 0)
        if len(self.regions[0].entry.arguments) < fewest:
            raise self.error(f"expected at least {fewest} arguments to body region")
        for space, buffers in self.attributions.items():
            for type_ in (buffer.type for buffer in buffers):
                if not isinstance(type_, MemRefType):
                    raise self.error("expected memref type in attribution")
                match type_.space:
                    case OpaqueAttr("#gpu.address_space") as given if given.text != space:
                        raise self.error(f"expected memory space {space} in attribution")

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era is not Era.MLIR24:
            form.discardable[_COUNT] = form.inherent.pop(_COUNT)
        elif not self.workgroup_attributions:
            del form.inherent[_COUNT]


def read_attributions(parser: OpParser, draft: Draft) -> list[Argument]:
    """`workgroup(%a : t) private(%b : u)`, either of which may be left out."""

    def buffer() -> tuple[Argument, DictionaryAttr]:
        name, type_, _ = parser.argument()
        attributes = DictionaryAttr(parser.dictionary())
        return Argument(name, type_, parser.trailing_location(parser.location(name))), attributes

    arguments: list[Argument] = []
    for space in ("workgroup", "private"):
        buffers = parser.bracketed("(", buffer) if parser.accept(space) else []
        arguments += [argument for argument, _ in buffers]
        if space == "workgroup":
            draft.set(_COUNT, len(buffers))
        if any(attributes.entries for _, attributes in buffers):
            if f"{space}_attrib_attrs" not in draft.kind.schema.fields:
                raise draft.error("attributions may not have attributes")
            draft.set(f"{space}_attrib_attrs", [attributes for _, attributes in buffers])
    return arguments


def write_attributions(printer: Printer, op: Any) -> None:
    for space, buffers in op.attributions.items():
        texts = [f"{printer.name(each)} : {printer.show(each.type)}" for each in buffers]
        for number, attributes in enumerate(getattr(op, f"{space}_attrib_attrs", None) or ()):
            if attributes.entries and number < len(texts):
                texts[number] += f" {printer.show(attributes)}"
        if texts:
            printer.write(f" {space}({', '.join(texts)})")
