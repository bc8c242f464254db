"""Replaces an op by loops that run it a tile at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.ir import Operation, Value
from dimopt.ir.affine import Const
from dimopt.rewrite import Builder
from dimopt.transforms.tiling.loops import LoopKind, Steps
from dimopt.transforms.tiling.nest import Nest


class Tiled(NamedTuple):
    op: Operation
    loops: Sequence[Operation]
    """Outermost first."""


def reason_against_tiling(nest: Nest, steps: Steps, kind: LoopKind) -> str | None:
    if reason := nest.reason_against(steps):
        return reason
    for step in steps.values():
        if isinstance(step, Const) and step.value < 0:
            return f"a tile size must not be negative, but one is {step}"
    uneven = [loop for loop, step in steps.items() if not kind.is_even(nest, loop, step)]
    return kind.reason_against(nest, steps) or nest.reason_against(steps, uneven)


def tile(nest: Nest, steps: Steps, kind: LoopKind, inits: Sequence[Value] | None = None) -> Tiled:
    """Tiles each loop of `steps`, in their order. The last tile of a loop may be short.

    The tiles are inserted into `inits`, which by default are the op's own outputs.
    """
    if not steps:
        return Tiled(nest.op, ())
    builder = Builder.before(nest.op)
    loops = kind.build(nest, builder, steps, inits or nest.destinations(builder))
    nest.replace(loops.results)
    (op,) = nest.tiles
    return Tiled(op, loops.ops)
