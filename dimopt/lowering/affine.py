"""Lowers the affine dialect to arith, scf and memref."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from dimopt.dialects.affine import ops as affine
from dimopt.dialects.affine.basis import basis_formulas
from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.expand import expand, extremum
from dimopt.dialects.arith.ops import AndIOp, CmpIOp
from dimopt.dialects.memref.ops import LoadOp, StoreOp
from dimopt.dialects.scf.ops import ForOp, IfOp, YieldOp
from dimopt.ir import I1, AffineMap, Operation, UnknownOp, Value
from dimopt.rewrite import Rewriter


def lower_affine(root: Operation) -> Counter[str]:
    """Replaces each affine op under `root`. Returns how many there were of each kind."""
    ops = [op for op in root.walk() if op.name.startswith("affine.") and not _ends_other_op(op)]
    for op in ops:
        # It would be left with operands that are no longer valid dims.
        if isinstance(op, UnknownOp):
            raise op.error("is not an affine op that can be lowered")
    for op in ops:
        rewriter = Rewriter.before(op)
        rewriter.replace(op, _lowered(op, rewriter))
    return Counter(op.name for op in ops)


def _ends_other_op(op: Operation) -> bool:
    return op.name == "affine.yield" and not op.block.owner.name.startswith("affine.")


def _lowered(op: Operation, rewriter: Rewriter) -> Sequence[Value]:
    def values(map_: AffineMap, inputs: Sequence[Value]) -> list[Value]:
        return expand(rewriter, Applied.of(map_, inputs))

    new: Operation
    match op:
        case affine.MapOp():
            sign = -1 if isinstance(op, affine.AffineMaxOp) else 1
            return [extremum(rewriter, values(op.map, op.operands), sign)]
        case affine.BasisOp():
            return expand(rewriter, basis_formulas(op))
        case affine.AffineLoadOp():
            new = LoadOp([op.memref, *values(op.map, op.indices)], op.result_types)
        case affine.AffineStoreOp():
            new = StoreOp([op.value, op.memref, *values(op.map, op.indices)])
        case affine.AffineForOp():
            lower = extremum(rewriter, values(op.lower_bound_map, op.lower_bound_operands), -1)
            upper = extremum(rewriter, values(op.upper_bound_map, op.upper_bound_operands), 1)
            operands = [lower, upper, rewriter.constant(op.step), *op.inits]
            new = ForOp(operands, op.result_types, None, [op.body.take()])
        case affine.AffineIfOp():
            condition = _membership(op, values(op.constraint_map, op.operands), rewriter)
            new = IfOp([condition], op.result_types, None, [each.take() for each in op.regions])
        case _:
            new = YieldOp(op.operands)
    return rewriter.insert(new).results


def _membership(op: affine.AffineIfOp, rows: Sequence[Value], rewriter: Rewriter) -> Value:
    zero = rewriter.constant(0)
    tests = [
        rewriter.insert(CmpIOp.create(predicate="eq" if is_equality else "sge", lhs=row, rhs=zero))
        for row, (_, is_equality) in zip(rows, op.condition.constraints, strict=True)
    ]
    results = [test.result for test in tests]
    return reduce(lambda a, b: rewriter.insert(AndIOp([a, b], [I1])).result, results)
