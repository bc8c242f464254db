"""What the complex ops compute."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dimopt.dialects.complex import ops
from dimopt.interp import Array, Frame, Tensor, dtype_of
from dimopt.interp.dtypes import signed
from dimopt.interp.elementwise import Elementwise, Kernel
from dimopt.interp.encoding import reinterpret
from dimopt.interp.plans import lanewise
from dimopt.ir import EXECUTE, Operation


def _from_parts(op: Operation, frame: Frame, real: Any, imaginary: Any) -> Array:
    """`real + 1j * imaginary` would turn an infinite part into a NaN."""
    result = np.empty(np.broadcast(real, imaginary).shape, dtype_of(op.results[0].type))
    result.real, result.imag = real, imaginary
    return result


def _multiply(op: Operation, frame: Frame, a: Array, b: Array) -> Array:
    """Each product is rounded. numpy's own routine fuses them on some processors."""
    real, imaginary = a.real * b.real - a.imag * b.imag, a.imag * b.real + a.real * b.imag
    return _from_parts(op, frame, real, imaginary)


def _power(op: ops.PowiOp, frame: Frame, base: Array, exponent: Array) -> Any:
    return _widened(np.power)(op, frame, base, signed(exponent, op.rhs.type))


def _atan2(y: Array, x: Array) -> Any:
    return -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y))


def _sign(z: Array) -> Array:
    return np.where(z == 0, z, z / np.abs(z))


def _log1p(z: Array) -> Any:
    """numpy takes the logarithm of 1 + z, which loses a small real part."""
    near_zero = np.log1p(z.real * (2 + z.real) + z.imag**2) / 2 + 1j * np.angle(1 + z)
    return np.where(np.abs(z) < 0.5, near_zero, np.log(1 + z))


def _direct(function: Callable[..., Any]) -> Kernel:
    return lambda op, frame, *operands: function(*operands)


def _widened(function: Callable[..., Any]) -> Kernel:
    """Works in a wider type and rounds once, as the math ops do."""

    def kernel(op: Operation, frame: Frame, *operands: Array) -> Array:
        wider = np.complex128 if operands[0].dtype == np.complex64 else np.clongdouble
        result = function(*(operand.astype(wider) for operand in operands))
        return np.asarray(result, dtype_of(op.results[0].type))

    return kernel


_KERNELS: dict[type[Operation], Kernel] = {
    ops.CreateOp: _from_parts,
    ops.ReOp: _direct(np.real),
    ops.ImOp: _direct(np.imag),
    ops.EqualOp: _direct(np.equal),
    ops.NotEqualOp: _direct(np.not_equal),
    ops.NegOp: _direct(np.negative),
    ops.ConjOp: _direct(np.conjugate),
    ops.AddOp: _direct(np.add),
    ops.SubOp: _direct(np.subtract),
    ops.MulOp: _multiply,
    ops.DivOp: _widened(np.true_divide),
    ops.PowOp: _widened(np.power),
    ops.PowiOp: _power,
    ops.Atan2Op: _widened(_atan2),
    ops.AbsOp: _widened(np.abs),
    ops.AngleOp: _widened(np.angle),
    ops.SignOp: _widened(_sign),
    ops.SqrtOp: _widened(np.sqrt),
    ops.RsqrtOp: _widened(lambda z: 1 / np.sqrt(z)),
    ops.ExpOp: _widened(np.exp),
    ops.Expm1Op: _widened(np.expm1),
    ops.LogOp: _widened(np.log),
    ops.Log1pOp: _widened(_log1p),
    ops.SinOp: _widened(np.sin),
    ops.CosOp: _widened(np.cos),
    ops.TanOp: _widened(np.tan),
    ops.TanhOp: _widened(np.tanh),
}
for _kind, _kernel in _KERNELS.items():
    EXECUTE.model(_kind)(Elementwise(_kernel))


@EXECUTE.model(ops.ConstantOp)
@lanewise
def constant(op: ops.ConstantOp, frame: Frame) -> Tensor:
    parts = [frame.machine.constant(part).data for part in op.value.items]
    return Tensor(_from_parts(op, frame, *parts))


@EXECUTE.model(ops.BitcastOp)
@lanewise
def bitcast(op: ops.BitcastOp, frame: Frame) -> Tensor:
    source = frame.tensor(op.operand)
    return reinterpret(source, op.operand.type, op.result.type).reshape(source.shape)
