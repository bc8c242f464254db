"""Affine ops at run time. Their arithmetic does not wrap: a result that would is poison."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from dimopt.dialects.affine import accesses, ops
from dimopt.dialects.affine.parallel import AffineParallelOp
from dimopt.dialects.arith.atomic_kinds import combiner_name
from dimopt.dialects.arith.execute_combiners import ArrayCombiner
from dimopt.dialects.scf.execute import counted, run_conditional, run_loop
from dimopt.interp import CannotRunError, Frame, Tensor, Trap
from dimopt.interp.affine import LARGEST_INDEX, evaluate
from dimopt.interp.dtypes import wrap
from dimopt.interp.footprints import innermost_footprint, load_vector
from dimopt.interp.nest import points
from dimopt.interp.parallel import element_access, load_element, run_parallel, store_element
from dimopt.interp.plans import holds_vectors, lanewise
from dimopt.interp.shapes import element_index
from dimopt.interp.tensors import Index, either, if_any, index_scalar
from dimopt.ir import EXECUTE, INDEX, AffineExpr, AffineMap, OpFoldResult, Value
from dimopt.ir.affine import Binary, Dim, Symbol

# No expression of sane size takes numbers below this out of an int64.
_SMALL = 1 << 24


def _exact(value: Tensor) -> Any:
    """The numbers in a form whose sums and products do not wrap."""
    if not value.shape:
        return value.data.item()
    is_small = value.data.min(initial=0) > -_SMALL and value.data.max(initial=0) < _SMALL
    return value.data if is_small else value.data.astype(object)


def _as_index(numbers: Any, *sources: Tensor, broken: Any = False) -> Tensor:
    masks = [source.undefined for source in sources]
    if isinstance(numbers, int) and abs(numbers) < 1 << 63 and not broken:
        return Tensor(np.array(numbers, np.int64), either(masks))
    data = wrap(numbers, INDEX)
    return Tensor(data, if_any(either([*masks, np.asarray((data != numbers) | broken)])))


def _evaluate_all(
    frame: Frame, exprs: Iterable[AffineExpr], dim_count: int, operands: Sequence[Value]
) -> list[Tensor]:
    sources: list[Tensor] = frame.all(operands)
    numbers = [_exact(source) for source in sources]
    dims, symbols = numbers[:dim_count], numbers[dim_count:]
    has_undefined = any(source.undefined is not None for source in sources)
    results = []
    for expr in exprs:
        if has_undefined:
            _require_defined_divisors(frame, expr, dim_count, sources)
        dividends: list[Any] = []
        exact, broken = evaluate(frame, expr, dims, symbols, dividends), False
        for each in dividends:
            broken = broken | (each < -LARGEST_INDEX - 1) | (each > LARGEST_INDEX)
        results.append(_as_index(exact, *_used(expr, dim_count, sources), broken=broken))
    return results


def _require_defined_divisors(
    frame: Frame, expr: AffineExpr, dim_count: int, sources: Sequence[Tensor]
) -> None:
    for part in expr.walk():
        if isinstance(part, Binary) and part.operator not in ("+", "*"):
            for source in _used(part.rhs, dim_count, sources):
                frame.defined(source, "a divisor")


def _used(expr: AffineExpr, dim_count: int, sources: Sequence[Tensor]) -> list[Tensor]:
    """The operands that are undefined somewhere and that the expression mentions."""
    return [
        source
        for position, source in enumerate(sources)
        if source.undefined is not None
        and (Dim(position) if position < dim_count else Symbol(position - dim_count)) in expr.walk()
    ]


def _apply(frame: Frame, map_: AffineMap, operands: Sequence[Value]) -> list[Tensor]:
    return _evaluate_all(frame, map_.results, map_.dim_count, operands)


def _extreme(pick: Callable[[Any, Any], Any], values: Sequence[Tensor]) -> Tensor:
    data = reduce(pick, [value.data for value in values])
    return Tensor(data, either(value.undefined for value in values))


@EXECUTE.model(ops.AffineApplyOp, ops.AffineMinOp, ops.AffineMaxOp)
@lanewise
def apply_map(op: ops.MapOp, frame: Frame) -> Tensor:
    pick = np.maximum if isinstance(op, ops.AffineMaxOp) else np.minimum
    return _extreme(pick, _apply(frame, op.map, op.operands))


@EXECUTE.model(ops.AffineForOp)
@lanewise
@holds_vectors
def for_loop(op: ops.AffineForOp, frame: Frame) -> list[Any]:
    start = _bound(frame, np.maximum, op.lower_bound_map, op.lower_bound_operands)
    stop = _bound(frame, np.minimum, op.upper_bound_map, op.upper_bound_operands)
    return run_loop(op, frame, counted(frame, start, stop, op.step))


def _bound(frame: Frame, pick: np.ufunc, map_: AffineMap, operands: Sequence[Value]) -> int:
    return frame.number(_extreme(pick, _apply(frame, map_, operands)), "a bound")


@EXECUTE.model(AffineParallelOp)
def parallel(op: AffineParallelOp, frame: Frame) -> list[Any]:
    """The iterations run, and their values are reduced, in row-major order."""
    starts = [_bound(frame, np.maximum, map_, op.lower_operands) for map_ in op.lower_maps]
    stops = [_bound(frame, np.minimum, map_, op.upper_operands) for map_ in op.upper_maps]
    ranges = [counted(frame, *each) for each in zip(starts, stops, op.steps, strict=True)]
    if not op.results:
        run_parallel(frame, op, ranges)
        return []
    combiners = []
    for kind, type_ in zip(op.reductions, op.result_types, strict=True):
        if (name := combiner_name(kind)) is None:
            raise CannotRunError(f"cannot be run: the result of '{kind}' depends on the order")
        combiners.append(ArrayCombiner(frame, name, type_))
    totals = [combiner.neutral() for combiner in combiners]
    for point in points(frame.in_any_order(ranges)):
        terms = frame.run_region(op.body, [*map(index_scalar, point)])
        totals = [combiner(a, b) for combiner, a, b in zip(combiners, totals, terms, strict=True)]
    return totals


@EXECUTE.model(ops.AffineIfOp)
@lanewise
@holds_vectors
def conditional(op: ops.AffineIfOp, frame: Frame) -> list[Any]:
    rows = op.condition.constraints
    values = _evaluate_all(frame, [expr for expr, _ in rows], op.condition.dim_count, op.operands)
    holds = [
        (np.equal if is_equality else np.greater_equal)(frame.defined(value, "a condition"), 0)
        for value, (_, is_equality) in zip(values, rows, strict=True)
    ]
    return run_conditional(op, frame, np.asarray(reduce(np.logical_and, holds)))


def _place(op: accesses.AffineLoadOp | accesses.AffineStoreOp, frame: Frame) -> Index:
    return element_index(frame, frame.buffer(op.memref).shape, _apply(frame, op.map, op.indices))


@EXECUTE.model(accesses.AffineLoadOp)
@element_access
@holds_vectors
def load(op: accesses.AffineLoadOp, frame: Frame) -> Tensor:
    return load_element(frame, frame.buffer(op.memref), _place(op, frame))


@EXECUTE.model(accesses.AffineStoreOp)
@element_access
@holds_vectors
def store(op: accesses.AffineStoreOp, frame: Frame) -> None:
    store_element(frame, frame.buffer(op.memref), _place(op, frame), frame[op.value])


def _starts(
    op: accesses.AffineVectorLoadOp | accesses.AffineVectorStoreOp, frame: Frame
) -> list[int]:
    return [frame.number(index, "an index") for index in _apply(frame, op.map, op.indices)]


@EXECUTE.model(accesses.AffineVectorLoadOp)
def vector_load(op: accesses.AffineVectorLoadOp, frame: Frame) -> Tensor:
    return load_vector(frame, frame.buffer(op.memref), _starts(op, frame), op.result.type)


@EXECUTE.model(accesses.AffineVectorStoreOp)
def vector_store(op: accesses.AffineVectorStoreOp, frame: Frame) -> None:
    vector = frame.tensor(op.value)
    footprint = innermost_footprint(frame.buffer(op.memref), _starts(op, frame), vector.shape)
    footprint.write(vector, frame.budget)


def _sizes(frame: Frame, basis: Sequence[OpFoldResult]) -> list[Tensor]:
    return [index_scalar(size) if isinstance(size, int) else frame[size] for size in basis]


@EXECUTE.model(ops.AffineDelinearizeIndexOp)
@lanewise
def delinearize(op: ops.AffineDelinearizeIndexOp, frame: Frame) -> list[Tensor]:
    linear = frame.tensor(op.linear_index)
    rest, digits = linear.data, []
    for size in reversed(_sizes(frame, op.inner_basis)):
        if found := frame.offender(frame.defined(size, "a divisor") <= 0, size.data):
            raise Trap(f"needs a positive basis, but is given {found[0]}")
        rest, digit = np.divmod(rest, np.maximum(size.data, 1))
        digits.append(digit)
    undefined = linear.undefined
    for bound in _sizes(frame, op.basis[:1] if op.has_outer_bound else ()):
        undefined = either([undefined, bound.undefined, if_any(np.asarray(rest >= bound.data))])
    inner = [Tensor(digit, linear.undefined) for digit in reversed(digits)]
    return [Tensor(rest, undefined), *inner]


@EXECUTE.model(ops.AffineLinearizeIndexOp)
@lanewise
def linearize(op: ops.AffineLinearizeIndexOp, frame: Frame) -> Tensor:
    digits, sizes = frame.all(op.multi_index), _sizes(frame, op.inner_basis)
    total = digits[0].data.astype(object)
    broken: Any = False
    for digit, size in zip(digits[1:], sizes, strict=True):
        total = total * size.data.astype(object) + digit.data.astype(object)
    if op.disjoint:
        sizes = _sizes(frame, op.basis)
        for digit, size in zip(digits[::-1], sizes[::-1], strict=False):
            broken = broken | (digit.data >= size.data) | (size.data < 0)
        for digit in digits[1:]:  # The first may be negative, to make the whole index so.
            broken = broken | (digit.data < 0)
    return _as_index(total, *digits, *sizes, broken=broken)
