"""The buffers of a dispatch: where its subspans fall, and data of the right type in each."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from math import prod
from typing import Any, NamedTuple

import numpy as np

from dimopt.check.parameters import Parameters, Recipe, filled
from dimopt.check.runner import Call, Runner
from dimopt.interp import Array, BindingTooSmall, BindingUse, RunError, dtype_of
from dimopt.interp.bindings import BindingModel
from dimopt.interp.encoding import encode, is_native, stored_width
from dimopt.interp.limits import Budget
from dimopt.interp.plans import model_of
from dimopt.ir import INDEX, Operation, Value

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


def find_layout(parameters: Parameters, call: Call, runner: Runner, budget: Budget) -> Layout:
    """Runs the dispatch on zeros until it has opened each subspan, growing buffers as it asks."""
    models = ((op, model_of(op)) for op in parameters.ops[1:])
    uses = {op: model.use(op) for op, model in models if isinstance(model, BindingModel)}
    sizes = [0] * (1 + max(use.number for use in uses.values()))
    spans: dict[Operation, Span] = {}
    numbers: dict[Value | None, Any] = {}

    def observe(value: Value, contents: Any) -> None:
        if value.type is INDEX:
            numbers[value] = contents.data
        elif (op := value.op) in uses:
            offset = numbers.get(getattr(op, "byte_offset", None), 0)
            spans[op] = Span(op, uses[op], int(offset), prod(contents.shape))
            if len(spans) == len(uses):
                raise _AllSeen

    while True:
        blank = call._replace(inputs=[*call.inputs, *(np.zeros(size, _BYTE) for size in sizes)])
        spans.clear()
        try:
            result = runner.attempt(blank, keep=False, observer=observe)
        except _AllSeen:
            break
        if isinstance(result, BindingTooSmall):
            sizes[result.position] = budget.admit([result.needed], _BYTE)
        elif isinstance(result, RunError):
            raise result
        else:
            break
    return Layout([*spans.values()], sizes)


def with_bindings(call: Call, layout: Layout, recipe: Recipe, budget: Budget) -> Call:
    rng = np.random.default_rng([recipe.seed, 1])
    buffers = []
    for number, size in enumerate(layout.sizes):
        spans = [span for span in layout.spans if span.use.number == number]
        raw = np.full(size + -size % 16 + _MARGIN, 0x3C, _BYTE)  # A small float of any type.
        for span in spans:
            element = span.use.element
            data = encode(
                filled(rng, [span.length], element, recipe, budget), element, stored_width(element)
            )
            raw[span.offset : span.offset + data.size] = data
        buffers.append(_typed(raw, spans))
    written = sum(span.length for span in layout.spans if span.use.is_writable)
    return call._replace(inputs=[*call.inputs, *buffers], written=written)


def _typed(raw: Array, spans: Sequence[Span]) -> Array:
    """As the elements that are written to it, if they are of one type. Reports then show those."""
    telling = [span for span in spans if span.use.is_writable] or spans
    types = {span.use.element for span in telling}
    if len(types) != 1 or not is_native(element := types.pop()):
        return raw
    dtype = dtype_of(element)
    return raw if any(span.offset % dtype.itemsize for span in telling) else raw.view(dtype)
