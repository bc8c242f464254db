"""What `affine.linearize_index` and `affine.delinearize_index` compute, as affine expressions."""

from __future__ import annotations

from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.ops import AffineDelinearizeIndexOp, BasisOp
from dimopt.ir import INDEX, AffineExpr
from dimopt.ir.affine import Dim


def basis_formulas(op: BasisOp) -> Applied:
    """One expression for each result. A dynamic size is a dim, even where it multiplies another."""
    if op.results[0].type is not INDEX:
        raise op.error("on vectors cannot be written with scalar arithmetic")
    sizes = op.inner_basis
    first = len(sizes)  # The sizes are the first inputs, and the indices follow.
    if isinstance(op, AffineDelinearizeIndexOp):
        rest: AffineExpr = Dim(first)
        parts = []
        for axis in reversed(range(first)):
            parts.append(rest % Dim(axis))
            rest //= Dim(axis)
        return Applied.of_mixed([rest, *reversed(parts)], [*sizes, op.linear_index])
    total: AffineExpr = Dim(first)
    for axis in range(first):
        total = total * Dim(axis) + Dim(first + 1 + axis)
    return Applied.of_mixed([total], [*sizes, *op.axis_indices])


def with_joined_digits(applied: Applied) -> Applied:
    """With x in place of each sum of all the digits of delinearize(x), each times its stride."""
    for last in applied.inputs:
        split = last.op
        if not isinstance(split, AffineDelinearizeIndexOp) or last is not split.results[-1]:
            continue
        if split.dynamic_basis or not {*split.results} <= {*applied.inputs}:
            continue
        # The last digit is x less the others, which then cancel wherever the sum is whole.
        dims, symbols = (*applied.dims, split.linear_index), applied.symbols
        wider = applied.rebound(dims, symbols)
        rest, stride = wider.expr_of(split.linear_index), 1
        for digit, size in zip(split.results[-2::-1], split.static_basis[::-1], strict=False):
            stride *= size
            rest -= wider.expr_of(digit) * stride
        joined = wider.rebound(wider.dims, wider.symbols, {last: rest}).simplified()
        if joined.is_writable and {*joined.inputs}.isdisjoint(split.results):
            return joined
    return applied
