"""From the ops of iree_linalg_ext to linalg ops and loops."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.dialects.arith.build import compare, select
from dimopt.dialects.iree_linalg_ext import ops
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import I1, Operation, Value
from dimopt.ir.registry import op_class
from dimopt.lowering.attention import decompose_attention
from dimopt.lowering.linalg_to_loops import Lowering
from dimopt.lowering.loop_nests import (
    choose,
    index_cast,
    loops,
    low_bit,
    read,
    run_block,
    scalar,
    spliced,
    write,
)
from dimopt.rewrite import Builder

Move = Callable[[Builder, list[Value], list[Value], Value], Value]
"""`(builder, place in the slices, place in the table, output) -> the output's next state`."""


def _for_each_pair(b: Builder, op: ops.GatherOp | ops.ScatterOp, move: Move) -> list[Value]:
    def step(b: Builder, counters: list[Value], outputs: list[Value]) -> list[Value]:
        batch, within = counters[: op.batch_rank], counters[op.batch_rank :]

        def moved(b: Builder) -> list[Value]:
            place = [b.index(0)] * (op.table.type.rank - len(within)) + within
            for column, axis in enumerate(op.dimension_map):
                row = [*batch, b.index(column)] if op.indices.type.rank > len(batch) else batch
                index = index_cast(b, read(b, op.indices, row))
                place[axis] = scalar(b, "arith.addi", index, place[axis])
            return [move(b, counters, place, outputs[0])]

        return (
            choose(b, low_bit(b, read(b, op.mask, batch)), moved, outputs) if op.mask else moved(b)
        )

    return loops(b, tensor.sizes(b, op.slices), op.outs, step)


def gather_to_loops(b: Builder, op: ops.GatherOp) -> list[Value]:
    def move(b: Builder, here: list[Value], there: list[Value], output: Value) -> Value:
        return write(b, read(b, op.source, there), output, here)

    return _for_each_pair(b, op, move)


def scatter_to_loops(b: Builder, op: ops.ScatterOp) -> list[Value]:
    def move(b: Builder, here: list[Value], there: list[Value], output: Value) -> Value:
        update, block = read(b, op.updates, here), op.region.entry
        old = read(b, output, there) if block.arguments[1].users else update
        return write(b, run_block(b, block, [update, old])[0], output, there)

    return _for_each_pair(b, op, move)


def scan_to_loops(b: Builder, op: ops.ScanOp) -> list[Value]:
    axis, sizes = op.dimension, tensor.sizes(b, op.input)
    length = b.index(sizes.pop(axis))

    def row(b: Builder, place: list[Value], outputs: list[Value]) -> list[Value]:
        def step(b: Builder, at: list[Value], state: list[Value]) -> list[Value]:
            total, output, accumulator = state
            source = at[0] if op.inclusive else scalar(b, "arith.subi", at[0], b.index(1))
            item = read(b, op.input, spliced(place, axis, source))
            (total,) = run_block(b, op.region.entry, [total, item])
            output = write(b, total, output, spliced(place, axis, *at))
            return [total, output, write(b, total, accumulator, place)]

        (output, accumulator), start = outputs, spliced(place, axis, b.index(0))
        total = read(b, op.input, start) if op.inclusive else read(b, accumulator, place)
        state = [total, write(b, total, output, start), accumulator]
        return loops(b, [length], state, step, start=1)[1:]

    has_elements = compare(b, "ne", length, 0)
    return choose(b, has_elements, lambda b: loops(b, sizes, op.outs, row), op.outs)


def sort_to_loops(b: Builder, op: ops.SortOp) -> list[Value]:
    """A bubble sort. It is stable whether the region says `<` or `<=`."""
    axis, sizes = op.dimension, tensor.sizes(b, op.unsorted[0])
    length = sizes.pop(axis)

    def row(b: Builder, place: list[Value], lists: list[Value]) -> list[Value]:
        def step(b: Builder, at: list[Value], lists: list[Value]) -> list[Value]:
            before = scalar(b, "arith.subi", at[0], b.index(1))
            left, right = spliced(place, axis, before), spliced(place, axis, *at)
            pairs = [(read(b, each, left), read(b, each, right)) for each in lists]

            def swap(b: Builder) -> list[Value]:
                return [
                    write(b, x, write(b, y, each, left), right)
                    for each, (x, y) in zip(lists, pairs, strict=True)
                ]

            return choose(b, _is_out_of_order(b, op, pairs), swap, lists)

        return loops(
            b, [length], lists, lambda b, _, lists: loops(b, [length], lists, step, start=1)
        )

    lists = []
    for source, output in zip(op.unsorted, op.outputs, strict=True):
        if not op.results and source is not output:
            b.insert(op_class("memref.copy")([source, output]))
        lists.append(tensor.cast(b, source, output.type) if op.results else output)
    return loops(b, sizes, lists, row)


def _is_out_of_order(b: Builder, op: ops.SortOp, pairs: list[tuple[Value, Value]]) -> Value:
    (in_order,) = run_block(b, op.region.entry, [item for pair in pairs for item in pair])
    swaps = scalar(b, "arith.xori", in_order, b.constant(1, I1))
    (reverse,) = run_block(b, op.region.entry, [item for pair in pairs for item in pair[::-1]])
    return scalar(b, "arith.andi", swaps, reverse)


def arg_compare_to_loops(b: Builder, op: ops.ArgCompareOp) -> list[Value]:
    axis = op.dimension

    def step(b: Builder, counters: list[Value], outputs: list[Value]) -> list[Value]:
        place = counters[:axis] + counters[axis + 1 :]
        best = [read(b, output, place) for output in outputs]
        item = read(b, op.input_value, counters)
        if op.input_index:
            index = read(b, op.input_index, counters)
        else:
            index = scalar(b, "arith.addi", counters[axis], op.index_base or b.index(0))
            index = index_cast(b, index, best[1].type)
        (is_better,) = run_block(b, op.region.entry, [item, best[0]])
        return [
            write(b, select(b, is_better, new, old), output, place)
            for new, old, output in zip((item, index), best, outputs, strict=True)
        ]

    return loops(b, tensor.sizes(b, op.input_value), op.outs, step)


LINALG_EXT_TO_UPSTREAM: dict[type[Operation], Lowering] = {
    ops.AttentionLikeOp: decompose_attention,
    ops.GatherOp: gather_to_loops,
    ops.ScatterOp: scatter_to_loops,
    ops.ScanOp: scan_to_loops,
    ops.SortOp: sort_to_loops,
    ops.ArgCompareOp: arg_compare_to_loops,
}
