"""Turns a reduction into independent partial results and a last op that merges them.

This reassociates the reduction, so a float result may be rounded differently.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dimopt.dialects.arith.combiners import Combiner, combiner_of
from dimopt.dialects.linalg import build as linalg
from dimopt.dialects.linalg.ops import FillOp, GenericOp, LinalgOp, ReduceOp, YieldOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.size_builder import ZERO
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import (
    I1,
    AffineExpr,
    AffineMap,
    Block,
    IteratorType,
    Operation,
    OpFoldResult,
    Region,
    TensorType,
    Value,
    effects_of,
    element_type,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.affine import Dim
from dimopt.ir.registry import op_class
from dimopt.ir.structure import Structure, structure_of
from dimopt.ir.traits import NO_EFFECT
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.interchange import rewrite_indices
from dimopt.transforms.tiling.loops import ForLoops, Steps
from dimopt.transforms.tiling.structured import StructuredNest
from dimopt.transforms.tiling.tile import tile


class PartialReduction(NamedTuple):
    fills: Sequence[Operation]
    """For each output, the op that fills its partial results with the neutral element."""
    partial: Operation
    merges: Sequence[Operation]
    loops: Sequence[Operation] = ()


def reduction_loops(structure: Structure) -> list[int]:
    return [loop for loop, kind in enumerate(structure.loops) if kind is IteratorType.REDUCTION]


def reason_against_partial_results(structure: Structure, loops: Sequence[int]) -> str | None:
    """Why the iterations of these loops cannot be shared among partial results."""
    op, body = structure.op, structure.body()
    if not isinstance(op, LinalgOp) or body is None or not op.results:
        return "it is not a linalg op on tensors"
    if effects_of(op) is not NO_EFFECT:
        return "its body may have side effects, which would change their order"
    for loop in loops:
        if loop not in reduction_loops(structure):
            return f"dimension {loop} is not a reduction"
    for index, map_ in enumerate(structure.result_maps):
        if not map_.is_projected_permutation or set(loops) & set(map_.bare_dims):
            return f"output #{index} is not indexed by just the loops that are kept"
        if _combiner(body, structure.input_count, index) is None:
            return f"output #{index} is not updated by one associative and commutative op"
    return None if loops else "no reduction is cut"


def _combiner(body: Block, input_count: int, index: int) -> Combiner | None:
    accumulator, yielded = body.arguments[input_count + index], body.terminator.operands[index]
    return combiner_of(accumulator, yielded, signed_zero=False)


def _combiners(op: GenericOp) -> list[Combiner]:
    """Those of an op that computes partial results. They lose the flags that no longer hold."""
    combiners = []
    for index in range(len(op.results)):
        old = _combiner(op.payload(), op.input_count, index)
        assert old
        rewriter = Rewriter.before(old.op)
        new = rewriter.insert(old.of(*old.op.operands))
        rewriter.replace(old.op, new.results)
        combiners.append(old._replace(op=new))
    return combiners


def _fill(builder: Builder, structure: Structure, index: int, empty: Value) -> Operation:
    body = structure.body()
    assert body
    combiner = _combiner(body, structure.input_count, index)
    assert combiner
    return builder.insert(linalg.named(FillOp, [builder.materialize(combiner.neutral)], empty))


def _merging_body(combiner: Combiner) -> Block:
    body = Block([combiner.term.type] * 2)
    body.insert(merge := combiner.of(*body.arguments))
    body.insert(YieldOp(merge.results))
    return body


class _PartialNest(StructuredNest):
    """Its outputs have an axis for each of `reduced`, one tile long, which all tiles share."""

    def __init__(self, op: Operation, original: StructuredNest, reduced: Sequence[int]) -> None:
        structure = structure_of(op)
        assert structure
        super().__init__(structure, original.slicer)
        self.extents = original.extents
        self.reduced = reduced

    def window(
        self,
        builder: Builder,
        spans: Mapping[int, Span],
        position: int,
        axis: int,
        expr: AffineExpr,
    ) -> tuple[Span, AffineExpr]:
        is_output = position >= self.structure.input_count
        if is_output and isinstance(expr, Dim) and expr.position in self.reduced:
            return Span(ZERO, spans[expr.position].size), expr
        return super().window(builder, spans, position, axis, expr)


def tile_reduction(nest: StructuredNest, steps: Steps, reduced: Sequence[int]) -> PartialReduction:
    """Tiles the op so that each position within a tile of `reduced` has its own accumulator.

    `sum(x[0:n])` becomes `p[j] += x[i + j]` for each tile `i`, and then `sum(p)`.
    """
    op, structure, builder = nest.op, nest.structure, Builder.before(nest.op)
    assert isinstance(op, LinalgOp)
    fills, maps = [], [*structure.maps[: structure.input_count]]
    for index, map_ in enumerate(structure.result_maps):
        shape = [expr.substitute(nest.extents, ()) for expr in map_.results]
        sizes = [nest.sizes.mixed(builder, each) for each in (*shape, *(steps[n] for n in reduced))]
        empty = tensor.empty(builder, sizes, element_type(op.results[index].type))
        fills.append(_fill(builder, structure, index, empty))
        maps.append(AffineMap(map_.dim_count, 0, [*map_.results, *map(Dim, reduced)]))
    iterators = ["parallel" if n in reduced else each for n, each in enumerate(op.iterators())]
    operands = [*structure.inputs, *(fill.results[0] for fill in fills)]
    whole = builder.insert(linalg.generic_like(op, operands, maps, iterators))
    merges = []
    for combiner, partial, init in zip(_combiners(whole), whole.results, op.outs, strict=True):
        rank = len(structure.result_maps[partial.index].results)
        merge = ReduceOp.create(
            inputs_and_inits=[partial, init],
            dimensions=range(rank, rank + len(reduced)),
            result=[init.type],
            combiner=Region(_merging_body(combiner)),
        )
        merges.append(builder.insert(merge))
    tiled = tile(_PartialNest(whole, nest, reduced), steps, ForLoops())
    nest.replace([merge.results[0] for merge in merges])
    return PartialReduction(fills, tiled.op, merges, tiled.loops)


class ReductionSplit(NamedTuple):
    """How a reduction loop of static extent becomes a parallel loop and a shorter reduction."""

    factor: int
    """The number of partial results, or with `by_scaling` the length of each one's reduction."""
    position: int
    """The axis of the intermediate tensor along which the partial results lie."""
    inner_parallel: bool = False
    """Whether a partial result takes every `factor`-th term, and not consecutive terms."""
    by_scaling: bool = False
    """Whether the inputs are indexed by `outer * factor + inner`, and not expanded."""
    allocates: bool = False
    """Whether the intermediate tensor is a `bufferization.alloc_tensor`."""


