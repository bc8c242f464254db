"""Recognizes a copy or a fill by what the body of its loop nest computes."""

from __future__ import annotations

from dimopt.ir import TensorType, Value
from dimopt.ir.structure import Structure, structure_of


def copy_structure(value: Value) -> Structure | None:
    """The nest that makes `value`, if it only copies one input, as a fill or a transpose does."""
    structure = structure_of(value.op) if value.op else None
    body = structure.body() if structure else None
    if structure is None or body is None or (structure.input_count, len(body.ops)) != (1, 1):
        return None
    is_copy = body.terminator.operands == (body.arguments[0],)
    is_plain = all(map_.is_projected_permutation for map_ in structure.maps)
    covers_all = len(structure.maps[-1].results) == len(structure.loops)
    return structure if is_copy and is_plain and covers_all else None


def fill_value(value: Value) -> Value | None:
    """The scalar that `value` was filled with, if it was."""
    structure = copy_structure(value)
    if structure is None or isinstance(structure.inputs[0].type, TensorType):
        return None
    return structure.inputs[0]
