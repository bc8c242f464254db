"""How each element type is held in numpy, and exact conversions between them.

An integer lives in the narrowest numpy integer that fits, sign-extended unless its type is
unsigned. `i1` is `bool`, and past 64 bits the elements are Python integers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from dimopt.interp.errors import CannotRunError
from dimopt.ir import F32, F64, INDEX, ComplexType, FloatType, IntegerType, IntegralType, Type
from dimopt.ir.limits import MAX_ELEMENT_WIDTH

Array = np.ndarray[tuple[int, ...], np.dtype[Any]]
DType = np.dtype[Any]
ScalarType = IntegralType | FloatType | ComplexType

_WHOLE_WIDTHS = frozenset((1, 8, 16, 32, 64))
_NATIVE_FLOATS = {"f16": "float16", "f32": "float32", "f64": "float64"}
SMALL_FLOATS = {
    "bf16": "bfloat16",
    "f8E5M2": "float8_e5m2",
    "f8E4M3": "float8_e4m3",
    "f8E3M4": "float8_e3m4",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
    "f6E2M3FN": "float6_e2m3fn",
    "f6E3M2FN": "float6_e3m2fn",
    "f4E2M1FN": "float4_e2m1fn",
}


@cache
def _integer_dtype(width: int, is_unsigned: bool) -> DType:
    size = next((size for size in (1, 2, 4, 8) if width <= 8 * size), None)
    return np.dtype(f"{'u' if is_unsigned else 'i'}{size}" if size else object)


@cache
def dtype_of(element: Type) -> DType:
    if isinstance(element, IntegralType) and element.width <= MAX_ELEMENT_WIDTH:
        if element.width == 1:
            return np.dtype(bool)
        return _integer_dtype(element.width, element.signedness == "u")
    if isinstance(element, FloatType) and element.name in _NATIVE_FLOATS:
        return np.dtype(_NATIVE_FLOATS[element.name])
    if isinstance(element, FloatType) and element.name in SMALL_FLOATS:
        import ml_dtypes

        small: DType = np.dtype(getattr(ml_dtypes, SMALL_FLOATS[element.name]))
        return small
    if isinstance(element, ComplexType) and element.element in (F32, F64):
        return np.dtype(np.complex64 if element.element is F32 else np.complex128)
    raise CannotRunError(f"cannot be run: there is no arithmetic for the type '{element}'")


@cache
def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or "float" in dtype.name


def is_nameless_form(saved: DType, dtype: DType) -> bool:
    """Whether `saved` is how a `.npy` file holds `dtype`, a float that numpy has no name for."""
    return dtype.name in SMALL_FLOATS.values() and saved == np.dtype(f"V{dtype.itemsize}")


def holds(type_: IntegralType, number: int) -> bool:
    """Whether `number` is a value of `type_`, read as signed or as unsigned."""
    return -(1 << type_.width >> 1) <= number < 1 << type_.width


def wrap(numbers: Any, type_: IntegralType) -> Array:
    """Integers of any dtype or size, reduced to the width of `type_` and held as it is."""
    dtype, width = dtype_of(type_), type_.width
    data = np.asarray(numbers, object if isinstance(numbers, int) else None)
    if data.dtype == dtype and width in _WHOLE_WIDTHS:
        return data
    if dtype.kind == "O" or data.dtype.kind == "O":
        half = 0 if type_.signedness == "u" or width == 1 else 1 << width >> 1
        exact = (data.astype(object) + half) % (1 << width) - half
        return np.asarray(exact, object).astype(dtype)
    if width == 1:
        return np.asarray(data & 1, bool)
    spare = 8 * dtype.itemsize - width
    return np.asarray(data.astype(dtype) << spare >> spare) if spare else data.astype(dtype)


def signed(data: Array, type_: IntegralType) -> Array:
    """The elements read as two's complement, so that `true` is -1."""
    if type_.width == 1:
        return np.asarray(-data.astype(np.int8))
    return wrap(data, IntegerType(type_.width)) if type_.signedness == "u" else data


