"""The numeric properties of an op, given its flags and what its body does."""

from __future__ import annotations

from typing import Any

import numpy as np

from dimopt.interp import Array, Tensor
from dimopt.interp.dtypes import DType, is_float
from dimopt.ir import FloatType, IteratorType, LoopLike, Numerics, Operation
from dimopt.ir.structure import structure_of

_PASSED_OUTWARD = Numerics.NO_NAN | Numerics.NO_INFINITY


def numerics_of(op: Operation) -> Numerics:
    numerics = op.numerics
    if "fastmath" in op.attributes:
        numerics = numerics.under(getattr(op, "fastmath", ()))
    if (
        isinstance(op, LoopLike)
        and op.is_parallel
        and any(isinstance(t, FloatType) for t in op.result_types)
    ):
        return numerics | Numerics.ANY_ORDER  # It reduces.
    structure = structure_of(op)
    body = structure.body() if structure else None
    if structure is None or body is None:
        return numerics
    inside = Numerics.NONE
    for inner in body.ops:
        for each in inner.walk():
            inside |= numerics_of(each)
    if not op.regions:  # A listener cannot know the ops of a named op's body in advance.
        numerics |= inside & Numerics.ROUNDS
    if any(loop is not IteratorType.PARALLEL for loop in structure.loops):
        # The interpreter applies the combiner of a reduction at once, and does not report it.
        numerics |= inside & _PASSED_OUTWARD
        if inside & Numerics.ROUNDS:
            numerics |= Numerics.ANY_ORDER
        if inside & (Numerics.ZEROS_TIE | Numerics.ANY_ZERO_SIGN):
            numerics |= Numerics.ANY_ZERO_SIGN
    return numerics


def holds_floats(contents: object) -> bool:
    dtype = getattr(contents, "dtype", None)
    return dtype is not None and (is_float(dtype) or dtype.kind == "c")


def float_limits(dtype: DType) -> Any:
    """`np.finfo`, also for the small types that numpy does not know."""
    if dtype.kind in "fc" and dtype.itemsize > 1:
        return np.finfo(dtype)
    import ml_dtypes

    return ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]


def in_f64(array: Array) -> Array:
    """A broadcast array stays one, so that it takes no more memory than its elements."""
    dtype = np.complex128 if array.dtype.kind == "c" else np.float64
    if array.dtype == dtype or not array.size or all(array.strides):
        return array.astype(dtype, copy=False)
    core = array[tuple(slice(None if stride else 1) for stride in array.strides)]
    return np.broadcast_to(core.astype(dtype), array.shape)


def with_data(tensor: Tensor, data: Array) -> Tensor:
    return Tensor(data, tensor.undefined)