def reason_against_splitting(structure: Structure, split: ReductionSplit) -> str | None:
    loops = reduction_loops(structure)[:1]
    if reason := reason_against_partial_results(structure, loops):
        return reason
    extent, maps = structure.static_extent(loops[0]), structure.result_maps
    if split.factor <= 1:
        return f"the split factor must be greater than 1, but is {split.factor}"
    if not extent or extent % split.factor:
        return f"the reduction's extent, {extent or '?'}, is not a multiple of {split.factor}"
    if len(maps) != 1:
        return f"it has {len(maps)} outputs, and only one is supported"
    if not 0 <= split.position <= len(maps[0].results):
        return f"the output has no position {split.position} for the new axis"
    if not (split.by_scaling or structure.can_expand(loops[0])):
        return f"dimension {loops[0]} is part of a subscript, which cannot be expanded"
    return None


def split_reduction(nest: StructuredNest, split: ReductionSplit) -> PartialReduction:
    """`sum(x[0:32])` becomes `p[i] = sum(x[8 * i : 8 * i + 8])` for a factor of 4, and `sum(p)`."""
    op, structure, builder = nest.op, nest.structure, Builder.before(nest.op)
    assert isinstance(op, LinalgOp)
    loop = reduction_loops(structure)[0]
    rest = (structure.static_extent(loop) or 0) // split.factor
    is_inner = split.inner_parallel and not split.by_scaling
    new = loop if split.by_scaling else loop + 1 if is_inner else split.position
    counters: list[AffineExpr] = [Dim(n + (n >= new)) for n in range(len(structure.loops))]
    pair = [counters[loop], Dim(new)] if is_inner else [Dim(new), counters[loop]]
    extents = [rest, split.factor] if is_inner or split.by_scaling else [split.factor, rest]
    counters[loop] = pair[0] * extents[1] + pair[1]

    inputs, results = [], []
    for value, map_ in zip(structure.inputs, structure.maps, strict=False):
        axes = (
            [] if split.by_scaling else [n for n, dim in enumerate(map_.bare_dims) if dim == loop]
        )
        inputs.append(_expanded(builder, value, axes, extents))
        exprs = [[expr.substitute(counters, ())] for expr in map_.results]
        results.append([e for n, each in enumerate(exprs) for e in (pair if n in axes else each)])
    if split.by_scaling:  # No subscript is just one of the two loops, so this gives their extents.
        inputs.append(tensor.empty(builder, extents, I1))
        results.append(pair)
    results.append([expr.substitute(counters, ()) for expr in structure.maps[-1].results])
    results[-1].insert(split.position, Dim(new))

    sizes = tensor.sizes(builder, op.outs[0])
    sizes.insert(split.position, extents[pair.index(Dim(new))])
    fill = _fill(builder, structure, 0, _intermediate(builder, sizes, op.outs[0], split.allocates))
    maps = [AffineMap(len(counters) + 1, 0, each) for each in results]
    iterators = [*op.iterators()[:new], "parallel", *op.iterators()[new:]]
    body = _body_with_inputs(op, len(inputs))
    partial = linalg.generic(inputs, fill.results, maps, body, iterators)
    rewrite_indices(builder.insert(linalg.in_place_of(op, partial)), counters)

    kept = [axis for axis in range(len(sizes)) if axis != split.position]
    maps = [AffineMap.identity(len(sizes)), AffineMap.of_dims(len(sizes), kept)]
    body = _merging_body(_combiners(partial)[0])
    merge = builder.insert(linalg.generic(partial.results, op.outs, maps, body))
    nest.replace(merge.results)
    return PartialReduction([fill], partial, [merge])


