"""Checks an op against the fields that its class declares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.ir.fields import Field, ValueField
from dimopt.ir.operation import Operation
from dimopt.ir.schema import is_flexible


def verify_signature(op: Operation) -> None:
    """Everything that depends on only the op's types, attributes and counts."""
    schema = op.schema
    if schema.has_segments:
        _verify_segments(op)
    else:
        _verify_count(op, "operand", schema.operands, len(op.operands))
    _verify_count(op, "result", schema.results, len(op.results))
    _verify_count(op, "region", schema.regions, len(op.regions))
    _verify_count(op, "successor", schema.successors, len(op.successors))
    for key, field in schema.attributes.items():
        attribute = op.attributes.get(key)
        if attribute is None:
            if field.is_required:
                raise op.error(f"requires attribute '{key}'")
        elif not field.kind.accepts(attribute):
            description = field.kind.description
            raise op.error(f"attribute '{key}' failed to satisfy constraint: {description}")
    _verify_types(op, "operand", schema.operands)
    _verify_types(op, "result", schema.results)
    for value_field in (*schema.operands, *schema.results):
        if value_field.like:
            _verify_likeness(op, value_field)


def verify_block_counts(op: Operation) -> None:
    number = 0
    for field in op.schema.regions:
        for region in op.schema.members(op, field):
            if not region.blocks and not field.may_be_empty:
                raise op.error(f"region #{number} ('{field.name}') must not be empty")
            if len(region.blocks) > 1 and not field.may_branch:
                raise op.error(f"expects region #{number} to have 0 or 1 blocks")
            number += 1


def _verify_count(op: Operation, noun: str, fields: Sequence[Field], count: int) -> None:
    fewest = sum(not is_flexible(field) for field in fields)
    if any(field.is_variadic for field in fields):
        if count < fewest:
            raise op.error(f"expected {fewest} or more {noun}s, but found {count}")
    elif not fewest <= count <= len(fields):
        wanted = f"{fewest}" if fewest == len(fields) else f"{fewest} or {len(fields)}"
        raise op.error(f"expected {wanted} {noun}{'s' * (wanted != '1')}, but found {count}")


def _verify_segments(op: Operation) -> None:
    fields, sizes = op.schema.operands, op.segments
    if len(sizes) != len(fields):
        raise op.error(
            "'operandSegmentSizes' attribute for specifying operand segments must have "
            f"{len(fields)} elements, but got {len(sizes)}"
        )
    if min(sizes) < 0:
        raise op.error("'operandSegmentSizes' attribute cannot have negative elements")
    if sum(sizes) != len(op.operands):
        raise op.error(
            f"operand count ({len(op.operands)}) does not match with the total size "
            f"({sum(sizes)}) specified in attribute 'operandSegmentSizes'"
        )
    for field, size in zip(fields, sizes, strict=True):
        _verify_count(op, f"'{field.name}' operand", [field], size)


def _verify_types(op: Operation, noun: str, fields: Sequence[ValueField[Any]]) -> None:
    number = 0
    for field in fields:
        for value in op.schema.members(op, field):
            if field.constraint and not field.constraint.accepts(value.type):
                wanted = field.constraint.description
                raise op.error(f"{noun} #{number} must be {wanted}, but got '{value.type}'")
            number += 1


def _verify_likeness(op: Operation, field: ValueField[Any]) -> None:
    model = op.schema.fields[field.like]
    wanted = [value.type for value in op.schema.members(op, model)]
    if field.via:
        wanted = [field.via(type_) for type_ in wanted]
    got = [value.type for value in op.schema.members(op, field)]
    if not model.is_variadic:
        wanted *= len(got)
    if got != wanted:
        listed = [", ".join(f"'{type_}'" for type_ in types) or "none" for types in (wanted, got)]
        raise op.error(
            f"requires the type of '{field.name}' to match that of '{field.like}': "
            f"expected {listed[0]}, but got {listed[1]}"
        )
