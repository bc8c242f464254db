"""Listeners that look inside a run: at chosen values, and for the first NaN or infinity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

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
            if isinstance(contents := frame[value], Tensor | Buffer):
                self._record(op, value, contents.read())


class NonFiniteTrap(Listener):
    """Stops at the first op that gives a NaN, or that makes an infinity out of finite numbers.

    An infinite constant or input is no fault, since masks and maxima start from one. The body of a
    loop nest is judged only by what the nest gives, since a `select` in it may drop a NaN.
    """

    def __init__(self) -> None:
        self._infinities_given = 0
        """How many times an op has been given an infinity, or has been an infinite constant."""
        self._given_before: dict[Operation, int] = {}

    def before_op(self, op: Operation, frame: Frame) -> None:
        self._given_before[op] = self._infinities_given
        used = {value for inner in op.walk() for value in inner.operands}
        if not _is_in_loop_nest(frame):
            self._note_infinities(frame.values.get(value) for value in used)

    def after_op(self, op: Operation, frame: Frame) -> None:
        outputs = frame.all(outputs_of(op))
        if not (op.operands or op.regions):
            self._note_infinities(outputs)
        elif not _is_in_loop_nest(frame):
            for contents in outputs:
                self._require(np.isnan, contents, "a NaN")
                if self._given_before[op] == self._infinities_given:
                    self._require(np.isinf, contents, "an infinity")

    def _note_infinities(self, values: Iterable[Any]) -> None:
        self._infinities_given += any(_where(np.isinf, each).any() for each in values)

    def _require(self, is_bad: np.ufunc, contents: Any, what: str) -> None:
        wrong = _where(is_bad, contents)
        if not wrong.any():
            return
        if not wrong.shape:
            raise Trap(f"gives {what}")
        first = [int(at) for at in np.unravel_index(wrong.argmax(), wrong.shape)]
        count = f"{np.count_nonzero(wrong)} of {wrong.size} elements"
        raise Trap(f"gives {what} in {count}, the first at {first}")


def _where(test: np.ufunc, contents: Any) -> Array:
    """The defined floats that pass the test."""
    if isinstance(contents, Buffer) and not contents.allocation.is_freed:
        contents = contents.peek()
    if isinstance(contents, Tensor) and (is_float(contents.dtype) or contents.dtype.kind == "c"):
        return np.asarray(test(contents.data) & ~contents.mask)
    return np.zeros((), bool)
