"""Decomposes attention a few rows at a time, so that its scores fit in a given memory."""

from __future__ import annotations

from functools import reduce
from math import inf, prod

from dimopt.analysis.facts import Facts
from dimopt.dialects.iree_linalg_ext.ops import AttentionLikeOp
from dimopt.ir import F64, FloatType, FunctionLike, Operation, element_type, functions_in
from dimopt.ir.structure import Structure, structure_of
from dimopt.lowering.attention import decompose_attention
from dimopt.lowering.linalg_to_loops import extent_of
from dimopt.lowering.loop_nests import scalar
from dimopt.rewrite import Rewriter
from dimopt.transforms.tiling.loops import ForLoops
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import nest_of
from dimopt.transforms.tiling.tile import tile


def decompose_within(root: Operation, limit: int) -> dict[Operation, str]:
    """Gives each attention op that it found, with the reason if it was kept."""
    reasons: dict[Operation, str] = {}
    for function in functions_in(root):
        for op, most in _score_counts(function).items():
            reasons[op] = _decompose(op, most, limit)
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


def _score_counts(function: FunctionLike) -> dict[AttentionLikeOp, int]:
    """The most scores that each op can have."""
    ops, counts = function.find(AttentionLikeOp), {}
    facts = Facts(function) if ops else None
    for op in ops:
        assert facts
        sizes = [facts.at(op, *_nest(op).axes_of(loop)[0]) for loop in _score_loops(op)]
        counts[op] = prod(size.smax for size in sizes)
    return counts


def _decompose(op: AttentionLikeOp, most_scores: int, limit: int) -> str:
    elements = [element_type(value.type) for value in (op.query, op.key, op.value, *op.outs)]
    if op.flaw or not all(isinstance(each, FloatType) and each.width >= 16 for each in elements):
        return op.flaw or "its elements are not floats of at least 16 bits"
    # The scores and their exponentials are alive together.
    room = limit // (2 * (8 if F64 in elements else 4))
    if most_scores > room:
        if isinstance(piece := _in_pieces(op, room), str):
            return piece
        op = piece
    b = Rewriter.before(op)
    b.replace(op, decompose_attention(b, op)[: len(op.results)])
    return ""


def _in_pieces(op: AttentionLikeOp, room: int) -> AttentionLikeOp | str:
    """Puts the op in a loop over as many of its rows as fit, which usually runs once."""
    whole, b = _nest(op), Rewriter.before(op)
    nest = nest_of(op, Slicer(op))
    loops = [
        n for n in _score_loops(op) if nest.is_independent(n) and not nest.reason_against([n], [n])
    ]
    if not loops:
        return "its scores may not fit in the limit, and it has no rows to take a few at a time"
    # Of the longest loops, it takes one that needs no slices of the keys.
    rows = max(loops, key=lambda n: (whole.static_extent(n) or inf, n not in op.loops_of(1)))
    others = [b.index(extent_of(b, whole, loop)) for loop in _score_loops(op) if loop != rows]
    each = reduce(lambda lhs, rhs: scalar(b, "arith.muli", lhs, rhs), others, b.constant(1))
    count = scalar(
        b, "arith.divui", b.constant(room), scalar(b, "arith.maxui", each, b.constant(1))
    )
    nest = nest_of(op, Slicer(op))
    piece = tile(nest, {rows: nest.sizes.of(count)}, ForLoops()).op
    assert isinstance(piece, AttentionLikeOp)
    return piece
