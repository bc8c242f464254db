"""Pads the operands of one linalg op, so that its loops have static or rounded extents.

The op computes what it did whatever the padding values are. Where the padding of a reduction
cannot be shown to be neutral, the body keeps its accumulator past the real extent.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.dialects.arith.build import compare, select
from dimopt.dialects.arith.combiners import combiner_of, neutral_element
from dimopt.dialects.linalg.ops import IndexOp, LinalgOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import ZERO
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import (
    AffineExpr,
    Attribute,
    Block,
    Operation,
    TensorType,
    Value,
    constant_of,
    is_speculatable,
)
from dimopt.ir.affine import Const, Dim
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.tiling.structured import StructuredNest, generalized
from dimopt.transforms.tiling.windows import Subscript

MAX_BOUND = 1 << 24
"""A larger upper bound only reflects the width of a type, and is no size to pad to."""


class PaddingOptions(NamedTuple):
    multiples: Mapping[int, int]
    """The loops to pad, each with the number that its padded extent is a multiple of."""
    values: Sequence[Attribute]
    """The scalar that each operand is padded with."""
    nofold: Sequence[bool]
    """For each operand, whether it gets a `tensor.pad nofold` even if that adds nothing."""
    keeps_dynamic: bool = False
    """Whether a dynamic extent is rounded up at run time, and not replaced by its upper bound."""


class Padded(NamedTuple):
    op: Operation
    pads: Sequence[Operation]
    results: Sequence[Value]
    """The results of `op` without their padding."""
    is_masked: bool


class OperandPadding:
    def __init__(self, nest: StructuredNest, options: PaddingOptions) -> None:
        self.nest = nest
        self.options = options
        self.structure = nest.structure
        self.sizes = nest.sizes

    def _padded_extent(self, loop: int) -> AffineExpr | None:
        """None if the extent has no bound."""
        extent, multiple = self.nest.extents[loop], self.options.multiples.get(loop)
        if multiple is None:
            return extent
        if not (self.options.keeps_dynamic or isinstance(extent, Const)):
            bound = self.sizes.range(extent).high
            if bound > MAX_BOUND:
                return None
            extent = Const(bound)
        return extent.ceildiv(multiple) * multiple

    def _grown_loops(self) -> list[int]:
        pairs = enumerate(self.nest.extents)
        return [loop for loop, extent in pairs if self._padded_extent(loop) is not extent]

    def reason_against(self) -> str | None:
        structure, body = self.structure, self.structure.body()
        if not isinstance(structure.op, LinalgOp) or body is None or not structure.op.results:
            return "it is not a linalg op on tensors"
        for loop, multiple in self.options.multiples.items():
            if not 0 <= loop < len(structure.loops):
                return f"dimension {loop} does not exist in target op"
            if multiple < 1:
                return f"a multiple must be positive, but one is {multiple}"
            if self._padded_extent(loop) is None:
                return f"the extent of dimension {loop} has no known upper bound"
        grown = self._grown_loops()
        for position, map_ in enumerate(structure.maps):
            for expr in map_.results:
                if isinstance(expr, Dim) or expr.dims.isdisjoint(grown):
                    continue
                subscript = Subscript.of(expr)
                if position >= structure.input_count or subscript is None or subscript.descending:
                    return f"operand #{position} is indexed by '{expr}', which cannot be padded"
        for op in body.ops if grown else ():
            reads_a_tensor = any(isinstance(type_, TensorType) for type_ in op.operand_types)
            if reads_a_tensor or op.regions or not is_speculatable(op):
                return f"its body has a '{op.name}', which is not safe to run on padding"
        return self.nest.reason_against(())

    def apply(self) -> Padded:
        """Builds the padded op ahead of the original, which the caller replaces."""
        op, builder = self.nest.op, Builder.before(self.nest.op)
        assert isinstance(op, LinalgOp)
        operands = [self._pad(builder, position) for position in range(len(op.operands))]
        pads = [new.owner for new, old in zip(operands, op.operands, strict=True) if new is not old]
        padded: Operation = builder.insert(op.with_operands(operands))
        masks = [self._loops_to_mask(index) for index in range(len(op.results))]
        if any(masks):
            padded = self._mask(generalized(padded), masks)
        results = []
        for result, init in zip(padded.results, op.outs, strict=True):
            sizes = tensor.sizes(builder, init)
            zeros, ones = [0] * len(sizes), [1] * len(sizes)
            results.append(tensor.extract_slice(builder, result, zeros, sizes, ones))
        return Padded(padded, pads, results, any(masks))

    def _pad(self, builder: Builder, position: int) -> Value:
        value, map_ = self.nest.op.operands[position], self.structure.maps[position]
        if not map_.results:
            return value
        sizes, grown = self.sizes, self._grown_loops()
        kept, wanted = [], []
        for expr, length in zip(map_.results, sizes.shape_of(value), strict=True):
            size = needed = length
            if not expr.dims.isdisjoint(grown):
                needed = self._reach(expr)
                if not isinstance(expr, Dim):
                    # A window reaches nothing in an empty nest, and its axis may be too long.
                    needed = sizes.maximum(builder, needed, ZERO)
                    size = sizes.minimum(builder, length, needed)
            kept.append(Span(ZERO, size, is_whole=size is length))
            wanted.append(needed)
        nofold = any(self.options.nofold[position : position + 1])
        if not nofold and all(expr.dims.isdisjoint(grown) for expr in map_.results):
            return value
        if not all(span.is_whole for span in kept):
            value = self.nest.slicer.extract(builder, value, kept)
        filler = builder.materialize(self.options.values[position])
        high = [sizes.mixed(builder, b - a.size) for a, b in zip(kept, wanted, strict=True)]
        shape = [size.value if isinstance(size, Const) else None for size in wanted]
        return tensor.pad(builder, value, [0] * len(high), high, filler, shape, nofold).result

    def _reach(self, expr: AffineExpr) -> AffineExpr:
        """One more than the greatest value of an ascending subscript in the padded nest."""
        extents = map(self._padded_extent, range(len(self.nest.extents)))
        return expr.substitute([(extent or ZERO) - 1 for extent in extents], ()) + 1

    def _loops_to_mask(self, index: int) -> list[int]:
        kept = self.structure.result_maps[index].bare_dims
        reduced = [loop for loop in self._grown_loops() if loop not in kept]
        return [loop for loop in reduced if not self._is_neutral(loop, index)]

    def _is_neutral(self, loop: int, index: int) -> bool:
        """Whether the body, on the padding of this loop, folds to a term that changes nothing."""
        structure, body = self.structure, self.structure.body()
        assert body
        accumulator = body.arguments[structure.input_count + index]
        combiner = combiner_of(accumulator, body.terminator.operands[index])
        if combiner is None:
            return False
        scratch = Builder(Block(), None, structure.op.location)
        mapping: dict[Value, Value] = {
            body.arguments[position]: scratch.materialize(self.options.values[position])
            for position, map_ in enumerate(structure.maps[: structure.input_count])
            if loop in map_.bare_dims
        }
        for op in body.ops:
            if len(op.results) == 1 and not op.regions and not op.parents:
                mapping[op.results[0]] = scratch.value(op.clone(dict(mapping)))
        term = constant_of(mapping.get(combiner.term, combiner.term))
        for op in reversed(scratch.block.ops):
            op.erase()
        return term in (combiner.neutral, neutral_element(combiner.op, signed_zero=False))

    def _mask(self, op: LinalgOp, masks: Sequence[Sequence[int]]) -> Operation:
        """Makes each output keep its value in the iterations that are padding."""
        outside, end = Builder.before(op), op.payload().terminator
        rewriter = Rewriter.before(end)
        for index, loops in enumerate(masks):
            new, old = end.operands[index], op.payload().arguments[op.input_count + index]
            for loop in loops:
                counter = rewriter.insert(IndexOp.create(dim=loop)).result
                extent = self.sizes.value(outside, self.nest.extents[loop])
                is_real = compare(rewriter, "ult", counter, extent)
                new = select(rewriter, is_real, new, old)
            rewriter.set_operand(end, index, new)
        return op
