"""The elements of a tensor or a buffer that one vector access touches."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from dimopt.interp.buffers import Buffer, inserted
from dimopt.interp.dtypes import Array
from dimopt.interp.errors import OutOfBounds
from dimopt.interp.frame import Frame
from dimopt.interp.limits import Budget
from dimopt.interp.tensors import Index, Tensor, choose
from dimopt.ir import VectorType


class Footprint:
    """A box of `sizes` that starts at `starts` of a base. Both have an entry for each axis.

    Lanes where `mask` is not set touch nothing, and neither do those past the end of one of the
    `clipped` axes. Any other lane outside the base is a trap.
    """

    def __init__(
        self,
        base: Tensor | Buffer,
        starts: Sequence[int],
        sizes: Sequence[int],
        mask: Array | None = None,
        clipped: Collection[int] = (),
    ) -> None:
        self.base = base
        self.sizes = tuple(sizes)
        self.mask = None if mask is None or mask.all() else mask.reshape(sizes)
        inside, lanes = [], []
        for start, size, extent in zip(starts, sizes, base.shape, strict=True):
            first = min(max(-start, 0), size)
            stop = max(min(extent - start, size), first)
            lanes.append(slice(first, stop))
            inside.append(slice(start + first, start + stop) if first < stop else slice(0, 0))
        self.in_base: Index = tuple(inside)
        self.in_box: Index = tuple(lanes)
        self.is_inside = all(part == slice(0, n) for part, n in zip(lanes, sizes, strict=True))
        if not self.is_inside:
            self._require_inside(starts, clipped)

    def _require_inside(self, starts: Sequence[int], clipped: Collection[int]) -> None:
        active = np.broadcast_to(True, self.sizes) if self.mask is None else self.mask
        ends = [part.stop if axis in clipped else None for axis, part in enumerate(self.in_box)]
        active = active[tuple(map(slice, ends))]
        for axis, part in enumerate(self.in_box):
            others = tuple(other for other in range(active.ndim) if other != axis)
            used = np.flatnonzero(active.any(others))
            for lane in map(int, (*used[:1], *used[-1:])):
                if not part.start <= lane < part.stop:
                    extent = self.base.shape[axis]
                    raise OutOfBounds("the vector", axis, starts[axis] + lane, extent)

    def read(self, padding: Tensor, budget: Budget) -> Tensor:
        """The box, with `padding`, which is broadcast to it, in the lanes that touch nothing."""
        box = self.base.read(self.in_base)
        if not self.is_inside:
            padded = Buffer.holding(padding.broadcast(self.sizes), budget)
            padded.write(self.in_box, box)
            box = padded.peek()
        return box if self.mask is None else choose(Tensor(self.mask), box, padding)

    def write(self, vector: Tensor, budget: Budget) -> Tensor | None:
        """Gives the changed tensor, or None if the base is a buffer."""
        part = vector.reshape(self.sizes).read(self.in_box)
        if self.mask is not None:
            part = choose(Tensor(self.mask[self.in_box]), part, self.base.read(self.in_base))
        return write_to(self.base, self.in_base, part, budget)


def write_to(base: Tensor | Buffer, index: Index, part: Tensor, budget: Budget) -> Tensor | None:
    if isinstance(base, Tensor):
        return inserted(base, index, part, budget)
    base.write(index, part)
    return None


def innermost_footprint(
    base: Buffer,
    starts: Sequence[int],
    shape: Sequence[int],
    mask: Array | None = None,
    *,
    may_overrun: bool = False,
) -> Footprint:
    """That of a vector of `shape` along the innermost axes. A base of lower rank gains axes."""
    starts = [*starts, *[0] * (len(base.shape) - len(starts))]  # Those of its vector elements.
    if (missing := len(shape) - len(starts)) > 0:
        base, starts = base.rearranged(lambda a: a[(None,) * missing]), [0] * missing + starts
    leading = len(starts) - len(shape)
    clipped = range(leading, len(starts)) if may_overrun else ()
    return Footprint(base, starts, [*[1] * leading, *shape], mask, clipped)


def load_vector(frame: Frame, base: Buffer, starts: Sequence[int], type_: VectorType) -> Tensor:
    """A plain load, which may run past the end of the base. Those lanes are undefined."""
    shape = frame.machine.vector_shape(type_)
    frame.budget.admit(shape, base.dtype)
    footprint = innermost_footprint(base, starts, shape, may_overrun=True)
    return footprint.read(Tensor.poison((), base.dtype), frame.budget).reshape(shape)
