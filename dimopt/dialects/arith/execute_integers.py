"""Integer arithmetic at any width: what wraps, what is poison, and what traps."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast, DividingBinary, UnsignedCast, WrappingBinary
from dimopt.interp import Array, Frame, Tensor, Trap
from dimopt.interp.dtypes import signed, unsigned, wrap
from dimopt.interp.elementwise import Elementwise
from dimopt.interp.tensors import either, if_any
from dimopt.ir import IntegerType, IntegralType, Operation, Value, element_type

Reading = Callable[[Array, IntegralType], Array]
Binary = Callable[[Any, Any], Any]

_RELATIONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def relation(name: str) -> np.ufunc:
    """From the end of a predicate, such as `slt` or `oge`."""
    return _RELATIONS[name[-2:]]


def integral(value: Value) -> IntegralType:
    type_ = element_type(value.type)
    assert isinstance(type_, IntegralType)
    return type_


def _exactly(function: Binary, a: Array, b: Array, width: int) -> Any:
    """The result that does not wrap, of numbers that fit in `width` bits."""
    dtype = np.int64 if width < 32 else object
    return function(a.astype(dtype), b.astype(dtype))


def _overflow(
    flags: frozenset[str], function: Binary, a: Array, b: Array, type_: IntegralType
) -> Array | None:
    """Where the exact result breaks a promise of `nsw` or `nuw`."""
    masks = []
    for flag in flags:
        read = signed if flag == "nsw" else unsigned
        lowest = -(1 << type_.width >> 1) if flag == "nsw" else 0
        exact = _exactly(function, read(a, type_), read(b, type_), type_.width)
        masks.append(np.asarray((exact < lowest) | (exact >= lowest + (1 << type_.width))))
    return if_any(either(masks))


def _wrapping(ufunc: np.ufunc, is_associative: bool = False) -> Elementwise:
    def kernel(op: WrappingBinary, frame: Frame, a: Array, b: Array) -> Array | Tensor:
        type_ = integral(op.results[0])
        result = wrap(ufunc(signed(a, type_), signed(b, type_)), type_)
        flags = op.attributes and op.overflow_flags
        return Tensor(result, _overflow(flags, ufunc, a, b, type_)) if flags else result

    return Elementwise(
        kernel,
        ufunc=ufunc if is_associative else None,
        is_associative=is_associative,
        flags=attrgetter("overflow_flags"),
    )


def _lattice(ufunc: np.ufunc, read: Reading = signed) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> Array:
        type_ = integral(op.results[0])
        return wrap(ufunc(read(a, type_), read(b, type_)), type_)

    return Elementwise(kernel, is_associative=True)


def _ceiling(a: Any, b: Any) -> Any:
    return a // b + (a % b != 0)


def _truncated(a: Any, b: Any) -> Any:
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))


def _remainder(a: Any, b: Any) -> Any:
    return a - _truncated(a, b) * b


def _division(function: Binary, read: Reading, may_overflow: bool = False) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> Tensor:
        type_ = integral(op.results[0])
        frame.defined(frame[op.operands[1]], "a divisor")
        a, b = read(a, type_), read(b, type_)
        if not b.all():
            if found := frame.offender(b == 0, a):
                raise Trap(f"divides {found[0]} by zero")
            b = np.where(b == 0, np.ones_like(b), b)
        lowest = -(1 << type_.width >> 1)
        if may_overflow and frame.offender((b == -1) & (a == lowest)) is not None:
            raise Trap(f"overflows: {lowest} / -1 does not fit in {type_}")
        undefined = frame[op.operands[0]].undefined if may_overflow else None
        if undefined is not None and frame.offender((b == -1) & undefined) is not None:
            raise Trap("divides an undefined value by -1, which may overflow")
        is_exact = isinstance(op, DividingBinary) and op.is_exact
        return Tensor(wrap(function(a, b), type_), if_any(a % b != 0) if is_exact else None)

    return Elementwise(kernel)


def _shift(ufunc: np.ufunc, read: Reading) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> Tensor:
        type_ = integral(op.results[0])
        number, too_far = read(a, type_), np.asarray(unsigned(b, type_) >= type_.width)
        count = np.where(too_far, np.zeros_like(b), b)
        shifted = ufunc(number, count.astype(number.dtype))
        broken = None
        if isinstance(op, WrappingBinary):
            broken = _overflow(op.overflow_flags, ufunc, a, count, type_)
        elif isinstance(op, DividingBinary) and op.is_exact:
            broken = np.asarray(shifted << count.astype(number.dtype) != number)
        return Tensor(wrap(shifted, type_), if_any(either([too_far, broken])))

    return Elementwise(kernel)


def _with_carry(ufunc: np.ufunc) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> list[Array]:
        type_ = integral(op.results[0])
        a, b = unsigned(a, type_), unsigned(b, type_)
        result = wrap(ufunc(a, b), type_)
        return [result, unsigned(result, type_) < a if ufunc is np.add else a < b]

    return Elementwise(kernel)


def _full_product(read: Reading) -> Elementwise:
    def kernel(op: Operation, frame: Frame, a: Array, b: Array) -> list[Array]:
        type_ = integral(op.results[0])
        # At 32 bits an int64 may wrap, but it keeps the 64 bits that are wanted.
        product = _exactly(np.multiply, read(a, type_), read(b, type_), type_.width - 1)
        return [wrap(product, type_), wrap(product >> type_.width, type_)]

    return Elementwise(kernel)


def _compare(op: ops.CmpIOp, frame: Frame, a: Array, b: Array) -> Any:
    predicate, type_ = op.predicate, integral(op.operands[0])
    read = unsigned if predicate[0] == "u" else signed
    return relation(predicate)(read(a, type_), read(b, type_))


def cast_source(op: Cast, source: Array) -> Tensor:
    """The integers as the cast reads them, poisoned where a promise of `nneg` is broken."""
    type_ = integral(op.source)
    if not isinstance(op, UnsignedCast):
        return Tensor(signed(source, type_))
    broken = if_any(np.asarray(signed(source, type_) < 0)) if op.non_negative else None
    return Tensor(unsigned(source, type_), broken)


def _resize(op: Cast, frame: Frame, source: Array) -> Tensor:
    numbers = cast_source(op, source)
    return Tensor(wrap(numbers.data, integral(op.result)), numbers.undefined)


def _truncate(op: casts.TruncIOp, frame: Frame, source: Array) -> Tensor:
    old, new = integral(op.source), integral(op.result)
    result = wrap(source, new)
    restored = [
        wrap((signed if flag == "nsw" else unsigned)(result, new), IntegerType(old.width))
        for flag in op.overflow_flags
    ]
    return Tensor(result, if_any(either(np.asarray(each != source) for each in restored)))


MODELS: dict[type[Operation], Elementwise] = {
    ops.AddIOp: _wrapping(np.add, is_associative=True),
    ops.SubIOp: _wrapping(np.subtract),
    ops.MulIOp: _wrapping(np.multiply, is_associative=True),
    ops.AndIOp: _lattice(np.bitwise_and),
    ops.OrIOp: _lattice(np.bitwise_or),
    ops.XOrIOp: _lattice(np.bitwise_xor),
    ops.MaxSIOp: _lattice(np.maximum),
    ops.MinSIOp: _lattice(np.minimum),
    ops.MaxUIOp: _lattice(np.maximum, unsigned),
    ops.MinUIOp: _lattice(np.minimum, unsigned),
    ops.DivSIOp: _division(_truncated, signed, may_overflow=True),
    ops.CeilDivSIOp: _division(_ceiling, signed, may_overflow=True),
    ops.FloorDivSIOp: _division(np.floor_divide, signed, may_overflow=True),
    ops.RemSIOp: _division(_remainder, signed),
    ops.DivUIOp: _division(np.floor_divide, unsigned),
    ops.CeilDivUIOp: _division(_ceiling, unsigned),
    ops.RemUIOp: _division(np.remainder, unsigned),
    ops.ShLIOp: _shift(np.left_shift, unsigned),
    ops.ShRUIOp: _shift(np.right_shift, unsigned),
    ops.ShRSIOp: _shift(np.right_shift, signed),
    ops.AddUIExtendedOp: _with_carry(np.add),
    ops.SubUIExtendedOp: _with_carry(np.subtract),
    ops.MulSIExtendedOp: _full_product(signed),
    ops.MulUIExtendedOp: _full_product(unsigned),
    ops.CmpIOp: Elementwise(_compare),
    casts.ExtSIOp: Elementwise(_resize),
    casts.ExtUIOp: Elementwise(_resize),
    casts.IndexCastOp: Elementwise(_resize),
    casts.IndexCastUIOp: Elementwise(_resize),
    casts.TruncIOp: Elementwise(_truncate),
}
