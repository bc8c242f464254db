"""From attention to `linalg.generic` ops that compute in the order and precision that IREE does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import e, log2
from typing import NamedTuple

from dimopt.dialects.arith.build import select
from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp, OnlineAttentionOp
from dimopt.dialects.linalg.build import generic, named
from dimopt.dialects.linalg.ops import FillOp, IndexOp
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import (
    F32,
    F64,
    AffineMap,
    Block,
    FloatType,
    MemRefType,
    Value,
    element_type,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.registry import op_class
from dimopt.ir.structure import structure_of
from dimopt.lowering.linalg_to_loops import extent_of
from dimopt.lowering.loop_nests import float_cast, low_bit, run_mapped, scalar
from dimopt.rewrite import Builder

_LOWEST = {F32: -3.4028234663852886e38, F64: -1.7976931348623157e308}


class _View(NamedTuple):
    """A tensor or memref, and the attention's loop that indexes each of its axes."""

    value: Value
    loops: Sequence[int]


class _Decomposition:
    def __init__(self, b: Builder, op: AttentionLikeOp) -> None:
        nest = structure_of(op)
        assert nest
        self.b, self.op, self.reads = b, op, nest.index_reads()
        self.views = [_View(value, op.loops_of(n)) for n, value in enumerate(op.operands)]
        self.extents = {
            loop: extent_of(b, nest, loop) for view in self.views for loop in view.loops
        }
        elements = [element_type(type_) for type_ in op.operand_types]
        if not all(isinstance(t, FloatType) for t in elements[:3] + elements[op.input_count :]):
            raise op.error("can be decomposed only on floating-point elements")
        self.element = F64 if F64 in elements else F32
        self.buffers: list[Value] = []

    @property
    def outputs(self) -> list[_View]:
        return self.views[self.op.input_count :]

    def scratch(self, loops: Sequence[int], start: float | None = None) -> _View:
        b, sizes = self.b, [self.extents[loop] for loop in loops]
        value: Value
        if self.op.results:
            value = tensor.empty(b, sizes, self.element)
        else:
            type_ = MemRefType(shape_of_mixed(sizes), self.element)
            dynamic = split_mixed(sizes)[1]
            alloc = op_class("memref.alloc")(dynamic, [type_], segments=(len(dynamic), 0))
            self.buffers.append(value := b.insert(alloc).results[0])
        if start is not None:
            fill = b.insert(named(FillOp, [b.constant(start, self.element)], value))
            value = fill.results[0] if fill.results else value
        return _View(value, loops)

    def compute(
        self, inputs: Sequence[_View], output: _View, formula: Callable[..., Value]
    ) -> _View:
        """`formula` takes a builder, then an element of each input, and then the output's."""
        views = [*inputs, output]
        loops = sorted({loop for view in views for loop in view.loops})
        maps = [AffineMap.of_dims(len(loops), map(loops.index, view.loops)) for view in views]

        def body(block: Block) -> list[Value]:
            b = self.b.at(block)
            result = formula(b, *block.arguments)
            return [float_cast(b, result, block.arguments[-1].type)]

        op = self.b.insert(generic([view.value for view in inputs], [output.value], maps, body))
        return _View(op.results[0], output.loops) if op.results else output

    def apply(self, b: Builder, name: str, *operands: Value) -> Value:
        """An op on floats, in the working precision."""
        return scalar(b, name, *[float_cast(b, value, self.element) for value in operands])

    def combine(self, name: str, inputs: Sequence[_View], output: _View) -> _View:
        return self.compute(inputs, output, lambda b, *items: self.apply(b, name, *items[:2]))

    def contract(self, lhs: _View, rhs: _View, total: _View) -> _View:
        def add_product(b: Builder, x: Value, y: Value, so_far: Value) -> Value:
            return self.apply(b, "arith.addf", so_far, self.apply(b, "arith.mulf", x, y))

        return self.compute([lhs, rhs], total, add_product)

    def mix(self, weights: _View, total: _View) -> _View:
        """Adds weights . value to `total`."""
        if narrow := self.op.weight_type:
            weights = self.compute(
                [weights], self.scratch(weights.loops), lambda b, x, _: float_cast(b, x, narrow)
            )
        return self.contract(weights, self.views[2], total)

    def power(self, minuend: _View, subtrahend: _View) -> _View:
        name = "math.exp2" if self.op.uses_exp2 else "math.exp"

        def raised(b: Builder, x: Value, y: Value, _: Value) -> Value:
            return self.apply(b, name, self.apply(b, "arith.subf", x, y))

        return self.compute([minuend, subtrahend], self.scratch(minuend.loops), raised)

    def scores(self) -> _View:
        """query . key * scale * log2(e), through the region and the mask."""
        op, (query, key, *_) = self.op, self.views
        masks = self.views[4 : op.input_count]
        asked = {loop for _, loop in self.reads} | {loop for mask in masks for loop in mask.loops}
        loops = sorted({*query.loops, *key.loops, *op.sequence_loops, *asked} - {*op.head_loops})
        unit = self.b.constant(log2(e) if self.op.uses_exp2 else 1, self.element)
        scale = self.apply(self.b, "arith.mulf", op.scale, unit)
        if not op.scales_after_region:
            query = self.compute(
                [query],
                self.scratch(query.loops),
                lambda b, q, _: self.apply(b, "arith.mulf", q, scale),
            )

        def adjust(b: Builder, *items: Value) -> Value:
            *mask, score = items
            block = op.region.entry
            mapping = {
                each.results[0]: b.value(IndexOp.create(dim=loops.index(loop)))
                for each, loop in self.reads
            }
            if block.terminator.operands[0] is not block.arguments[0]:  # Or it would only round.
                mapping[block.arguments[0]] = float_cast(b, score, block.arguments[0].type)
                (score,) = run_mapped(b, block, mapping)
            if op.scales_after_region:
                offset = b.constant(op.score_offset, self.element)
                score = self.apply(b, "arith.mulf", score, scale)
                score = self.apply(b, "arith.addf", score, offset)
            if not mask:
                return score
            if isinstance(mask[0].type, FloatType):
                bias = self.apply(b, "arith.mulf", mask[0], unit)
            else:
                biases = [b.constant(number, self.element) for number in (0, float("-inf"))]
                bias = select(b, low_bit(b, mask[0]), *biases)
            return self.apply(b, "arith.addf", score, bias)

        return self.compute(masks, self.contract(query, key, self.scratch(loops, 0)), adjust)

    def whole(self) -> list[_View]:
        scores, (output,) = self.scores(), self.outputs
        rows = [loop for loop in scores.loops if loop not in self.op.sequence_loops]
        largest = self.combine(
            "arith.maximumf", [scores], self.scratch(rows, _LOWEST[self.element])
        )
        weights = self.power(scores, largest)
        total = self.combine("arith.addf", [weights], self.scratch(rows, 0))
        mixed = self.mix(weights, self.scratch(output.loops, 0))

        def normalize(b: Builder, x: Value, sum_: Value, _: Value) -> Value:
            share = self.apply(b, "arith.divf", b.constant(1, self.element), sum_)
            return self.apply(b, "arith.mulf", share, x)

        return [self.compute([mixed, total], output, normalize)]

    def copy(self, source: _View, target: _View) -> _View:
        return self.compute([source], target, lambda b, item, _: item)

    def one_step(self) -> list[_View]:
        scores, (output, old_max, old_sum) = self.scores(), self.outputs
        largest = self.copy(old_max, self.scratch(old_max.loops))
        largest = self.combine("arith.maximumf", [scores], largest)
        weights, decay = self.power(scores, largest), self.power(old_max, largest)
        total = self.combine("arith.mulf", [old_sum, decay], self.scratch(old_sum.loops))
        total = self.combine("arith.addf", [weights], total)
        mixed = self.combine("arith.mulf", [output, decay], self.scratch(output.loops))
        mixed = self.mix(weights, mixed)
        return list(map(self.copy, (mixed, largest, total), self.outputs))


def decompose_attention(b: Builder, op: AttentionLikeOp) -> list[Value]:
    if flaw := op.flaw:
        raise op.error(f"cannot be decomposed: {flaw}")
    work = _Decomposition(b, op)
    outputs = work.one_step() if isinstance(op, OnlineAttentionOp) else work.whole()
    for buffer in work.buffers:
        b.insert(op_class("memref.dealloc")([buffer]))
    return [view.value for view in outputs]
