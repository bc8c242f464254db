"""How linalg's ops are padded. Parallel loops just run on; a reduction must leave the tail out."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from dimopt.analysis.shapes import Size
from dimopt.dialects.affine import build as affine
from dimopt.dialects.arith.combiners import combiner_of
from dimopt.dialects.linalg.build import generic, in_place_of
from dimopt.dialects.linalg.directives import MEMOIZED_MAPS
from dimopt.dialects.linalg.ops import IndexOp, LinalgOp, SoftmaxOp, YieldOp
from dimopt.dialects.linalg.payloads import fill_value
from dimopt.dialects.linalg.products import is_contraction
from dimopt.dialects.linalg.structure import LinalgStructure, SoftmaxStructure
from dimopt.dialects.tensor import build as tensor
from dimopt.interfaces.padded_nests import PaddedNest
from dimopt.interfaces.padding import Body, Boundary, Padder, zero_of
from dimopt.ir import (
    PADDING,
    FloatAttr,
    FloatType,
    OpFoldResult,
    Value,
    constant_of,
    element_type,
    is_speculatable,
)
from dimopt.ir.affine import AffineExpr, Const, Dim
from dimopt.ir.affine_simplify import flatten
from dimopt.rewrite import constant_attribute


@PADDING.model(LinalgOp)
def loop_nest(op: LinalgOp, padder: Padder) -> None:
    structure = LinalgStructure(op)
    payload = structure.body()
    nest = PaddedNest(padder, structure, _unread_operands(structure))
    operands = [_long_enough(nest, number, value) for number, value in enumerate(nest.operands())]
    repairs_body = bool(nest.reduced)
    if nest.reduced and _can_zero_tails(nest):
        operands[:2], repairs_body = _with_zero_tails(nest), False
    if not op.regions and not repairs_body and all(map(is_speculatable, payload.ops[:-1])):
        nest.define_results(op.with_operands(operands))
        return
    body = padder.copy_body(payload, nest.layouts, IndexOp, dict(structure.index_reads()))
    yielded = [
        _without_tail(nest, body, number) if repairs_body else body[value]
        for number, value in enumerate(payload.terminator.operands)
    ]
    body.block.insert(YieldOp(yielded))
    count = op.input_count
    twin = generic(operands[:count], operands[count:], structure.maps, body.block, op.iterators())
    in_place_of(op, twin).attributes.pop(MEMOIZED_MAPS, None)
    nest.define_results(twin)


def _unread_operands(structure: LinalgStructure) -> list[int]:
    """Those that only give a shape. An output must also be written whole, whatever the sizes."""
    arguments, maps = structure.body().arguments, structure.maps
    return [
        number
        for number, argument in enumerate(arguments)
        if not argument.users
        and maps[number].is_projected_permutation
        and (number < structure.input_count or len(maps[number].results) == len(structure.loops))
    ]


def _can_zero_tails(nest: PaddedNest) -> bool:
    """Whether it is a contraction whose inputs both have each padded loop that it sums over."""
    structure, summed = nest.structure, {*nest.reduced}
    return is_contraction(structure) and all(
        map_.is_projected_permutation and summed <= {*map_.bare_dims} for map_ in structure.maps[:2]
    )


def _with_zero_tails(nest: PaddedNest) -> list[Value]:
    """Zeroes both inputs, as 0 * NaN is NaN, so that a back end still sees a contraction."""
    lhs, rhs = (element_type(value.type) for value in nest.structure.inputs)
    filler = fill_value(nest.structure.outputs[0])
    start = constant_of(filler) if filler else None
    # -0.0 * 0.0 leaves every sum as it is. So does 0.0, unless the sum started from -0.0.
    may_be_negative_zero = not isinstance(start, FloatAttr) or start.value.hex() == (-0.0).hex()
    fillers = [*map(zero_of, (lhs, rhs))]
    if may_be_negative_zero:
        fillers[0] = constant_attribute(-0.0, lhs)
    return [nest.masked_operand(number, filler) for number, filler in enumerate(fillers)]


def _without_tail(nest: PaddedNest, body: Body, output: int) -> Value:
    """What an output yields, such that an iteration in a tail leaves it as it was."""
    payload = nest.structure.body()
    assert payload
    accumulator = payload.arguments[nest.structure.input_count + output]
    yielded, b = payload.terminator.operands[output], nest.padder.b.at(body.block)
    combiner, copy = combiner_of(accumulator, yielded), body[yielded].op
    if combiner is None or copy is None or "roundingmode" in copy.attributes:
        return body.if_real(b, nest.reduced, body[yielded], body[accumulator])
    # A neutral term keeps it a reduction that a back end can vectorize.
    term = body.if_real(b.at(body.block, copy), nest.reduced, body[combiner.term], combiner.neutral)
    copy.set_operand(combiner.op.operands.index(combiner.term), term)
    return body[yielded]


def _long_enough(nest: PaddedNest, number: int, operand: Value) -> Value:
    """Lengthens an input that is read through a window, if the last window could leave it."""
    padder, structure = nest.padder, nest.structure
    map_, b = structure.maps[number], padder.b
    missing: list[OpFoldResult] = [0] * len(map_.results)
    for axis, expr in enumerate(map_.results):
        if map_.bare_dims[axis] is not None:
            continue
        if expr.dims.isdisjoint(nest.growing):
            _check_in_bounds(nest, expr, padder.shape(structure.op.operands[number])[axis])
            continue
        if number >= structure.input_count:
            raise Boundary("it writes through a window")
        last = _last_position(expr, nest.extents)
        extent = padder.shape(structure.op.operands[number])[axis]
        if not padder.always_fits(last + 1, extent):
            lack = padder.padded_size(last + 1 - extent)
            missing[axis] = affine.maximum(b, [Dim(0), Const(0)], [lack])
    if all(width == 0 for width in missing):
        return operand
    rank, zero = len(missing), b.materialize(zero_of(element_type(operand.type)))
    return tensor.pad(b, operand, [0] * rank, missing, zero, [None] * rank).result


def _check_in_bounds(nest: PaddedNest, expr: AffineExpr, extent: Size) -> None:
    """A version may fix sizes at which the op cannot run, and the verifier would refuse it."""
    ends = [Const(0 if size.constant is None else size.constant - 1) for size in nest.extents]
    for corner in (ends, [Const(0)] * len(ends)):
        index = expr.substitute(corner, ())
        if isinstance(index, Const) and (
            index.value < 0 or nest.padder.never_fits(Size.of(index.value + 1), extent)
        ):
            raise Boundary("at these sizes it would read out of bounds")


def _last_position(expr: AffineExpr, extents: Sequence[Size]) -> Size:
    """The highest value of an index such as `2 * d0 + d1`, which must grow with each loop."""
    linear, last = flatten(expr), Size.of(0)
    if linear.constant < 0:
        raise Boundary("it would read before the start of an axis")
    for atom, stride in linear.terms.items():
        if not isinstance(atom, Dim) or stride < 0:
            raise Boundary("one of its indices does not grow steadily with its loops")
        last += (extents[atom.position] - 1) * stride
    return last + linear.constant


@PADDING.model(SoftmaxOp)
def softmax(op: SoftmaxOp, padder: Padder) -> None:
    """exp(-inf) is 0, so such a tail changes neither the maximum nor the sum."""
    nest, element = PaddedNest(padder, SoftmaxStructure(op), unread=[1]), op.input.type.element
    if not (isinstance(element, FloatType) and element.format.specials == "ieee"):
        raise Boundary(f"'{element}' has no infinity to mask the tail with")
    source = nest.masked_operand(0, constant_attribute(-inf, element))
    nest.define_results(op.with_operands([source, nest.operand(1).value]))
