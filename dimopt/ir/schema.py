"""An op class's fields in order, and where each lies in the op's flat lists."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from dimopt.ir.attributes import Attribute
from dimopt.ir.fields import (
    AttrField,
    Field,
    OperandField,
    RegionField,
    ResultField,
    SuccessorField,
)

Getter = Callable[[Any], Any]


def is_flexible(field: Field) -> bool:
    return field.is_variadic or field.is_optional


class Schema:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.fields = fields
        declared = fields.values()
        self.operands = [field for field in declared if isinstance(field, OperandField)]
        self.results = [field for field in declared if isinstance(field, ResultField)]
        self.regions = [field for field in declared if isinstance(field, RegionField)]
        self.successors = [field for field in declared if isinstance(field, SuccessorField)]
        self.attributes = {field.key: field for field in declared if isinstance(field, AttrField)}
        self.defaults = {
            key: field.default_attribute
            for key, field in self.attributes.items()
            if field.default_attribute
        }
        # With two operand lists of free length, each op must record where they part.
        self.has_segments = sum(map(is_flexible, self.operands)) > 1

    def getters(self) -> dict[str, Getter]:
        getters = {field.name: _attribute_getter(field) for field in self.attributes.values()}
        groups: dict[str, Sequence[Field]] = {
            "operands": self.operands,
            "results": self.results,
            "regions": self.regions,
            "successors": self.successors,
        }
        for slot, fields in groups.items():
            for position, field in enumerate(fields):
                if slot == "operands" and self.has_segments:
                    getters[field.name] = _segment_getter(field, position)
                else:
                    getters[field.name] = _position_getter(slot, fields, position)
        return getters

    def members(self, op: object, field: Field) -> Sequence[Any]:
        """What a field holds in `op`, as a sequence whatever its arity."""
        return as_sequence(field, getattr(op, field.name))

    def drop_defaults(self, attributes: dict[str, Attribute]) -> None:
        """Makes two ops that mean the same hold the same attributes."""
        for key, default in self.defaults.items():
            if attributes.get(key) is default:
                del attributes[key]


def as_sequence(field: Field, given: Any) -> Sequence[Any]:
    if given is None:
        return ()
    return tuple(given) if field.is_variadic else (given,)


def _attribute_getter(field: AttrField[Any]) -> Getter:
    key, decode, default = field.key, field.kind.decode, field.default

    def get(op: Any) -> Any:
        attribute = op.attributes.get(key)
        return default if attribute is None else decode(attribute)

    return get


def _segment_getter(field: Field, position: int) -> Getter:
    def get(op: Any) -> Any:
        segments = op.segments
        start = sum(segments[:position]) if position else 0
        values = op.operands[start : start + segments[position]]
        return values if field.is_variadic else values[0] if values else None

    return get


def _position_getter(slot: str, fields: Sequence[Field], position: int) -> Getter:
    """With at most one field of free length, the others count from either end."""
    whole = attrgetter(slot)
    field, following = fields[position], len(fields) - position - 1
    if field.is_variadic:
        span = slice(position, -following or None)
        return whole if len(fields) == 1 else lambda op: whole(op)[span]
    if field.is_optional:
        return lambda op: whole(op)[position] if len(whole(op)) == len(fields) else None
    index = -1 - following if any(map(is_flexible, fields[:position])) else position
    if slot == "operands":  # These two are read so often that the call of `whole` shows.
        return lambda op: op.operands[index]
    if slot == "results":
        return lambda op: op.results[index]
    return lambda op: whole(op)[index]