def as_indices(data: Array) -> Array:
    """As `arith.index_cast` gives them, to which `true` is -1."""
    return np.asarray(-data.astype(np.int64) if data.dtype == bool else wrap(data, INDEX))


def unsigned(data: Array, type_: IntegralType) -> Array:
    dtype = _integer_dtype(type_.width, True)
    if dtype.kind == "O":
        return np.asarray(data % (1 << type_.width), object)
    bits = data.view(dtype)
    return bits if type_.width == 8 * dtype.itemsize else np.asarray(bits & type_.unsigned(-1))


def widen(data: Array) -> Array:
    """Floats in a type that numpy computes with quickly. No value changes."""
    return data.astype(np.float32) if data.dtype.itemsize < 4 else data


def round_to(numbers: Any, dtype: DType) -> Array:
    """Floats or integers rounded once to the float `dtype`, ties to even."""
    data = np.asarray(numbers)
    if data.dtype == dtype:
        return data
    if data.dtype.kind == "O" or (data.dtype.kind in "iu" and dtype.itemsize < 4):
        data = _sticky_float(data, exact=dtype.itemsize < 8)
    if dtype.itemsize >= 4:
        return data.astype(dtype)
    single = _round_to_odd(data) if data.dtype.itemsize > 4 else widen(data)
    if dtype.name == SMALL_FLOATS["f8E8M0FNU"]:  # Versions of ml_dtypes disagree on ties.
        fraction, exponent = np.frexp(single)
        nearest = np.ldexp(np.where(np.abs(fraction) < 0.75, 0.5, 1) * np.sign(single), exponent)
        single = np.where(np.isfinite(single), nearest, single).astype(np.float32)
    return single.astype(dtype)


def _round_to_odd(data: Array) -> Array:
    """To f32, with the last bit set if inexact, so that a second rounding does no harm."""
    nearest = data.astype(np.float32)
    bits = nearest.view(np.uint32) - (np.abs(nearest) > np.abs(data))
    is_inexact = (nearest != data) & ~np.isnan(data)
    return np.asarray(bits | is_inexact, np.uint32).view(np.float32)


def _sticky_float(integers: Array, exact: bool) -> Array:
    """To f64. With `exact`, bits that do not fit are kept as one, for a later rounding."""
    if integers.dtype.kind != "O" and not (np.abs(integers.astype(float)) >= 2.0**53).any():
        return integers.astype(float)

    def convert(number: int) -> float:
        size = abs(number)
        if exact and (spare := size.bit_length() - 53) > 0:
            size = (size >> spare | bool(size % (1 << spare))) << spare
        magnitude = float(size) if size < 2**1024 - 2**970 else np.inf
        return -magnitude if number < 0 else magnitude

    return np.asarray(np.frompyfunc(convert, 1, 1)(integers.astype(object)), float)


def strided(array: Array, shape: Sequence[int], strides: Sequence[int]) -> Array:
    """`as_strided`, which by itself cannot describe the small float types."""
    if array.itemsize > 2:
        return as_strided(array, shape, strides)
    return as_strided(array.view(f"u{array.itemsize}"), shape, strides).view(array.dtype)


def to_bits(data: Array, element: Type) -> Array:
    """The bit pattern of each element, as an unsigned integer."""
    if isinstance(element, IntegralType):
        return unsigned(data, element)
    return data.view(f"u{data.dtype.itemsize}")


def from_bits(bits: Array, element: Type) -> Array:
    if isinstance(element, IntegralType):
        return wrap(bits, element)
    dtype = dtype_of(element)
    return bits.astype(f"u{dtype.itemsize}", copy=False).view(dtype)


def precisely(function: Callable[..., Any], *operands: Array) -> Array:
    """A float function worked out in a wider type, and so nearly always correctly rounded.

    numpy's own single-precision routines differ in the last bit between processors and layouts.
    """
    dtype = operands[0].dtype
    wider = np.longdouble if dtype.itemsize == 8 else np.float64
    return round_to(function(*(operand.astype(wider) for operand in operands)), dtype)
