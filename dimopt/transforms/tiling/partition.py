"""Recognizes a loop whose iterations take disjoint slices that make up a whole tensor."""

from __future__ import annotations

from dimopt.dialects.affine.ops import AffineMaxOp, AffineMinOp
from dimopt.dialects.tensor.size_builder import ONE, ZERO, SizeBuilder
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import AffineExpr, LoopBounds, LoopLike, OpFoldResult, Value, constant_int
from dimopt.ir.affine import Symbol
from dimopt.ir.affine_simplify import leaves_of, simplify


def has_unit_strides(op: SliceOp) -> bool:
    return all(constant_int(stride) == 1 for stride in op.mixed_strides)


def is_partition(loop: LoopLike, op: SliceOp, whole: Value) -> bool:
    """Whether the slice, over all iterations, has each element of `whole` exactly once.

    Each counter must step through one axis in the way that tiling writes it. The caller sees to it
    that the slice is taken once in each iteration.
    """
    if loop.loop_bounds is None or not has_unit_strides(op):
        return False
    sizes = SizeBuilder(op)
    unused = dict(zip(map(sizes.of, loop.induction_vars), loop.loop_bounds, strict=True))
    for offset, size, extent in zip(
        op.mixed_offsets, op.mixed_sizes, sizes.shape_of(whole), strict=True
    ):
        start = sizes.definition_of(offset)
        counter = next((leaf for leaf in leaves_of(start) if leaf in unused), None)
        if not isinstance(counter, Symbol):
            if start is not ZERO or sizes.of(size) is not extent:
                return False
            continue
        bounds = unused.pop(counter)
        unit = start.substitute((), [*map(Symbol, range(counter.position)), ONE])
        if not _equals_any(start, counter * unit, unit * counter):
            return False
        tile = unit * sizes.of(bounds.step)
        if not _reaches_end(sizes, bounds, tile, extent):
            return False
        if not _is_tile(sizes, size, start, tile, extent):
            return False
    return not unused


def _equals_any(expr: AffineExpr, *others: AffineExpr) -> bool:
    return any(simplify(expr - other) is ZERO for other in others)


def _reaches_end(
    sizes: SizeBuilder, bounds: LoopBounds, tile: AffineExpr, extent: AffineExpr
) -> bool:
    """Whether the loop has as many iterations as there are tiles, or the tiles were cut to fit."""
    step = sizes.of(bounds.step)
    counts = [
        upper.ceildiv(step) for upper in (sizes.of(bounds.upper), sizes.definition_of(bounds.upper))
    ]
    return constant_int(bounds.lower) == 0 and any(
        _equals_any(count, extent.ceildiv(tile)) or _equals_any(tile, extent.ceildiv(count))
        for count in counts
    )


def _is_tile(
    sizes: SizeBuilder, size: OpFoldResult, start: AffineExpr, tile: AffineExpr, extent: AffineExpr
) -> bool:
    """Whether `size` is `min(extent - start, tile)`, perhaps raised to 0."""
    op = size.op if isinstance(size, Value) else None
    if isinstance(op, AffineMaxOp) and len(op.operands) == 1:
        is_floor = set(sizes.results_of(op)) == {ZERO, sizes.of(op.operands[0])}
        op = op.operands[0].op if is_floor else None
    if isinstance(op, AffineMinOp):
        return is_minimum_of(sizes, op, extent - start, tile)
    return _equals_any(sizes.of(size), tile) and sizes.divides(tile, extent)


def is_minimum_of(sizes: SizeBuilder, op: AffineMinOp, a: AffineExpr, b: AffineExpr) -> bool:
    results = sizes.results_of(op)
    return len(results) == 2 and _equals_any(a, *results) and _equals_any(b, *results)
