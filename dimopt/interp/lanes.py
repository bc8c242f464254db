"""Running a block of scalars over whole arrays, at once if it allows that."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import dtype_of
from dimopt.interp.errors import Divergence
from dimopt.interp.frame import ALL_LANES, Frame
from dimopt.interp.limits import ELEMENTS_PER_STEP
from dimopt.interp.nest import CHUNK, Box, Counters, box_shape, box_sizes, boxes, points
from dimopt.interp.tensors import Tensor
from dimopt.ir import Block


def map_block(
    frame: Frame, block: Block, arguments: Sequence[Tensor], counters: Sequence[Tensor] = ()
) -> Tensor:
    """What the block yields for each element of `arguments` and `counters`, broadcast together."""
    shape = np.broadcast_shapes(*(each.shape for each in (*arguments, *counters)))
    frame.budget.spend(prod(shape) // ELEMENTS_PER_STEP)
    if frame.machine.vectorize and prod(shape):
        try:
            with frame.iterating(counters or frame.counters, ALL_LANES):
                value: Tensor = frame.run_block(block, arguments)[0]
            return value.broadcast(shape)
        except Divergence:
            pass
    frame.budget.foresee(prod(shape))
    result = Buffer.zeros(shape, dtype_of(block.terminator.operands[0].type), frame.budget)
    arguments, counters = (
        [each.broadcast(shape) for each in group] for group in (arguments, counters)
    )
    for point in points([*map(range, shape)]):
        with frame.iterating([each.read(point) for each in counters] or frame.counters, None):
            result.write(point, *frame.run_block(block, [each.read(point) for each in arguments]))
    return result.peek()


def generate(frame: Frame, block: Block, target: Buffer, part: Box) -> None:
    """Fills a part of `target` from a block that takes an element's position."""
    shape = box_shape(part)
    for piece in boxes(shape, box_sizes(shape, [range(len(shape))], CHUNK)):
        pairs = zip(part, piece, strict=True)
        box = tuple(slice(at.start + by.start, at.start + by.stop) for at, by in pairs)
        target.write(box, map_block(frame, block, list(Counters(box))))
