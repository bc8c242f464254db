"""Recognizes a contraction by what the body of its loop nest computes."""

from __future__ import annotations

from dimopt.dialects.arith import casts
from dimopt.dialects.arith import ops as arith
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.combiners import combiner_of
from dimopt.ir import IteratorType, Operation
from dimopt.ir.structure import Structure

_WIDENING = (casts.ExtFOp, casts.ExtSIOp, casts.ExtUIOp)
_PRODUCTS: dict[type[Operation], type[Operation]] = {
    arith.AddFOp: arith.MulFOp,
    arith.AddIOp: arith.MulIOp,
}


def is_contraction(structure: Structure) -> bool:
    """Whether it adds up products of its two inputs, which may be widened first."""
    body = structure.body()
    if body is None or (structure.input_count, len(structure.outputs)) != (2, 1):
        return False
    if IteratorType.REDUCTION not in structure.loops or not (
        update := combiner_of(body.arguments[2], body.terminator.operands[0])
    ):
        return False
    product = update.term.op
    if product is None or type(product) is not _PRODUCTS.get(type(update.op)):
        return False
    factors = {v.op.source if isinstance(v.op, _WIDENING) else v for v in product.operands}
    others = [op for op in body.ops[:-1] if op not in (product, update.op)]
    return factors == {*body.arguments[:2]} and all(isinstance(op, Cast) for op in others)