def _expanded(builder: Builder, value: Value, axes: Sequence[int], extents: Sequence[int]) -> Value:
    """`value` with each of `axes` made into two of these extents."""
    if not axes:
        return value
    groups: list[range] = []
    sizes: list[OpFoldResult] = []
    for axis in range(len(shape_of(value.type))):
        parts = extents if axis in axes else [tensor.dim(builder, value, axis)]
        groups.append(range(len(sizes), len(sizes) + len(parts)))
        sizes += parts
    return tensor.expand_shape(builder, value, groups, sizes)


def _intermediate(
    builder: Builder, sizes: Sequence[OpFoldResult], like: Value, allocates: bool
) -> Value:
    if not allocates:
        return tensor.empty(builder, sizes, element_type(like.type))
    type_ = TensorType(shape_of_mixed(sizes), element_type(like.type))
    kind = op_class("bufferization.alloc_tensor")
    return builder.insert(kind.create(dynamic_sizes=split_mixed(sizes)[1], result=type_)).results[0]


def _body_with_inputs(op: LinalgOp, count: int) -> Block:
    """A copy of the op's body with `count` inputs, of which any new ones are unused `i1`."""
    old, extra = op.payload(), count - op.input_count
    types = [argument.type for argument in old.arguments]
    body = Block([*types[: op.input_count], *[I1] * extra, *types[op.input_count :]])
    kept = [*body.arguments[: op.input_count], *body.arguments[count:]]
    mapping: dict[Value, Value] = dict(zip(old.arguments, kept, strict=True))
    for each in old.ops:
        body.insert(each.clone(mapping))
    return body
