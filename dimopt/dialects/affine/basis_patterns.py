"""Simplifies `affine.linearize_index` and `affine.delinearize_index`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from dimopt.dialects.affine.basis import basis_formulas
from dimopt.dialects.affine.ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp, BasisOp
from dimopt.dialects.scf.rebuilding import without
from dimopt.dialects.tensor.dim_patterns import combined
from dimopt.ir import (
    FOLD,
    INDEX,
    UNTIL_MLIR19,
    IntegerAttr,
    OpFoldResult,
    Value,
    constant_int,
    split_mixed,
    style_of,
)
from dimopt.rewrite import DONE, Builder, Folded, Miss, Outcome, Rewriter, pattern


def _known(sizes: Sequence[OpFoldResult]) -> list[OpFoldResult]:
    """With a number in place of each positive constant."""
    return [number if (number := constant_int(size) or 0) > 0 else size for size in sizes]


def _basis_fields(sizes: Sequence[OpFoldResult | None]) -> dict[str, object]:
    given = [size for size in sizes if size is not None]
    return dict(zip(("static_basis", "dynamic_basis"), split_mixed(given), strict=True))


def _padded_basis(op: BasisOp) -> list[OpFoldResult | None]:
    """A size for each axis, with None for an outermost one that has no bound."""
    return [*op.basis] if op.has_outer_bound else [None, *op.basis]


def _split(builder: Builder, index: Value, sizes: Sequence[OpFoldResult | None]) -> Sequence[Value]:
    """The digits of `index` in a padded basis."""
    if len(sizes) == 1:
        return [index]
    fields, types = _basis_fields(sizes), [index.type] * len(sizes)
    op = AffineDelinearizeIndexOp.create(linear_index=index, multi_index=types, **fields)
    return builder.insert(op).results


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
    zero = rewriter.constant(0, op.linear_index.type)
    kept = iter(_split(rewriter, op.linear_index, without(_padded_basis(op), units)))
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


@pattern(AffineDelinearizeIndexOp)
def last_index_of_join(op: AffineDelinearizeIndexOp, rewriter: Rewriter) -> Outcome:
    """delinearize(linearize disjoint [.., x] by (.., 64)) into (.., 8, 8): the last split x."""
    join = op.linear_index.op
    if not (isinstance(join, AffineLinearizeIndexOp) and join.disjoint and join.inner_basis):
        return Miss("the index is not a disjoint linearize_index")
    sizes, joined = _padded_basis(op), _padded_basis(join)
    counts = range(1, len(sizes))
    count = next((n for n in counts if _static_product(sizes[-n:]) == joined[-1]), None)
    if count is None:
        return Miss("no run of last axes is as large as the last that was joined")
    front = AffineLinearizeIndexOp.create(
        multi_index=join.multi_index[:-1],
        disjoint=True,
        linear_index=join.linear_index.type,
        **_basis_fields(joined[:-1]),
    )
    leading = _split(rewriter, rewriter.value(front), sizes[:-count])
    return [*leading, *_split(rewriter, join.multi_index[-1], sizes[-count:])]


def _static_product(sizes: Sequence[OpFoldResult | None]) -> OpFoldResult | None:
    """The product, if it takes no op to compute."""
    numbers = [size for size in sizes if isinstance(size, int)]
    return sizes[0] if len(sizes) == 1 else prod(numbers) if numbers == sizes else None


def _product(builder: Builder, sizes: Sequence[OpFoldResult | None]) -> OpFoldResult | None:
    given = [size for size in sizes if size is not None]
    return combined(builder, given, is_product=True) if given == sizes else None


def _run_of_digits(op: AffineLinearizeIndexOp, start: int) -> int:
    """How many indices from `start` on are neighbouring digits of one index, at their own sizes."""
    digit = op.multi_index[start]
    if not isinstance(split := digit.op, AffineDelinearizeIndexOp):
        return 0
    ours, theirs = _padded_basis(op)[start:], _padded_basis(split)[digit.index :]
    is_unbounded = digit.index == 0 and (start == 0 or (op.disjoint and theirs[0] is None))
    if ours[0] != theirs[0] and not is_unbounded:
        return 0
    rows = zip(op.multi_index[start:], split.results[digit.index :], ours, theirs, strict=False)
    matches = [a is b and (a is digit or size == other) for a, b, size, other in rows]
    return [*matches, False].index(False)


def _merged_digit(op: AffineLinearizeIndexOp, run: slice, rewriter: Rewriter) -> Value:
    """One digit in place of a run of the op's indices. Their other users get them by a split."""
    digits = op.multi_index[run]
    split, first, end = digits[0].op, digits[0].index, digits[-1].index + 1
    assert isinstance(split, AffineDelinearizeIndexOp)
    if len(digits) == len(split.results):
        return split.linear_index
    there, sizes = rewriter.at(split.block, split), _padded_basis(split)
    if first:
        size = _product(there, sizes[first:end])
    else:
        # An outer bound is a promise. It may only repeat one that the digits' sole user relies on.
        size = _static_product(_padded_basis(op)[run])
        is_promised = op.disjoint or size == _static_product(sizes[:end])
        if not (is_promised and all(digit.users.keys() == {op} for digit in digits)):
            size = None
    coarse = _split(there, split.linear_index, [*sizes[:first], size, *sizes[end:]])
    fine = _split(there, coarse[first], sizes[first:end])
    rewriter.replace(split, [*coarse[:first], *fine, *coarse[first + 1 :]])
    return coarse[first]


@pattern(AffineLinearizeIndexOp)
def join_of_neighbouring_digits(op: AffineLinearizeIndexOp, rewriter: Rewriter) -> Outcome:
    """linearize [y, x floordiv 4, x mod 4] by (9, 2, 4) -> linearize [y, x] by (9, 8)."""
    for start in range(len(op.multi_index) - 1):
        if (count := _run_of_digits(op, start)) > 1:
            run = slice(start, start + count)
            digit = _merged_digit(op, run, rewriter)
            indices, sizes = list(op.multi_index), _padded_basis(op)
            indices[run], sizes[run] = [digit], [_product(rewriter, sizes[run])]
            rewriter.update(op, multi_index=indices, **_basis_fields(sizes))
            return DONE
    return Miss("no two indices are neighbouring digits of one index")
