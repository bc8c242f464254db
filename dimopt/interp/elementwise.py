"""Models of ops that compute each element from the matching elements of their operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from dimopt.interp.dtypes import Array
from dimopt.interp.frame import Frame
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import require_same_shape
from dimopt.interp.tensors import Tensor, either
from dimopt.ir import ContainerType, Operation

Kernel = Callable[..., Any]
"""`(op, frame, *arrays)`, giving an array, a `Tensor` if it makes poison, or a list of those."""


class Elementwise:
    """Checks shapes and passes on undefinedness around a kernel.

    The rest tells a loop nest how it may reduce with the op. `ufunc` is the numpy function that
    it is, and `is_associative` whether any order of reduction gives the same bits. Neither holds
    of an op for which `flags` gives something, such as `nsw` or a rounding mode.
    """

    def __init__(
        self,
        kernel: Kernel,
        *,
        ufunc: np.ufunc | None = None,
        is_associative: bool = False,
        flags: Callable[[Any], object] = lambda op: None,
    ) -> None:
        self.kernel = kernel
        self.ufunc = ufunc
        self.is_associative = is_associative
        self.flags = flags
        lanewise(self)

    def __call__(self, op: Operation, frame: Frame) -> Any:
        operands = [frame.values[operand] for operand in op.operands]
        if not isinstance(op.results[0].type, ContainerType):
            return self.apply(op, frame, operands)
        for other in op.operands[1:]:
            require_same_shape(frame, op.operands[0], other)
        frame.budget.admit(operands[0].shape, operands[0].dtype)
        outcome = self.apply(op, frame, operands)
        for result in _listed(outcome):
            frame.budget.track(result.data)
        return outcome

    def apply(self, op: Operation, frame: Frame, operands: list[Tensor]) -> Any:
        arrays, undefined = [], None
        for operand in operands:
            arrays.append(operand.data)
            if operand.undefined is not None:
                undefined = either([undefined, operand.undefined])
        if arrays[0].dtype.hasobject and not any(array.ndim for array in arrays):
            # numpy would turn each intermediate result into a bare Python integer.
            outcome = self.apply(op, frame, [operand.reshape([1]) for operand in operands])
            parts = [each.read((0,)) for each in _listed(outcome)]
            return parts if isinstance(outcome, list) else parts[0]
        outcome = self.kernel(op, frame, *arrays)
        if type(outcome) is list:
            return [_tainted(each, undefined) for each in outcome]
        return _tainted(outcome, undefined)


def _listed(outcome: Tensor | list[Tensor]) -> list[Tensor]:
    return outcome if isinstance(outcome, list) else [outcome]


def _tainted(result: Array | Tensor, undefined: Array | None) -> Tensor:
    if isinstance(result, Tensor):
        return Tensor(result.data, either([result.undefined, undefined]))
    return Tensor(result, undefined)
