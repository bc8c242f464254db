"""Simplifies `affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from dimopt.dialects.affine.basis import with_joined_digits
from dimopt.dialects.affine.compose import Applied, normalize, normalize_extremum
from dimopt.dialects.affine.ops import AffineApplyOp, AffineMaxOp, AffineMinOp, MapOp
from dimopt.dialects.affine.ranges import within_loop_bounds
from dimopt.ir import FOLD, INDEX, IntegerAttr, Value, constant_int
from dimopt.ir.interfaces import defer_models
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

defer_models(
    __name__,
    basis_patterns="affine.linearize_index affine.delinearize_index",
    loop_patterns="""
        affine.for affine.if affine.parallel
        affine.load affine.store affine.vector_load affine.vector_store affine.prefetch
    """,
)

_IS_NORMAL = Miss("the map is in normal form")


@FOLD.model(MapOp)
def known_index(op: MapOp) -> Folded:
    """A map of constants is a constant, and one that only picks an operand is that operand."""
    applied = Applied.of(op.map, op.operands)
    if len(applied.exprs) == 1 and isinstance(picked := applied.value_of(applied.exprs[0]), Value):
        return picked
    numbers = [number for value in op.operands if (number := constant_int(value)) is not None]
    results = op.map.evaluate(numbers) if len(numbers) == len(op.operands) else None
    if results is None:
        return None
    return IntegerAttr(max(results) if isinstance(op, AffineMaxOp) else min(results), INDEX)


@pattern(MapOp)
def normal_map(op: MapOp, rewriter: Rewriter) -> Outcome:
    """f(g(x), 4) -> h(x), and min(min(a, b), a + 1) -> min(a, b)."""
    old = Applied.of(op.map, op.operands)
    if isinstance(op, AffineApplyOp):
        new = within_loop_bounds(normalize(with_joined_digits(old), op.block))
    else:
        sign = 1 if isinstance(op, AffineMinOp) else -1
        new = normalize_extremum(type(op), within_loop_bounds(old, sign), op.block, sign)
        if len(new.exprs) == 1 and new.is_writable:
            return AffineApplyOp.create(map=new.map, map_operands=new.inputs)
    if new == old or not new.is_writable:
        return _IS_NORMAL
    rewriter.update(op, map=new.map, map_operands=new.inputs)
    return DONE
