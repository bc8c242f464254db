"""arith's integer ops on symbolic sizes. A result wraps, until ranges show that it cannot."""

from __future__ import annotations

import operator
from collections.abc import Callable

from dimopt.analysis.facts import is_tracked
from dimopt.analysis.shapes import ShapeWalker, Size
from dimopt.analysis.shapes import operators as sym
from dimopt.analysis.shapes.keys import Element, Key, elements_of, keys_of
from dimopt.analysis.shapes.ranges import magnitude
from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Division, Elementwise
from dimopt.dialects.arith.whole_floats import KEEP_WHOLE_NUMBERS, PRECISION
from dimopt.ir import (
    I1,
    SHAPES,
    FloatAttr,
    IntegralType,
    Operation,
    TensorType,
    Value,
    constant_of,
    element_type,
)

Rule = Callable[[Size, Size], Size | None]

_MAX_FLOAT_DEPTH = 6


def _scaled(combine: Rule) -> Rule:
    """A shift, by a constant number of bits."""

    def shift(a: Size, bits: Size) -> Size | None:
        is_valid = bits.constant is not None and 0 <= bits.constant < 256
        return combine(a, Size.of(1 << bits.offset)) if is_valid else None

    return shift


def _and(a: Size, b: Size) -> Size:
    """A mask of the low bits, or of all the others, is a remainder or a rounding."""
    value, mask = (a, b.constant) if a.constant is None else (b, a.constant)
    if mask is not None and mask >= 0 and not mask & mask + 1:
        return sym.mod(value, mask + 1)
    if mask is not None and mask < 0 and not -mask & -mask - 1:
        return sym.floordiv(value, -mask) * -mask
    return sym.AND.apply(a, b)


_SIGNED: dict[str, Rule] = {
    ops.AddIOp.name: operator.add,
    ops.SubIOp.name: operator.sub,
    ops.MulIOp.name: operator.mul,
    ops.DivSIOp.name: sym.truncdiv,
    ops.CeilDivSIOp.name: sym.ceildiv,
    ops.FloorDivSIOp.name: sym.floordiv,
    ops.RemSIOp.name: sym.rem,
    ops.MinSIOp.name: sym.minimum,
    ops.MaxSIOp.name: sym.maximum,
    ops.ShLIOp.name: _scaled(operator.mul),
    ops.ShRSIOp.name: _scaled(sym.floordiv),
    ops.AndIOp.name: _and,
    ops.OrIOp.name: sym.OR.apply,
    ops.XOrIOp.name: sym.XOR.apply,
}
_UNSIGNED: dict[str, Rule] = {
    ops.DivUIOp.name: sym.floordiv,
    ops.CeilDivUIOp.name: sym.ceildiv,
    ops.RemUIOp.name: sym.mod,
    ops.MinUIOp.name: sym.minimum,
    ops.MaxUIOp.name: sym.maximum,
    ops.ShRUIOp.name: _scaled(sym.floordiv),
}
_LOGICAL: dict[str, Rule] = {
    ops.AndIOp.name: operator.mul,
    ops.OrIOp.name: sym.maximum,
    ops.XOrIOp.name: lambda a, b: 1 - a if b == 1 else 1 - sym.is_zero(a - b),
}
_WRAPPING = (ops.AddIOp, ops.SubIOp, ops.MulIOp, ops.ShLIOp)
_SIGNED_CASTS = (casts.ExtSIOp, casts.TruncIOp, casts.IndexCastOp, casts.BitcastOp)
_UNSIGNED_CASTS = (casts.ExtUIOp, casts.IndexCastUIOp)


def _width(value: Value) -> int:
    type_ = element_type(value.type)
    return type_.width if isinstance(type_, IntegralType) and is_tracked(type_) else 0


@SHAPES.model(Elementwise)
def elementwise(op: Operation, walker: ShapeWalker) -> None:
    result = op.results[0]
    if isinstance(op, ops.SelectOp) and op.condition.type is I1:
        columns = (keys_of([value]) for value in (result, op.true_value, op.false_value))
        for key, a, b in zip(*columns, strict=True):
            walker[key] = sym.select(walker[op.condition], walker[a], walker[b])
    elif is_tracked(result.type):
        if isinstance(op, casts.FPToSIOp | casts.FPToUIOp):
            whole = _whole_float(op.source, walker, _MAX_FLOAT_DEPTH)
            walker.assign([result], [whole and _fit(whole, _width(result))])
        elif all(map(_width, op.operands)):
            walker.assign([result], [_compute(op, [*op.operands], walker)])
    elif type(result.type) is TensorType and all(map(elements_of, op.operands)):
        for element in elements_of(result):
            operands: list[Key] = [Element(value, element.position) for value in op.operands]
            walker.assign([element], [_compute(op, operands, walker)])


