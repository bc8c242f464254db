"""Finds dims that are independent in the IR, but that a caller means to be equal.

Hugging Face models read their attention mask with a gather, at positions that count up to the
sequence length. A longer mask would work too, so no op makes the two lengths equal, and the mask
gets a dim of its own. Nobody wants to give that one a size separately.
"""

from __future__ import annotations

from dimopt.analysis.shapes.dims import Dim, Place
from dimopt.analysis.shapes.queries import Shapes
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
            nest = op.block.owner
            looked_up |= {
                n for n in names & leaders.keys() if _counts_up_to(shapes, nest, leaders[n])
            }
        elif not is_size:
            leaders = {name: leader for name, leader in leaders.items() if name not in names}
        if not is_size and not data.isdisjoint(op.operands):
            data.update(op.results)
            data.update(
                each for region in op.regions for block in region.blocks for each in block.arguments
            )
    return {name: leader for name, leader in leaders.items() if name in looked_up}


def _counterpart(shapes: Shapes, dim: Dim) -> Dim | None:
    """The dim at the same axis of an earlier argument that may have the same shape."""
    if len(dim.places) > 1 or dim.axis is None:
        return None
    arguments = shapes.function.code.entry.arguments
    own = shapes.shape(arguments[dim.argument])
    for other in shapes.dims[: shapes.dims.index(dim)]:
        theirs = shapes.shape(arguments[other.argument])
        is_alike = len(own) == len(theirs) and all(
            a == b or a.name for a, b in zip(own, theirs, strict=True)
        )
        if is_alike and Place(other.argument, dim.axis) in other.places:
            return other
    return None


def _counts_up_to(shapes: Shapes, nest: Operation, dim: Dim) -> bool:
    """Whether a loop of the op runs over the dim, alone or flattened with others."""
    extents = (size for value in nest.results for size in shapes.shape(value))
    return dim.is_fixed or any(size.divide_exactly(dim.size) is not None for size in extents)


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
