"""Listeners that look inside a run: at chosen values, and for the first NaN or infinity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array, is_float
from dimopt.interp.errors import Trap
from dimopt.interp.frame import Frame
from dimopt.interp.listeners import Listener
from dimopt.interp.tensors import Tensor
from dimopt.ir import Effect, MemRefType, Operation, Value
from dimopt.ir.structure import structure_of


def _is_in_loop_nest(frame: Frame) -> bool:
    return frame.lanes is not None or bool(frame.counters)


def outputs_of(op: Operation) -> list[Value]:
    """Its results or, if it has none, the memrefs among its operands that it may write to."""
    if op.results or not op.effects() & Effect.WRITE:
        return [*op.results]
    structure = structure_of(op)
    operands = structure.outputs if structure else op.operands
    return [operand for operand in operands if isinstance(operand.type, MemRefType)]


def _elements(contents: object) -> Tensor | None:
    if isinstance(contents, Buffer):
        return None if contents.allocation.is_freed else contents.peek()
    return contents if isinstance(contents, Tensor) else None


class Tracer(Listener):
    """Gives `record` the contents of each of `values`, each time that its op has run."""

    def __init__(
        self,
        values: Mapping[Operation, Sequence[Value]],
        record: Callable[[Operation, Value, Tensor], None],
    ) -> None:
        self._values = values
        self._record = record

    def after_op(self, op: Operation, frame: Frame) -> None:
        for value in self._values.get(op, ()):
            if (contents := _elements(frame.values[value])) is not None:
                self._record(op, value, contents.rearranged(np.array))


class NonFiniteTrap(Listener):
    """Stops at the first op that gives a NaN, or that makes an infinity out of finite numbers.

    An infinite constant or input is no fault, since masks and maxima start from one. The body of a
    loop nest is judged only by what the nest gives, since a `select` in it may drop a NaN.
    """

    def __init__(self) -> None:
        self._infinities_given = 0
        """How often a constant, a global or a buffer that is about to be written has held one."""
        self._given_before: dict[Operation, int] = {}

    def before_op(self, op: Operation, frame: Frame) -> None:
        self._given_before[op] = self._infinities_given
        if not op.results:
            self._infinities_given += _holds_infinity(frame, _computed_by(op))

    def after_op(self, op: Operation, frame: Frame) -> None:
        if not (op.operands or op.regions):
            self._infinities_given += _holds_infinity(frame, op.results)
            return
        for value in () if _is_in_loop_nest(frame) else _computed_by(op):
            _refuse(_where(np.isnan, frame.values[value]), "a NaN")
            infinite = _where(np.isinf, frame.values[value])
            if infinite.any() and not self._was_given_infinity(op, frame):
                _refuse(infinite, "an infinity")

    def _was_given_infinity(self, op: Operation, frame: Frame) -> bool:
        used = {value for inner in op.walk() for value in inner.operands} - {*_computed_by(op)}
        read = [value for value in used if not op.contains(value.owner)]
        return self._given_before[op] != self._infinities_given or _holds_infinity(frame, read)


def _computed_by(op: Operation) -> list[Value]:
    """A view or a store computes nothing, and scanning its whole buffer would be slow."""
    if op.results:
        return [result for result in op.results if not isinstance(result.type, MemRefType)]
    return outputs_of(op) if structure_of(op) else []


def _holds_infinity(frame: Frame, values: Iterable[Value]) -> bool:
    return any(_where(np.isinf, frame.values.get(value)).any() for value in values)


def _where(test: np.ufunc, contents: object) -> Array:
    """The defined floats that pass the test."""
    tensor = _elements(contents)
    if tensor is None or not (is_float(tensor.dtype) or tensor.dtype.kind == "c"):
        return np.zeros((), bool)
    return np.asarray(test(tensor.data) & ~tensor.mask)


def _refuse(wrong: Array, what: str) -> None:
    if wrong.any():
        first = [int(at) for at in np.unravel_index(wrong.argmax(), wrong.shape)]
        count = f"{np.count_nonzero(wrong)} of {wrong.size} elements"
        raise Trap(f"gives {what} in {count}, the first at {first}" if first else f"gives {what}")
