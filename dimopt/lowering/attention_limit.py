"""Decomposes attention only for the sizes at which its scores fit in a given memory."""

from __future__ import annotations

from functools import reduce
from math import prod

from dimopt.analysis.facts import Facts
from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp
from dimopt.dialects.scf.build import if_else
from dimopt.dialects.scf.ops import YieldOp
from dimopt.ir import F64, FloatType, FunctionLike, Operation, element_type, functions_in
from dimopt.ir.structure import Structure, structure_of
from dimopt.lowering.attention import decompose_attention
from dimopt.lowering.linalg_to_loops import extent_of
from dimopt.lowering.loop_nests import compare, scalar
from dimopt.rewrite import Rewriter


def decompose_within(root: Operation, limit: int) -> dict[Operation, str]:
    """Gives each attention op that it found, with the reason if it was kept for all sizes."""
    reasons: dict[Operation, str] = {}
    for function in functions_in(root):
        for op, counts in _score_counts(function).items():
            reasons[op] = _decompose(op, counts, limit)
    return reasons


def _score_loops(op: AttentionLikeOp) -> list[int]:
    """All but those that query . key sums over, and those that only the values have."""
    loops = {
        *op.loops_of(0),
        *op.loops_of(1),
        *op.sequence_loops,
        *(op.loops_of(4) if op.mask else ()),
    }
    return sorted(loops - {*op.head_loops})


def _nest(op: AttentionLikeOp) -> Structure:
    nest = structure_of(op)
    assert nest
    return nest


def _score_counts(function: FunctionLike) -> dict[AttentionLikeOp, tuple[int, int]]:
    """The fewest and the most scores that each op can have."""
    ops, counts = function.find(AttentionLikeOp), {}
    facts = Facts(function) if ops else None
    for op in ops:
        assert facts
        sizes = [facts.at(op, *_nest(op).axes_of(loop)[0]) for loop in _score_loops(op)]
        counts[op] = prod(size.smin for size in sizes), prod(size.smax for size in sizes)
    return counts


def _decompose(op: AttentionLikeOp, counts: tuple[int, int], limit: int) -> str:
    elements = [element_type(value.type) for value in (op.query, op.key, op.value, *op.outs)]
    if op.flaw or not all(isinstance(each, FloatType) and each.width >= 16 for each in elements):
        return op.flaw or "its elements are not floats of at least 16 bits"
    # The scores and their exponentials are alive together.
    room = limit // (2 * (8 if F64 in elements else 4))
    if counts[0] > room:
        return "its scores take more memory than the limit"
    b = Rewriter.before(op)
    if counts[1] <= room:
        b.replace(op, decompose_attention(b, op)[: len(op.results)])
        return ""
    extents = [b.index(extent_of(b, _nest(op), loop)) for loop in _score_loops(op)]
    count = reduce(lambda lhs, rhs: scalar(b, "arith.muli", lhs, rhs), extents)
    branch = if_else(b, compare(b, "ule", count, b.constant(room)), op.result_types)
    small, large = (b.at(region.entry) for region in branch.regions)
    small.insert(YieldOp(decompose_attention(small, op)[: len(op.results)]))
    large.insert(YieldOp(large.clone(op).results))
    b.replace(op, branch.results)
    return ""