def _fit(size: Size, width: int) -> Size:
    return sym.mod(size, 2) if width == 1 else sym.wrap(size, width)


def _compute(op: Operation, operands: list[Key], walker: ShapeWalker) -> Size | None:
    sizes, width = [walker[key] for key in operands], _width(op.operands[-1])
    if isinstance(op, ops.SelectOp):
        return sym.select(*sizes)
    if width == 1 and op.name in _LOGICAL:
        return _LOGICAL[op.name](*sizes)
    signed = [-size if width == 1 else size for size in sizes]

    def unsigned() -> list[Size]:
        return [walker.solver.simplify(sym.unsigned(size, width)) for size in signed]

    if isinstance(op, ops.CmpIOp):
        return _compare(op.predicate, *(unsigned() if op.predicate[0] == "u" else signed))
    if isinstance(op, Division):
        walker.holds(1 - sym.is_zero(sizes[1]))
    size, may_wrap = None, True
    if isinstance(op, _SIGNED_CASTS):
        size, may_wrap = signed[0], _width(op.result) < width
    elif isinstance(op, _UNSIGNED_CASTS):
        size, may_wrap = unsigned()[0], _width(op.result) <= width
    elif op.name in _UNSIGNED:
        size = _UNSIGNED[op.name](*unsigned())
    elif op.name in _SIGNED:
        size = _SIGNED[op.name](*signed)
        may_wrap = isinstance(op, _WRAPPING) and "nsw" not in op.overflow_flags
    elif op.name == "math.absi":
        size = sym.maximum(signed[0], -signed[0])
    result_width = _width(op.results[0])
    return size and (_fit(size, result_width) if may_wrap or result_width == 1 else size)


def _compare(predicate: str, a: Size, b: Size) -> Size:
    if predicate in ("eq", "ne"):
        return sym.is_zero(a - b) if predicate == "eq" else 1 - sym.is_zero(a - b)
    gap = a - b if predicate[1] == "g" else b - a
    return sym.is_nonnegative(gap - predicate.endswith("t"))


_FLOAT_ARITHMETIC: dict[str, Callable[[Size, Size], Size]] = {
    ops.AddFOp.name: operator.add,
    ops.SubFOp.name: operator.sub,
    ops.MulFOp.name: operator.mul,
}
_ROUNDED_QUOTIENTS = {"math.ceil": sym.ceildiv, "math.floor": sym.floordiv}


def _is_inexact(op: Operation) -> bool:
    """Whether it may round in any other way than to the nearest."""
    return bool(getattr(op, "fastmath", None) or getattr(op, "rounding_mode", None))


def _whole_float(value: Value, walker: ShapeWalker, depth: int) -> Size | None:
    """A float that is sure to be a whole number, as the length of PyTorch's `arange` is."""
    op, precision = value.op, PRECISION.get(value.type)
    if op is None or precision is None or not depth or _is_inexact(op):
        return None
    if isinstance(number := constant_of(value), FloatAttr):
        return Size.of(int(number.value)) if number.value.is_integer() else None
    if isinstance(op, casts.SIToFPOp | casts.UIToFPOp) and _width(op.source) > 1:
        source = walker[op.source]
        is_signed = isinstance(op, casts.SIToFPOp)
        return sym.round_to_float(
            source if is_signed else sym.unsigned(source, _width(op.source)), precision
        )
    division = op.operands[0].op if op.name in _ROUNDED_QUOTIENTS else None
    inner = division if isinstance(division, ops.DivFOp) and not _is_inexact(division) else op
    traced = [_whole_float(operand, walker, depth - 1) for operand in inner.operands]
    operands = [size for size in traced if size is not None]
    if len(operands) < len(traced):
        return None
    if inner is not op:
        # So small a quotient that is not whole cannot be rounded to one that is.
        a, b = map(walker.range, operands)
        is_safe = b.low > 0 and max(magnitude(a), b.high) < 1 << precision - 1
        return _ROUNDED_QUOTIENTS[op.name](*operands) if is_safe or operands[1] == 1 else None
    if op.name in _FLOAT_ARITHMETIC:
        return sym.round_to_float(_FLOAT_ARITHMETIC[op.name](*operands), precision)
    return sym.round_to_float(operands[0], precision) if op.name in KEEP_WHOLE_NUMBERS else None
