"""Vector products, reductions and scans at run time. Floats are combined in source order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import prod

import numpy as np

from dimopt.dialects.arith.execute_combiners import ArrayCombiner
from dimopt.dialects.math.execute_special import fused_multiply_add
from dimopt.dialects.vector import reductions, retired
from dimopt.dialects.vector.base import combiner_name
from dimopt.dialects.vector.masks import enclosing_mask
from dimopt.interp import CannotRunError, Frame, Tensor, dtype_of
from dimopt.interp.contraction import contract, contract_in_order
from dimopt.interp.dtypes import round_to, signed, wrap
from dimopt.interp.limits import ELEMENTS_PER_STEP, PRODUCTS_PER_STEP
from dimopt.interp.tensors import choose, either, join
from dimopt.ir import EXECUTE, AffineMap, FloatType, IntegralType, Operation, Type, element_type


def _combiner(frame: Frame, kind: str, element: Type) -> ArrayCombiner:
    name = combiner_name(kind, element)
    if name is None:
        raise CannotRunError(f"cannot be run: the kind '{kind}' does not apply to '{element}'")
    return ArrayCombiner(frame, name, element)


def _mask(op: Operation, frame: Frame) -> Tensor | None:
    holder = enclosing_mask(op)
    return frame.tensor(holder.mask) if holder else None


def _reduced(
    op: reductions.Combining, frame: Frame, acc: Tensor | None, terms: Tensor, axes: Sequence[int]
) -> Tensor:
    combiner = _combiner(frame, op.kind, element_type(op.results[0].type))
    frame.budget.spend(terms.data.size // ELEMENTS_PER_STEP)
    kept = [1 if axis in axes else size for axis, size in enumerate(terms.shape)]
    start = (acc or combiner.neutral()).reshape(kept)
    return combiner.reduce(start, terms, axes, _mask(op, frame))


@EXECUTE.model(reductions.ReductionOp)
def reduction(op: reductions.ReductionOp, frame: Frame) -> Tensor:
    terms = frame.tensor(op.source).reshape([-1])
    return _reduced(op, frame, frame.tensor(op.acc) if op.acc else None, terms, [0]).reshape(())


@EXECUTE.model(reductions.MultiDimReductionOp)
def multi_reduction(op: reductions.MultiDimReductionOp, frame: Frame) -> Tensor:
    acc = frame.tensor(op.acc)
    return _reduced(op, frame, acc, frame[op.source], op.reduction_dims).reshape(acc.shape)


def _along_loops(value: Tensor, map_: AffineMap) -> Tensor:
    """With one axis for each loop, of size 1 where the map does not use that loop."""
    dims, loops = map_.bare_dims, range(map_.dim_count)
    order = [dims.index(loop) for loop in loops if loop in dims]
    spread = tuple(slice(None) if loop in dims else None for loop in loops)
    return value.rearranged(lambda array: array.transpose(order)[spread])


def _promoted(value: Tensor, old: Type, new: Type) -> Tensor:
    """A factor in the accumulator's type. Integers extend their sign."""
    if old is new:
        return value
    data = signed(value.data, old) if isinstance(old, IntegralType) else value.data
    if not isinstance(new, IntegralType):
        return Tensor(round_to(data, dtype_of(new)), value.undefined)
    if not isinstance(old, IntegralType):
        raise CannotRunError(f"cannot be run: it adds products of '{old}' to an '{new}'")
    return Tensor(wrap(data, new), value.undefined)


