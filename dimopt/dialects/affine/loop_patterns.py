"""Simplifies affine loops, conditionals and accesses."""

from __future__ import annotations

from dimopt.dialects.affine.accesses import AffineLoadOp, MemoryAccess
from dimopt.dialects.affine.compose import Applied, normalize, tightest
from dimopt.dialects.affine.ops import AffineForOp, AffineIfOp
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.dialects.affine.ranges import within_loop_bounds
from dimopt.dialects.affine.scope import is_symbol
from dimopt.dialects.memref.globals import constant_element
from dimopt.dialects.memref.retyping import access_before_cast
from dimopt.dialects.scf import region_patterns
from dimopt.dialects.scf.rebuilding import is_defined_outside
from dimopt.ir import FOLD, IntegerSet, Operation
from dimopt.ir.affine import Const
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

_IS_NORMAL = Miss("its maps are in normal form")


def _normal_form(old: Applied, op: Operation, sign: int = 0) -> Applied:
    """For an op that, unlike `affine.apply`, takes only valid symbols."""
    new = within_loop_bounds(normalize(old, op.block), sign)
    is_valid = all(is_symbol(value, op.block) is not False for value in new.symbols)
    return new if is_valid and new.is_writable else old


@pattern(MemoryAccess)
def normal_subscripts(op: MemoryAccess, rewriter: Rewriter) -> Outcome:
    """m[apply(i + 1)] -> m[i + 1]."""
    old = Applied.of(op.map, op.operands[len(op.operands) - op.map.input_count :])
    if (new := _normal_form(old, op)) == old:
        return _IS_NORMAL
    rewriter.update(op, map=new.map, indices=new.inputs)
    return DONE


pattern(MemoryAccess)(access_before_cast)


@FOLD.model(AffineLoadOp)
def element_of_constant(op: AffineLoadOp) -> Folded:
    """get_global(constant)[1, 2] -> that element, and any element of a splat."""
    indices = [expr.value if isinstance(expr, Const) else None for expr in op.map.results]
    return constant_element(op.memref, indices)


@pattern(AffineForOp)
def normal_bounds(op: AffineForOp, rewriter: Rewriter) -> Outcome:
    """for i = max(0, %c2) to apply(n + 1) -> for i = 2 to n + 1."""
    for side, sign in (("lower_bound", -1), ("upper_bound", 1)):
        old = Applied.of(getattr(op, f"{side}_map"), getattr(op, f"{side}_operands"))
        new = _normal_form(old, op, sign)
        if (new := new._replace(exprs=tightest(new.exprs, sign))) != old:
            rewriter.update(op, **{f"{side}_map": new.map, f"{side}_operands": new.inputs})
            return DONE
    return _IS_NORMAL


@pattern(AffineParallelOp)
def normal_grid(op: AffineParallelOp, rewriter: Rewriter) -> Outcome:
    """parallel (i) = (%c0) to (apply(n + 1)) -> parallel (i) = (0) to (n + 1)."""
    old = [Applied.of(op.lower_map, op.lower_operands), Applied.of(op.upper_map, op.upper_operands)]
    lower, upper = new = [_normal_form(bounds, op) for bounds in old]
    if new == old:
        return _IS_NORMAL
    inputs = lower.inputs + upper.inputs
    rewriter.update(op, lower_map=lower.map, upper_map=upper.map, map_operands=inputs)
    return DONE


@pattern(AffineForOp)
def trivial_affine_loop(op: AffineForOp, rewriter: Rewriter) -> Outcome:
    """A loop of no trips is its initial values, and an empty loop is what it yields."""
    # Upstream keeps any other affine loop, even one of a single trip or with no results.
    match op.lower_bound_map.results, op.upper_bound_map.results:
        case [Const(lower)], [Const(upper)] if op.results:
            if upper <= lower:
                return op.inits
            is_empty = region_patterns.only_yields(op.body)
            if is_empty and upper <= lower + op.step:
                return rewriter.inline(op.body_block, [rewriter.constant(lower), *op.inits])
            if is_empty and all(is_defined_outside(value, op) for value in op.yielded_values):
                return op.yielded_values
    return Miss("its results depend on what its body does")


@pattern(AffineIfOp)
def normal_condition(op: AffineIfOp, rewriter: Rewriter) -> Outcome:
    """Drops the constraints that always hold, and takes the branch if that decides it."""
    new = _normal_form(Applied.of(op.constraint_map, op.operands), op)
    rows = zip(new.exprs, [is_equality for _, is_equality in op.condition.constraints], strict=True)
    open_rows, region = [], op.then_region
    for expr, is_equality in rows:
        if not isinstance(expr, Const):
            open_rows.append((expr, is_equality))
        elif expr.value < 0 or (is_equality and expr.value):
            region = op.else_region
    if region is op.else_region or not open_rows:
        return region_patterns.inline_region(region, rewriter)
    condition = IntegerSet(len(new.dims), len(new.symbols), open_rows)
    if condition is op.condition and new.inputs == op.operands:
        return _IS_NORMAL
    rewriter.update(op, condition=condition, set_inputs=new.inputs)
    return DONE
