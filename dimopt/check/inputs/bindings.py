"""The buffers of a dispatch: where its subspans fall, and data of the right type in each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from dimopt.check.inputs.variables import FunctionInputs, InputSpec
from dimopt.check.options import Effort
from dimopt.check.run.calls import Call
from dimopt.check.run.runner import Runner
from dimopt.interp import Array, BindingTooSmall, BindingUse, Frame, Listener, Origin, dtype_of
from dimopt.interp.bindings import BindingModel
from dimopt.interp.encoding import encode, is_native, stored_width
from dimopt.interp.limits import Budget
from dimopt.interp.plans import model_of
from dimopt.ir import Operation

# Bytes past the last subspan, so that a store beyond it shows as a changed value.
_MARGIN = 64
_BYTE = np.dtype(np.uint8)


class Span(NamedTuple):
    op: Operation
    use: BindingUse
    offset: int
    length: int
    """In elements."""

    @property
    def end(self) -> int:
        return self.offset - (-self.length * stored_width(self.use.element) // 8)


class Layout(NamedTuple):
    spans: list[Span]
    sizes: list[int]
    """The bytes that each binding needs."""

    def overlap(self) -> tuple[Span, Span] | None:
        """Two subspans that share bytes by chance, so that one could hide the other."""
        for low, high in permutations(self.spans, 2):
            is_shared = low.use.number == high.use.number and low.offset <= high.offset < low.end
            is_alias = low.op.operands[:1] == high.op.operands[:1]
            matters = low.use.is_writable or high.use.is_writable or low.use != high.use
            if is_shared and matters and high.length and not is_alias:
                return low, high
        return None


class _AllSeen(Exception):
    pass


class _SpanRecorder(Listener):
    """Ends the run as soon as it has opened every subspan."""

    def __init__(self, uses: Mapping[Operation, BindingUse]) -> None:
        self._uses = uses
        self.spans: dict[Operation, Span] = {}

    def after_op(self, op: Operation, frame: Frame) -> None:
        if op in self._uses:
            offset = frame.integer(getattr(op, "byte_offset", None) or 0)
            self.spans[op] = Span(op, self._uses[op], offset, prod(frame[op.results[0]].shape))
            if len(self.spans) == len(self._uses):
                raise _AllSeen


def find_layout(inputs: FunctionInputs, call: Call, runner: Runner, effort: Effort) -> Layout:
    """Runs the dispatch on zeros until it has opened each subspan, growing buffers as it asks."""
    models = ((op, model_of(op)) for op in inputs.ops[1:])
    uses = {op: model.use(op) for op, model in models if isinstance(model, BindingModel)}
    sizes = [0] * (1 + max(use.number for use in uses.values()))
    budget = Budget(effort.max_memory // 4, effort.max_steps)  # Each is copied several times.
    while True:
        blank = replace(call, inputs=[*call.inputs, *(np.zeros(size, _BYTE) for size in sizes)])
        recorder, error = _SpanRecorder(uses), None
        with suppress(_AllSeen):
            error = runner.run(blank, recorder, effort=effort).error
        if isinstance(error, BindingTooSmall):
            sizes[error.position] = budget.admit([error.needed], _BYTE)
        elif error:
            raise error
        else:
            return Layout([*recorder.spans.values()], sizes)


def with_bindings(call: Call, layout: Layout, inputs: FunctionInputs, spec: InputSpec) -> Call:
    buffers = []
    for number, size in enumerate(layout.sizes):
        spans = [span for span in layout.spans if span.use.number == number]
        raw = np.full(size + -size % 16 + _MARGIN, 0x3C, _BYTE)  # A small float of any type.
        for part, span in enumerate(spans):
            element = span.use.element
            numbers = inputs.elements(spec, Origin("binding", number), [span.length], element, part)
            data = encode(numbers, element, stored_width(element))
            raw[span.offset : span.offset + data.size] = data
        buffers.append(_typed(raw, spans))
    written = sum(span.length for span in layout.spans if span.use.is_writable)
    return replace(call, inputs=[*call.inputs, *buffers], written=written)


def _typed(raw: Array, spans: Sequence[Span]) -> Array:
    """As the elements that are written to it, if they are of one type. Reports then show those."""
    telling = [span for span in spans if span.use.is_writable] or spans
    types = {span.use.element for span in telling}
    if len(types) != 1 or not is_native(element := types.pop()):
        return raw
    dtype = dtype_of(element)
    return raw if any(span.offset % dtype.itemsize for span in telling) else raw.view(dtype)
