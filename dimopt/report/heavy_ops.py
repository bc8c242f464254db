"""Finds where a model spends its arithmetic, in terms of its dims."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.shapes import Shapes, Size, product
from dimopt.ir import CONSTANT, FloatType, FunctionLike, IteratorType, Operation, ShapedType
from dimopt.ir.structure import Structure, structure_of


class HeavyOp(NamedTuple):
    """All the ops of one kind that have the same loops."""

    kind: str
    """Such as `matmul`; a generic op is a `contraction` or a `reduction`."""
    extents: tuple[Size, ...]
    """Of its loops, in order: M, N and K for a matmul."""
    operations: Size
    """The scalar operations of all of them together. A multiply and an add count as two."""
    ops: tuple[Operation, ...]


def find_heavy_ops(shapes: Shapes) -> list[HeavyOp]:
    """The structured ops that reduce over a loop, once for each call of their function."""
    groups: dict[tuple[str, tuple[Size, ...]], list[tuple[Operation, Size]]] = {}
    for function in shapes.functions:
        for structure in filter(None, map(structure_of, function.walk())):
            for extents in _reduced_nests(shapes, function, structure):
                group = groups.setdefault((_kind(structure), extents), [])
                group.append((structure.op, _count_operations(structure, extents)))
    return [
        HeavyOp(kind, extents, sum((n for _, n in group), Size()), tuple(op for op, _ in group))
        for (kind, extents), group in groups.items()
    ]


def operations_at(heavy: HeavyOp, sizes: Mapping[str, int]) -> int:
    return max(heavy.operations.substitute(sizes).constant or 0, 0)


def _reduced_nests(
    shapes: Shapes, function: FunctionLike, structure: Structure
) -> Iterable[tuple[Size, ...]]:
    """The extents of the op's loops in each call; nothing if all the loops are parallel."""
    if all(loop is IteratorType.PARALLEL for loop in structure.loops):
        return ()
    axes = [structure.axes_of(loop) for loop in range(len(structure.loops))]
    if not all(axes):
        return ()
    return zip(*(shapes.axis_by_call(function, *first) for first, *_ in axes), strict=True)


def _kind(structure: Structure) -> str:
    kind = structure.op.name.partition(".")[2]
    if kind != "generic":
        return kind
    tensors = [value for value in structure.inputs if isinstance(value.type, ShapedType)]
    return "contraction" if len(tensors) > 1 else "reduction"


def _count_operations(structure: Structure, extents: Sequence[Size]) -> Size:
    def iterations(operands: Iterable[int]) -> Size:
        maps = (structure.maps[operand] for operand in operands)
        loops = {loop for map_ in maps for expr in map_.results for loop in expr.dims}
        return product(extents[loop] for loop in loops)

    if body := structure.body():
        return product(extents) * max(sum(map(_is_arithmetic, body.ops)), 1)
    if structure.input_count >= 3:
        # Attention is two matmuls: of the query with the key, and of the scores with the value.
        return (iterations((0, 1)) + iterations((2, structure.input_count))) * 2
    return product(extents)


def _is_arithmetic(op: Operation) -> bool:
    """Conversions and bookkeeping are left out, so that an f16 matmul counts as an f32 one does."""
    if len(op.results) != 1 or CONSTANT in op.traits or not op.operands:
        return False
    if len(op.operands) > 1:
        return True
    return isinstance(op.results[0].type, FloatType) and not op.name.startswith("arith.")
