"""Lowers the affine dialect to arith, scf, memref and vector."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from dimopt.dialects.affine import accesses
from dimopt.dialects.affine import ops as affine
from dimopt.dialects.affine.basis import basis_formulas
from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.expand import expand, extremum
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.dialects.arith.atomic_kinds import combiner_name
from dimopt.dialects.arith.combiners import neutral_element
from dimopt.dialects.arith.ops import AndIOp, CmpIOp
from dimopt.dialects.memref.accesses import PrefetchOp
from dimopt.dialects.memref.ops import LoadOp, StoreOp
from dimopt.dialects.scf.ops import ForOp, IfOp, YieldOp
from dimopt.dialects.scf.parallel import ParallelOp, ReduceOp, ReduceReturnOp
from dimopt.ir import I1, INDEX, AffineMap, Block, Operation, Region, UnknownOp, Value
from dimopt.ir.registry import op_class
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
    """The terminator of an `affine.parallel` is lowered with it."""
    if op.name != "affine.yield":
        return False
    holder = op.block.owner
    return isinstance(holder, AffineParallelOp) or not holder.name.startswith("affine.")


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
        case accesses.AffineLoadOp():
            new = LoadOp([op.memref, *values(op.map, op.indices)], op.result_types)
        case accesses.AffineStoreOp():
            new = StoreOp([op.value, op.memref, *values(op.map, op.indices)])
        case accesses.AffineVectorLoadOp():
            new = op_class("vector.load")([op.memref, *values(op.map, op.indices)], op.result_types)
        case accesses.AffineVectorStoreOp():
            new = op_class("vector.store")([op.value, op.memref, *values(op.map, op.indices)])
        case accesses.AffinePrefetchOp():
            hints = {key: op.attributes[key] for key in PrefetchOp.schema.attributes}
            new = PrefetchOp([op.memref, *values(op.map, op.indices)], (), hints)
        case AffineParallelOp():
            new = _parallel_loop(op, rewriter)
        case affine.AffineForOp():
            lower = extremum(rewriter, values(op.lower_bound_map, op.lower_bound_operands), -1)
            upper = extremum(rewriter, values(op.upper_bound_map, op.upper_bound_operands), 1)
            operands = [lower, upper, rewriter.constant(op.step), *op.inits]
            new = ForOp(operands, op.result_types, None, [op.body.take()])
        case affine.AffineIfOp():
            condition = _membership(op, values(op.constraint_map, op.operands), rewriter)
            new = IfOp([condition], op.result_types, None, [each.take() for each in op.regions])
        case affine.AffineYieldOp():
            new = YieldOp(op.operands)
        case _:
            raise op.error("is not an affine op that can be lowered")
    return rewriter.insert(new).results


def _parallel_loop(op: AffineParallelOp, rewriter: Rewriter) -> ParallelOp:
    def bounds(maps: Sequence[AffineMap], inputs: Sequence[Value], sign: int) -> list[Value]:
        rows = [expand(rewriter, Applied.of(map_, inputs)) for map_ in maps]
        return [extremum(rewriter, each, sign) for each in rows]

    lower = bounds(op.lower_maps, op.lower_operands, -1)
    upper = bounds(op.upper_maps, op.upper_operands, 1)
    steps = [rewriter.constant(step) for step in op.steps]
    if not steps:  # An scf.parallel needs a loop.
        lower, upper, steps = ([rewriter.constant(number)] for number in (0, 1, 1))
        op.body.entry.add_argument(INDEX)
    inits, combiners = [], []
    for kind, type_ in zip(op.reductions, op.result_types, strict=True):
        name, block = combiner_name(kind), Block([type_, type_])
        combiner = op_class(name)(block.arguments, [type_]) if name else None
        neutral = neutral_element(combiner, signed_zero=False) if combiner else None
        if combiner is None or neutral is None:
            raise op.error(f"cannot be lowered: '{kind}' has no neutral element")
        inside = rewriter.at(block)
        inside.insert(ReduceReturnOp(inside.insert(combiner).results))
        inits.append(rewriter.materialize(neutral))
        combiners.append(Region(block))
    end = op.body.entry.terminator
    Rewriter.before(end).insert(ReduceOp(end.operands, regions=combiners))
    rewriter.erase(end)
    return ParallelOp.create(
        lower_bounds=lower,
        upper_bounds=upper,
        steps=steps,
        inits=inits,
        body=op.body.take(),
        values=op.result_types,
    )


def _membership(op: affine.AffineIfOp, rows: Sequence[Value], rewriter: Rewriter) -> Value:
    zero = rewriter.constant(0)
    tests = [
        rewriter.insert(CmpIOp.create(predicate="eq" if is_equality else "sge", lhs=row, rhs=zero))
        for row, (_, is_equality) in zip(rows, op.condition.constraints, strict=True)
    ]
    results = [test.result for test in tests]
    return reduce(lambda a, b: rewriter.insert(AndIOp([a, b], [I1])).result, results)
