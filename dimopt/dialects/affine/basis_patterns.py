"""Simplifies `affine.linearize_index` and `affine.delinearize_index`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine.basis import basis_formulas
from dimopt.dialects.affine.ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp, BasisOp
from dimopt.dialects.scf.reshaping import without
from dimopt.ir import (
    FOLD,
    INDEX,
    UNTIL_MLIR19,
    IntegerAttr,
    Mixed,
    Value,
    constant_int,
    split_mixed,
    style_of,
)
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern


def _known(sizes: Sequence[Mixed]) -> list[Mixed]:
    """With a number in place of each positive constant."""
    return [number if (number := constant_int(size) or 0) > 0 else size for size in sizes]


def _basis_fields(sizes: Sequence[Mixed]) -> dict[str, object]:
    return dict(zip(("static_basis", "dynamic_basis"), split_mixed(sizes), strict=True))


@FOLD.model(BasisOp)
def known_indices(op: BasisOp) -> Folded:
    """With one axis the index is unchanged, and constants give constants."""
    if len(op.axis_indices) == 1:
        return op.operands[0]
    if op.results[0].type is not INDEX or any(constant_int(each) is None for each in op.operands):
        return None
    formulas = basis_formulas(op)
    results = formulas.map.evaluate([constant_int(value) or 0 for value in formulas.inputs])
    return [IntegerAttr(result, INDEX) for result in results] if results else None


@FOLD.model(AffineDelinearizeIndexOp)
def split_of_join(op: AffineDelinearizeIndexOp) -> Folded:
    """delinearize(linearize disjoint [a, b]) -> a, b, over the same basis."""
    join = op.linear_index.op
    if isinstance(join, AffineLinearizeIndexOp) and join.disjoint:
        return join.multi_index if _known(join.inner_basis) == _known(op.inner_basis) else None
    return None


@FOLD.model(AffineLinearizeIndexOp)
def join_of_split(op: AffineLinearizeIndexOp) -> Folded:
    """linearize(delinearize(x)) -> x, over the same basis."""
    split = op.multi_index[0].op
    if isinstance(split, AffineDelinearizeIndexOp) and split.results == op.multi_index:
        return split.linear_index if _known(split.inner_basis) == _known(op.inner_basis) else None
    return None


@pattern(BasisOp)
def constant_basis(op: BasisOp, rewriter: Rewriter) -> Outcome:
    """(%c4, %n) -> (4, %n)."""
    if (sizes := _known(op.basis)) == op.basis:
        return Miss("no size is a constant operand")
    fits_old_tool = isinstance(op, AffineDelinearizeIndexOp) and op.has_oldest_form
    if fits_old_tool and style_of(op).eras & UNTIL_MLIR19:
        return Miss("the file may be for a tool that reads only operands as sizes")
    rewriter.update(op, **_basis_fields(sizes))
    return DONE


def _unit_axes(op: BasisOp) -> list[int]:
    """The axes of size 1, but for the outermost, whose index is not reduced by its size."""
    return [axis for axis, size in enumerate(op.inner_basis, 1) if constant_int(size) == 1]


@pattern(AffineDelinearizeIndexOp)
def split_into_unit_axes(op: AffineDelinearizeIndexOp, rewriter: Rewriter) -> Outcome:
    """The index along an axis of size 1 is 0."""
    if not (units := _unit_axes(op)):
        return Miss("no inner axis has size 1")
    sizes = without(op.basis, units, offset=op.has_outer_bound - 1)
    types = without(op.result_types, units)
    shorter = type(op).create(
        linear_index=op.linear_index, multi_index=types, **_basis_fields(sizes)
    )
    zero, kept = rewriter.constant(0, types[0]), iter(rewriter.insert(shorter).results)
    return [zero if result.index in units else next(kept) for result in op.results]


@pattern(AffineLinearizeIndexOp)
def join_of_zero_indices(op: AffineLinearizeIndexOp, rewriter: Rewriter) -> Outcome:
    """An index that must be 0 adds nothing if its axis is outermost or has size 1."""
    indices: Sequence[Value] = op.multi_index
    axes = [axis for axis in _unit_axes(op) if op.disjoint or constant_int(indices[axis]) == 0]
    if not axes and len(indices) > 1 and constant_int(indices[0]) == 0:
        # The next axis becomes the outermost, whose size would then be a promise.
        sizes = op.inner_basis if op.disjoint else op.inner_basis[1:]
        rewriter.update(op, multi_index=indices[1:], **_basis_fields(sizes))
        return DONE
    if not axes:
        return Miss("no index is known to add nothing")
    sizes = without(op.basis, axes, offset=op.has_outer_bound - 1)
    rewriter.update(op, multi_index=without(indices, axes), **_basis_fields(sizes))
    return DONE
