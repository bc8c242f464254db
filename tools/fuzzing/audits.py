"""Checks that are stricter than the product's own: on every input, and of the value bounds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from random import Random

import numpy as np

from dimopt.analysis.bounds import ValueBounds
from dimopt.check import Call
from dimopt.check.program import Program
from dimopt.interp import Tensor
from dimopt.interp.dtypes import dtype_of
from dimopt.ir import IntegerType, IntegralType, TensorType, Value

ENTRY = "main"
_MOST_BITS = 6
_PAIRS = 24

Slot = tuple[int, int | None]
"""A result that is an integer, or an axis of one."""


Runs = Mapping[Call, Sequence[Tensor]]
"""Calls of the entry, each with its outputs."""


def every_input(program: Program) -> list[Call]:
    """All the calls of the entry if it takes only a few bits, and else none."""
    if ENTRY not in program.entries or program.has_state:
        return []
    types = program.entries[ENTRY].function_type.inputs
    narrow = [type_ for type_ in types if isinstance(type_, IntegerType)]
    if not narrow or len(narrow) < len(types) or sum(each.width for each in narrow) > _MOST_BITS:
        return []
    columns = [
        [np.array(each.signed(bits)).astype(dtype_of(each)) for bits in range(1 << each.width)]
        for each in narrow
    ]
    return [Call(ENTRY, inputs) for inputs in product(*columns)]


def _slots(results: Sequence[Value]) -> Iterator[Slot]:
    for position, value in enumerate(results):
        if isinstance(value.type, TensorType):
            yield from ((position, axis) for axis in value.type.dynamic_axes)
        elif isinstance(value.type, IntegralType) and value.type.width > 1:
            yield position, None


def _observed(outputs: Sequence[Tensor], slot: Slot) -> int | None:
    output, axis = outputs[slot[0]], slot[1]
    if axis is not None:
        return output.shape[axis]
    return None if output.mask else int(output.data)


def wrong_bound(program: Program, runs: Runs, random: Random) -> str:
    """Says which difference between two results is outside its value bounds, if one is."""
    function = program.entries.get(ENTRY)
    if function is None or len(ends := function.returns()) != 1:
        return ""
    results, known = ends[0].operands, ValueBounds(program.module).at(ends[0])
    pairs = [*combinations(_slots(results), 2)]
    for pair in random.sample(pairs, min(len(pairs), _PAIRS)):
        first, second = (
            known[results[at]] if axis is None else known.axis(results[at], axis)
            for at, axis in pair
        )
        low, high = known.interval(first - second)
        for call, outputs in runs.items():
            a, b = (_observed(outputs, slot) for slot in pair)
            if a is None or b is None:
                continue
            if (low is not None and a - b < low) or (high is not None and a - b > high):
                return (
                    f"(result, axis) {pair} differ by {a - b}, not {low}..{high}, on {call.inputs}"
                )
    return ""
