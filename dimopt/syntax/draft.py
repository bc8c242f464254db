"""The parts of a custom op as its format reads them, and how they become the op."""

from __future__ import annotations

from typing import Any

from dimopt.ir.attributes import Attribute
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import DimoptError, Location
from dimopt.ir.eras import Era
from dimopt.ir.fields import AttrField, RegionField, ValueField
from dimopt.ir.operation import Operation, UnknownOp, VerbatimOp
from dimopt.ir.registry import op_class
from dimopt.ir.traits import TERMINATOR
from dimopt.ir.types import Type
from dimopt.ir.values import Value
from dimopt.syntax.op_parser import OpParser


class Draft:
    """`parts` and `types` are by field name, and hold lists whatever the field's arity.

    `parts` has the uses of operand fields, the regions and the successors. `types` may also have
    the flat lists "operands" and "results". An operand whose type is neither given nor inferred
    takes that of its value.
    """

    __slots__ = ("attributes", "eras", "kind", "location", "parts", "types")

    def __init__(self, kind: type[Operation], location: Location, eras: Era) -> None:
        self.kind = kind
        self.location = location
        self.eras = eras
        self.parts: dict[str, list[Any]] = {}
        self.types: dict[str, list[Type]] = {}
        self.attributes: dict[str, Attribute] = {}

    def set(self, name: str, value: object) -> None:
        """Gives the attribute field `name` its plain value."""
        field = self.kind.schema.fields[name]
        assert isinstance(field, AttrField)
        if attribute := field.kind.encode(value):
            self.attributes[field.key] = attribute

    def saw(self, eras: Era) -> None:
        """Records that the op is written as only `eras` write it."""
        self.eras = self.eras & eras or self.eras

    def error(self, message: str) -> DimoptError:
        return DimoptError(self.location, f"custom op '{self.kind.name}' {message}")

    def finish(self, parser: OpParser) -> Operation:
        schema, parts = self.kind.schema, self.parts
        operands = self._operands(parser)
        result_types = self.types.get("results")
        if result_types is None:
            result_types = []
            for result in schema.results:
                types = self.types.get(result.name)
                if types is None and not result.is_optional:
                    types = self._types_of(result, 1)
                result_types += types or ()
        if schema.defaults and self.attributes:
            schema.drop_defaults(self.attributes)
        regions: list[Region] = []
        for field in schema.regions:
            regions += self._regions(field)
        successors: list[Block] = []
        for successor in schema.successors:
            successors += parts[successor.name]
        segments: tuple[int, ...] = ()
        if schema.has_segments:
            segments = tuple([len(parts.get(each.name, ())) for each in schema.operands])
        op = self.kind(
            operands, result_types, self.attributes, regions, successors, segments, self.location
        )
        op.eras = self.eras
        return op

    def _operands(self, parser: OpParser) -> list[Value]:
        operands: list[Value] = []
        words, defined, flat = parser.words, parser.values.defined, self.types.get("operands")
        for field in self.kind.schema.operands:
            uses = self.parts.get(field.name, ())
            if flat is not None:
                types: list[Type] | None = flat[len(operands) : len(operands) + len(uses)]
            elif (types := self.types.get(field.name)) is None and uses:
                types = self._types_of(field, len(uses))
            if types is not None and len(types) != len(uses):
                raise self._count_error(len(uses), len(types))
            for number, use in enumerate(uses):
                value, type_ = defined.get(words[use]), types[number] if types else None
                if value is None or value.type is not type_:
                    value = parser.values.resolve(use, type_)
                operands.append(value)
        if flat is not None and len(flat) != len(operands):
            raise self._count_error(len(operands), len(flat))
        return operands

    def _count_error(self, operands: int, types: int) -> DimoptError:
        return self.error(
            f"number of operands and types do not match: got {operands} operands and {types} types"
        )

    def _types_of(self, field: ValueField[Any], count: int) -> list[Type] | None:
        types = self.types.get(field.name)
        if types is not None:
            return types
        if field.fixed_type:
            return [field.fixed_type] * count
        if not field.like:
            return None
        model = self.kind.schema.fields[field.like]
        assert isinstance(model, ValueField)
        types = self._types_of(model, 1)
        if types and field.via:
            if model.constraint and not all(map(model.constraint.accepts, types)):
                wanted = model.constraint.description
                raise self.error(f"'{model.name}' must be {wanted}, but got '{types[0]}'")
            types = [field.via(type_) for type_ in types]
        return types if types is None or model.is_variadic else types * count

    def _regions(self, field: RegionField) -> list[Region]:
        regions: list[Region] | None = self.parts.get(field.name)
        if regions is None:
            return [] if field.is_variadic else [Region()]
        for region in regions:
            if not region.blocks and (field.implicit_terminator or not field.may_be_empty):
                region.append(Block())
            if field.implicit_terminator:
                last = region.blocks[-1].last
                if isinstance(last, VerbatimOp):  # The text has it, or leaves it implicit.
                    continue
                if last is None or isinstance(last, UnknownOp) or TERMINATOR not in last.traits:
                    terminator = op_class(field.implicit_terminator).create()
                    terminator.location = self.location
                    region.blocks[-1].insert(terminator)
        return regions
