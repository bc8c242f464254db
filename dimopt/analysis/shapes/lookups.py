"""Finds dims that are independent in the IR, but that a caller means to be equal.

Hugging Face models read their attention mask with a gather, at positions that count up to the
sequence length. A longer mask would work too, so no op makes the two lengths equal, and the mask
gets a dim of its own. Nobody wants to give that one a size separately.
"""

from __future__ import annotations

from dimopt.analysis.shapes.queries import Dim, Place, Shapes
from dimopt.ir import Operation, ShapedType, Value
from dimopt.ir.structure import structure_of


def find_followers(shapes: Shapes) -> dict[str, Dim]:
    """For each dim that only sizes such a lookup table, the dim that it is usually equal to.

    That is a likely size and no fact: a pass that uses it must check it at run time.
    """
    leaders = {
        dim.name: leader
        for dim in shapes.dims
        if not dim.is_fixed and (leader := _counterpart(shapes, dim))
    }
    looked_up: set[str] = set()
    data: set[Value] = set(shapes.function.code.entry.arguments)
    for op in shapes.function.walk() if leaders else ():
        names = _dims_of(shapes, op.operands) - _dims_of(shapes, op.results)
        is_size = bool(op.results) and all(shapes.size(each) is not None for each in op.results)
        if _is_lookup(op) and data.isdisjoint(op.operands[1:]):
            looked_up |= names
        elif not is_size:
            leaders = {name: leader for name, leader in leaders.items() if name not in names}
        if not is_size and not data.isdisjoint(op.operands):
            data.update(op.results)
            data.update(
                each for region in op.regions for block in region.blocks for each in block.arguments
            )
    return {name: leader for name, leader in leaders.items() if name in looked_up}


def _counterpart(shapes: Shapes, dim: Dim) -> Dim | None:
    """The dim at the same axis of an earlier argument, whose other dynamic axes are the same."""
    if len(dim.places) > 1 or dim.axis is None:
        return None

    def other_axes(argument: int) -> list[object]:
        own = [
            (place.axis, size)
            for place, size in shapes.inputs.items()
            if place.argument == argument
        ]
        return [each for each in own if each[0] != dim.axis]

    for other in shapes.dims[: shapes.dims.index(dim)]:
        is_alike = other_axes(other.argument) == other_axes(dim.argument)
        if is_alike and Place(other.argument, dim.axis) in other.places:
            return other
    return None


def _dims_of(shapes: Shapes, values: tuple[Value, ...]) -> set[str]:
    tensors = (value for value in values if isinstance(value.type, ShapedType))
    return {name for value in tensors for size in shapes.shape(value) for name in size.dims}


def _is_lookup(op: Operation) -> bool:
    """Whether it reads one element of a tensor, in each iteration of a structured op."""
    is_shaped = [isinstance(value.type, ShapedType) for value in (*op.operands, *op.results)]
    parent = op.parent_op
    return (
        is_shaped[:1] == [True] and not any(is_shaped[1:]) and bool(parent and structure_of(parent))
    )
