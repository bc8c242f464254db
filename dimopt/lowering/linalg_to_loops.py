"""From linalg ops to `scf.for` loops over their elements."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from dimopt.dialects.affine import build as affine
from dimopt.dialects.arith.build import compare
from dimopt.dialects.linalg import ops
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import I1, TENSOR_OR_MEMREF, FloatType, Operation, OpFoldResult, Value
from dimopt.ir.structure import Structure, structure_of
from dimopt.lowering.loop_nests import (
    choose,
    loops,
    read,
    run_mapped,
    scalar,
    spliced,
    write,
)
from dimopt.rewrite import Builder, Rewriter

Lowering = Callable[[Builder, Any], Sequence[Value]]
"""Builds what stands for an op ahead of it, and gives the last state of each of its outputs."""


def lower_each(root: Operation, lowerings: dict[type[Operation], Lowering]) -> Counter[str]:
    """Replaces the ops under `root` that are of these classes, and counts them by name."""
    hits: Counter[str] = Counter()
    for op in reversed(root.walk()):  # Inner ops first, as a body is cloned.
        if lower := next((f for kind, f in lowerings.items() if isinstance(op, kind)), None):
            rewriter = Rewriter.before(op)
            rewriter.replace(op, lower(rewriter, op)[: len(op.results)])
            hits[op.name] += 1
    return hits


def extent_of(b: Builder, nest: Structure, loop: int) -> OpFoldResult:
    static = nest.static_extent(loop)
    return tensor.dim(b, *nest.axes_of(loop)[0]) if static is None else static


def nest_to_loops(b: Builder, op: ops.LinalgOp) -> list[Value]:
    nest = structure_of(op)
    assert nest
    body, count = op.payload(), op.input_count

    def step(b: Builder, counters: list[Value], outputs: list[Value]) -> list[Value]:
        def place(operand: int) -> list[Value]:
            return [b.index(affine.apply(b, e, counters)) for e in nest.maps[operand].results]

        mapping = {each.results[0]: counters[loop] for each, loop in nest.index_reads()}
        for argument, operand in zip(body.arguments, (*op.ins, *outputs), strict=True):
            if not TENSOR_OR_MEMREF.accepts(operand.type):
                mapping[argument] = operand
            elif argument.users:
                mapping[argument] = read(b, operand, place(argument.index))
        yielded = run_mapped(b, body, mapping)
        return [write(b, yielded[n], out, place(count + n)) for n, out in enumerate(outputs)]

    # Sizes are read in the order of the operands' axes, as upstream reads them.
    used = dict.fromkeys(loop for map_ in nest.maps for loop in map_.bare_dims if loop is not None)
    extents = {loop: extent_of(b, nest, loop) for loop in used}
    return loops(b, [extents[loop] for loop in range(len(nest.loops))], op.outs, step)


def softmax_to_loops(b: Builder, op: ops.SoftmaxOp) -> list[Value]:
    element, axis = op.output.type.element, op.dimension
    if not isinstance(element, FloatType):
        raise op.error("can be lowered only on floating-point elements")
    sizes = tensor.sizes(b, op.input)
    length = [sizes.pop(axis)]

    def row(b: Builder, place: list[Value], outputs: list[Value]) -> list[Value]:
        def item(b: Builder, at: list[Value]) -> Value:
            return read(b, op.input, spliced(place, axis, *at))

        def larger(b: Builder, at: list[Value], state: list[Value]) -> list[Value]:
            return [scalar(b, "arith.maxnumf", item(b, at), *state)]

        def power(b: Builder, at: list[Value]) -> Value:
            return scalar(b, "math.exp", scalar(b, "arith.subf", item(b, at), largest))

        def add(b: Builder, at: list[Value], state: list[Value]) -> list[Value]:
            return [scalar(b, "arith.addf", power(b, at), *state)]

        def divide(b: Builder, at: list[Value], state: list[Value]) -> list[Value]:
            share = scalar(b, "arith.divf", power(b, at), total)
            return [write(b, share, state[0], spliced(place, axis, *at))]

        (largest,) = loops(b, length, [b.constant(float("-inf"), element)], larger)
        (total,) = loops(b, length, [b.constant(0, element)], add)
        return loops(b, length, outputs, divide)

    return loops(b, sizes, op.outs, row)


def pack_to_loops(b: Builder, op: ops.PackOp) -> list[Value]:
    rank, order = op.source.type.rank, list(op.outer_order)
    tiles = [b.index(tile) for tile in op.tiles]
    padded_axes = op.inner_dims_pos if op.padding_value else ()
    ends = {axis: b.index(tensor.dim(b, op.source, axis)) for axis in padded_axes}

    def step(b: Builder, counters: list[Value], outputs: list[Value]) -> list[Value]:
        place = [counters[order.index(axis)] for axis in range(rank)]
        for axis, tile, offset in zip(op.inner_dims_pos, tiles, counters[rank:], strict=True):
            place[axis] = scalar(
                b, "arith.addi", scalar(b, "arith.muli", place[axis], tile), offset
            )
        if op.padding_value:
            is_inside = b.constant(1, I1)
            for axis, end in ends.items():
                is_inside = scalar(b, "arith.andi", is_inside, compare(b, "ult", place[axis], end))
            (item,) = choose(
                b, is_inside, lambda b: [read(b, op.source, place)], [op.padding_value]
            )
        else:
            item = read(b, op.source, place)
        return [write(b, item, outputs[0], counters)]

    return loops(b, tensor.sizes(b, op.dest), op.outs, step)


def unpack_to_loops(b: Builder, op: ops.UnPackOp) -> list[Value]:
    tiles = [b.index(tile) for tile in op.tiles]

    def step(b: Builder, counters: list[Value], outputs: list[Value]) -> list[Value]:
        outer, inner = list(counters), []
        for axis, tile in zip(op.inner_dims_pos, tiles, strict=True):
            outer[axis] = scalar(b, "arith.divui", counters[axis], tile)
            inner.append(scalar(b, "arith.remui", counters[axis], tile))
        item = read(b, op.source, [*(outer[axis] for axis in op.outer_order), *inner])
        return [write(b, item, outputs[0], counters)]

    return loops(b, tensor.sizes(b, op.dest), op.outs, step)


LINALG_TO_LOOPS: dict[type[Operation], Lowering] = {
    ops.LinalgOp: nest_to_loops,
    ops.SoftmaxOp: softmax_to_loops,
    ops.PackOp: pack_to_loops,
    ops.UnPackOp: unpack_to_loops,
}