def _sum_of_products(
    frame: Frame, acc: Tensor, x: Tensor, y: Tensor, axes: Sequence[int]
) -> Tensor:
    """Of floats, with no array the size of the whole iteration space."""
    space = np.broadcast_shapes(x.shape, y.shape)
    frame.budget.spend(prod(space) // PRODUCTS_PER_STEP)
    if frame.machine.ordered or acc.dtype.itemsize < 4:
        total = contract_in_order(acc.data, x.data, y.data, axes)
    else:
        total = acc.data + contract(x.data, y.data, axes)
    spoiled = [factor.spoiled_along(tuple(axes)) for factor in (x, y)]
    return Tensor(total, either([acc.undefined, *spoiled]))


@EXECUTE.model(reductions.ContractionOp)
def contraction(op: reductions.ContractionOp, frame: Frame) -> Tensor:
    element, axes = element_type(op.result.type), op.reduction_loops
    x, y, acc = map(_along_loops, frame.all(op.operands), op.indexing_maps)
    x, y = (_promoted(factor, op.lhs.type.element, element) for factor in (x, y))
    is_plain = op.kind == "add" and isinstance(element, FloatType) and not enclosing_mask(op)
    if is_plain and all(x.shape[axis] == y.shape[axis] for axis in axes):
        total = _sum_of_products(frame, acc, x, y, axes)
    else:
        frame.budget.admit(np.broadcast_shapes(x.shape, y.shape), acc.dtype)
        total = _reduced(op, frame, acc, _combiner(frame, "mul", element)(x, y), axes)
    order = [loop for loop in (*op.indexing_maps[2].bare_dims, *axes) if loop is not None]
    return total.rearranged(lambda array: array.transpose(order)).reshape(frame[op.acc].shape)


def _fused(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    undefined = either(each.undefined for each in (a, b, c))
    return Tensor(fused_multiply_add(a.data, b.data, c.data), undefined)


@EXECUTE.model(reductions.FMAOp)
def fma(op: reductions.FMAOp, frame: Frame) -> Tensor:
    return _fused(*frame.all(op.operands))


@EXECUTE.model(reductions.OuterProductOp)
def outer_product(op: reductions.OuterProductOp, frame: Frame) -> Tensor:
    element, rhs = op.result.type.element, frame.tensor(op.rhs)
    lhs = frame.tensor(op.lhs).reshape([-1, 1] if rhs.shape else [-1])
    frame.budget.admit(frame.machine.vector_shape(op.result.type), lhs.dtype)
    acc = frame.tensor(op.acc) if op.acc else Tensor.poison((), lhs.dtype)
    if op.acc and op.kind == "add" and isinstance(element, FloatType):
        result = _fused(lhs, rhs, acc)  # The op promises a fused multiply-add.
    else:
        result = _combiner(frame, "mul", element)(lhs, rhs)
        result = _combiner(frame, op.kind, element)(result, acc) if op.acc else result
    mask = _mask(op, frame)
    return choose(mask, result, acc) if mask else result


@EXECUTE.model(retired.MatrixMultiplyOp)
def matrix_multiply(op: retired.MatrixMultiplyOp, frame: Frame) -> Tensor:
    element = op.result.type.element
    lhs = frame.tensor(op.lhs).reshape([1, op.lhs_columns, op.lhs_rows])
    rhs = frame.tensor(op.rhs).reshape([op.rhs_columns, op.lhs_columns, 1])
    frame.budget.admit([op.rhs_columns, op.lhs_columns, op.lhs_rows], lhs.dtype)
    add, products = _combiner(frame, "add", element), _combiner(frame, "mul", element)(lhs, rhs)
    return add.reduce(add.neutral(), products, [1], None).reshape([-1])


@EXECUTE.model(reductions.ScanOp)
def scan(op: reductions.ScanOp, frame: Frame) -> list[Tensor]:
    """An inclusive scan ignores its initial value, as upstream's lowering does."""
    combiner, axis = _combiner(frame, op.kind, op.source.type.element), op.reduction_dim
    rows = frame.tensor(op.source).rearranged(lambda array: np.moveaxis(array, axis, 0))
    frame.budget.spend(rows.shape[0])
    terms = [rows.read((at,)) for at in range(rows.shape[0])]
    totals = [
        *accumulate(terms if op.inclusive else [frame[op.initial_value], *terms[:-1]], combiner)
    ]
    return [join(totals, lambda arrays: np.stack(arrays, axis)), totals[-1]]
