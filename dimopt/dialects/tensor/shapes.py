"""The elements of small integer tensors, in which exporters compute shapes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from dimopt.analysis.facts import sizes_of
from dimopt.analysis.shapes import ShapeWalker
from dimopt.analysis.shapes.keys import Element, element_at, elements_of
from dimopt.analysis.shapes.ranges import at_least
from dimopt.dialects.tensor import ops
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import SHAPES, Operation, OpFoldResult, Value


def _indexed(tensor: Value, indices: Sequence[OpFoldResult], walker: ShapeWalker) -> Element | None:
    known = [walker[index].constant for index in indices] if elements_of(tensor) else ()
    return element_at(tensor, known)


def _elements_in(op: SliceOp, whole: Value, walker: ShapeWalker) -> Iterator[Element | None]:
    """Those that the slice covers, in order. Its sizes must be static."""
    axes = []
    for offset, size, stride in zip(
        op.mixed_offsets, op.static_sizes, op.mixed_strides, strict=True
    ):
        axes.append([(walker[offset] + walker[stride] * step).constant for step in range(size)])
    return (element_at(whole, indices) for indices in product(*axes))


def _copy(walker: ShapeWalker, sources: Sequence[Element | Value | None], result: Value) -> None:
    if len(targets := elements_of(result)) == len(sources):
        walker.assign(targets, [walker[source] if source else None for source in sources])


@SHAPES.model(ops.FromElementsOp)
def from_elements(op: ops.FromElementsOp, walker: ShapeWalker) -> None:
    _copy(walker, op.elements, op.result)


@SHAPES.model(ops.SplatOp)
def splat(op: ops.SplatOp, walker: ShapeWalker) -> None:
    _copy(walker, [op.input] * len(elements_of(op.aggregate)), op.aggregate)


@SHAPES.model(ops.CastOp, ops.ExpandShapeOp, ops.CollapseShapeOp)
def keeps_elements(op: Operation, walker: ShapeWalker) -> None:
    _copy(walker, elements_of(op.operands[0]), op.results[0])


@SHAPES.model(ops.ReshapeOp)
def reshape(op: ops.ReshapeOp, walker: ShapeWalker) -> None:
    for axis, element in zip(sizes_of(op.result), elements_of(op.shape), strict=False):
        walker[axis] = walker[element]
    keeps_elements(op, walker)


@SHAPES.model(ops.ExtractOp)
def extract(op: ops.ExtractOp, walker: ShapeWalker) -> None:
    if element := _indexed(op.tensor, op.indices, walker):
        walker[op.result] = walker[element]


@SHAPES.model(ops.InsertOp)
def insert(op: ops.InsertOp, walker: ShapeWalker) -> None:
    if written := _indexed(op.dest, op.indices, walker):
        _copy(
            walker,
            [op.scalar if old == written else old for old in elements_of(op.dest)],
            op.result,
        )


def _stays_inside(op: SliceOp, whole: Value, walker: ShapeWalker) -> None:
    """A prefix of a position table is how many models limit their sequence length."""
    lists = op.mixed_offsets, op.mixed_sizes, op.mixed_strides
    for extent, offset, size, stride in zip(sizes_of(whole), *lists, strict=True):
        if stride == 1 and (offset == 0 or (isinstance(size, int) and size > 0)):
            walker.require(walker[extent] - walker[offset] - walker[size], at_least(0))


@SHAPES.model(ops.ExtractSliceOp)
def extract_slice(op: ops.ExtractSliceOp, walker: ShapeWalker) -> None:
    _stays_inside(op, op.source, walker)
    if elements_of(op.source) and elements_of(op.result):
        _copy(walker, [*_elements_in(op, op.source, walker)], op.result)


@SHAPES.model(ops.InsertSliceOp)
def insert_slice(op: ops.InsertSliceOp, walker: ShapeWalker) -> None:
    _stays_inside(op, op.dest, walker)
    if (old := elements_of(op.dest)) and (new := elements_of(op.source)):
        written = dict(zip(_elements_in(op, op.dest, walker), new, strict=True))
        if None not in written:
            _copy(walker, [written.get(element, element) for element in old], op.result)


@SHAPES.model(ops.ConcatOp)
def concat(op: ops.ConcatOp, walker: ShapeWalker) -> None:
    if all(size == 1 for size in op.result.type.shape[: op.dim]):
        _copy(walker, [element for each in op.inputs for element in elements_of(each)], op.result)
