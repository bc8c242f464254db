"""Reorders the loops of a `linalg.generic`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine import build as affine
from dimopt.dialects.linalg.ops import GenericOp, IndexOp
from dimopt.ir import AffineExpr, AffineMap, OpFoldResult
from dimopt.ir.affine import Dim
from dimopt.rewrite import Rewriter


def interchange(op: GenericOp, order: Sequence[int]) -> None:
    """Loop `n` of the op becomes what loop `order[n]` was."""
    counters = [Dim(order.index(loop)) for loop in range(len(order))]
    maps = [
        AffineMap(len(order), 0, [expr.substitute(counters, ()) for expr in map_.results])
        for map_ in op.indexing_maps
    ]
    iterators = [op.iterator_types[loop] for loop in order]
    Rewriter.before(op).update(op, indexing_maps=maps, iterator_types=iterators)
    rewrite_indices(op, counters)


def rewrite_indices(op: GenericOp, counters: Sequence[AffineExpr]) -> None:
    """Repairs each `linalg.index` of a changed nest. `counters` gives the old loops by the new."""
    for read in [each for each in op.payload().ops if isinstance(each, IndexOp)]:
        expr, rewriter = counters[read.dim], Rewriter.before(read)
        indices: list[OpFoldResult] = [
            rewriter.insert(IndexOp.create(dim=loop)).result if loop in expr.dims else 0
            for loop in range(len(op.iterator_types))
        ]
        rewriter.replace(read, [rewriter.index(affine.apply(rewriter, expr, indices))])
