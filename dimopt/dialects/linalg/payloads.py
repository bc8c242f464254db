"""Recognizes what the body of a loop nest computes: a copy, a fill, a reduction, a contraction."""

from __future__ import annotations

from dimopt.dialects.arith import casts
from dimopt.dialects.arith import ops as arith
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.combiners import combiner_of
from dimopt.ir import IteratorType, Operation, TensorType, Value
from dimopt.ir.structure import Structure, structure_of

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


def copy_structure(value: Value) -> Structure | None:
    """The nest that makes `value`, if it only copies one input, as a fill or a transpose does."""
    structure = structure_of(value.op) if value.op else None
    body = structure.body() if structure else None
    if structure is None or body is None or (structure.input_count, len(body.ops)) != (1, 1):
        return None
    is_copy = body.terminator.operands == (body.arguments[0],)
    is_plain = all(map_.is_projected_permutation for map_ in structure.maps)
    covers_all = len(structure.maps[-1].results) == len(structure.loops)
    return structure if is_copy and is_plain and covers_all else None


def fill_value(value: Value) -> Value | None:
    """The scalar that `value` was filled with, if it was."""
    structure = copy_structure(value)
    if structure is None or isinstance(structure.inputs[0].type, TensorType):
        return None
    return structure.inputs[0]
