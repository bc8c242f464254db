"""Between an op and the parts of its generic form."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir.attributes import Attribute, DenseArrayAttr, DictionaryAttr
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import DimoptError, Location
from dimopt.ir.eras import Era
from dimopt.ir.operation import GenericForm, Operation, UnknownOp
from dimopt.ir.registry import find_op
from dimopt.ir.types import I32, Type
from dimopt.ir.values import Value
from dimopt.syntax.kinds import INT32_ARRAY
from dimopt.syntax.op_names import eras_of_name

SEGMENTS = "operandSegmentSizes"


def build_generic_op(
    name: str,
    operands: Sequence[Value],
    result_types: Sequence[Type],
    properties: Attribute | None,
    attributes: dict[str, Attribute],
    regions: Sequence[Region],
    successors: Sequence[Block],
    location: Location,
) -> Operation:
    if not name:
        raise DimoptError(location, "empty operation name is invalid")
    kind = find_op(name)
    op = (kind or UnknownOp)(operands, result_types, attributes, regions, successors, (), location)
    if isinstance(op, UnknownOp):
        op.name, op.properties = name, properties
        return op
    if isinstance(properties, DictionaryAttr):
        attributes.update(properties.entries)
    elif properties:
        raise op.error("expected DictionaryAttr to set properties")
    if op.schema.has_segments:
        sizes = attributes.pop(SEGMENTS, None) or attributes.pop("operand_segment_sizes", None)
        if sizes and not INT32_ARRAY.accepts(sizes):
            raise op.error(f"attribute '{SEGMENTS}' must be an {INT32_ARRAY.description}")
        op.segments = sizes.values if isinstance(sizes, DenseArrayAttr) else ()
    op.eras = eras_of_name(type(op), name)
    if properties:
        op.eras = op.eras & op.has_properties_in or op.eras
    for key, field in op.schema.attributes.items():
        if key in attributes:
            op.eras = op.eras & field.known_in or op.eras
    op.adopt_generic()
    op.schema.drop_defaults(op.attributes)
    return op


def generic_form(op: Operation, era: Era) -> GenericForm:
    inherent = {
        key: value
        for key, field in op.schema.attributes.items()
        if (value := op.attributes.get(key, field.default_attribute)) and era & field.known_in
    }
    if op.schema.has_segments:
        inherent[SEGMENTS] = DenseArrayAttr(op.segments, I32)
    form = GenericForm(inherent, op.discardable_attributes, list(op.regions), [])
    op.adapt_generic(era, form)
    if not era & op.has_properties_in:
        form.discardable.update(form.inherent)
        form.inherent.clear()
    return form
