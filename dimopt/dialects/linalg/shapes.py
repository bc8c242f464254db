"""Structured ops on the elements of small integer tensors, which is how JAX computes sizes."""

from __future__ import annotations

from itertools import product
from math import prod

from dimopt.analysis.facts import is_tracked, size_of
from dimopt.analysis.shapes import ShapeWalker, Size
from dimopt.analysis.shapes.affine import evaluate_affine
from dimopt.analysis.shapes.keys import MAX_TRACKED_ELEMENTS, element_at, elements_of
from dimopt.analysis.shapes.ranges import at_least
from dimopt.dialects.linalg.base import LinalgOp
from dimopt.ir import SHAPES, Value
from dimopt.ir.structure import Structure, structure_of


@SHAPES.model(LinalgOp)
def loop_nest(op: LinalgOp, walker: ShapeWalker) -> None:
    structure = structure_of(op)
    assert structure
    if op.results and all(map(elements_of, op.results)):
        _run_each_iteration(op, structure, walker)
    if not op.regions:
        _windows_fit(structure, walker)
    else:
        arguments = op.regions[0].entry.arguments
        seen = [
            _uniform(operand, walker) if at < op.input_count else None
            for at, (operand, argument) in enumerate(zip(op.operands, arguments, strict=False))
            if is_tracked(argument.type)
        ]
        walker.visit(op.regions[0], seen)


def _extents(structure: Structure, walker: ShapeWalker) -> list[Size]:
    """Of its loops. One that indexes no axis alone counts as empty."""
    axes = (structure.axes_of(loop) for loop in range(len(structure.loops)))
    return [walker[size_of(*each[0])] if each else Size.of(0) for each in axes]


def _windows_fit(structure: Structure, walker: ShapeWalker) -> None:
    """The last window of a convolution or a pooling lies inside its input."""
    if all(None not in map_.bare_dims for map_ in structure.maps):
        return
    extents = _extents(structure, walker)
    if any(walker.range(extent).low < 1 for extent in extents):
        return
    last = [extent - 1 for extent in extents]
    for operand, map_ in zip(structure.op.operands, structure.maps, strict=True):
        for axis, expr in enumerate(map_.results):
            room = walker[size_of(operand, axis)] - evaluate_affine(expr, last, ())
            walker.require(room, at_least(1))


def _uniform(operand: Value, walker: ShapeWalker) -> Size | None:
    """What every iteration reads of an input, if that is always the same."""
    if is_tracked(operand.type):
        return walker[operand]
    sizes = {walker[element] for element in elements_of(operand)}
    return sizes.pop() if len(sizes) == 1 else None


def _run_each_iteration(op: LinalgOp, structure: Structure, walker: ShapeWalker) -> None:
    extents = [structure.static_extent(loop) or 0 for loop in range(len(structure.loops))]
    if not 0 < prod(extents) <= MAX_TRACKED_ELEMENTS or not (body := structure.body()):
        return
    outputs = [[walker[element] for element in elements_of(out)] for out in op.outs]
    for point in product(*map(range, extents)):
        given = {read.results[0]: Size.of(point[loop]) for read, loop in structure.index_reads()}
        written = []
        for at, (operand, argument) in enumerate(zip(op.operands, body.arguments, strict=True)):
            element = element_at(
                operand,
                structure.maps[at].evaluate(point) or [None] * len(structure.maps[at].results),
            )
            if at >= op.input_count:
                if element is None:
                    return
                written.append(element.position)
                given[argument] = outputs[at - op.input_count][element.position]
            elif element or is_tracked(operand.type):
                given[argument] = walker[element or operand]
        for sizes, position, size in zip(
            outputs, written, walker.evaluate(body, given), strict=True
        ):
            sizes[position] = size
    for result, sizes in zip(op.results, outputs, strict=True):
        walker.assign(elements_of(result), sizes)
