"""Structured ops on the elements of small integer tensors, which is how JAX computes sizes."""

from __future__ import annotations

from itertools import product
from math import prod

from dimopt.analysis.facts import is_tracked
from dimopt.analysis.shapes import ShapeWalker, Size
from dimopt.analysis.shapes.keys import MAX_TRACKED_ELEMENTS, element_at, elements_of
from dimopt.dialects.linalg.base import LinalgOp
from dimopt.ir import SHAPES, Value
from dimopt.ir.structure import Structure, structure_of


@SHAPES.model(LinalgOp)
def loop_nest(op: LinalgOp, walker: ShapeWalker) -> None:
    if op.results and all(map(elements_of, op.results)) and (structure := structure_of(op)):
        _run_each_iteration(op, structure, walker)
    if op.regions:
        arguments = op.regions[0].entry.arguments
        seen = [
            _uniform(operand, walker) if at < op.input_count else None
            for at, (operand, argument) in enumerate(zip(op.operands, arguments, strict=False))
            if is_tracked(argument.type)
        ]
        walker.visit(op.regions[0], seen)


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
