"""An iteration space, and operands seen as arrays with one axis for each of its loops."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import prod

import numpy as np

from dimopt.interp.affine import evaluate, linear_form
from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array, strided
from dimopt.interp.errors import CannotRunError, LimitError, OutOfBounds
from dimopt.interp.frame import ALL_LANES, Frame
from dimopt.interp.limits import MAX_RANK, STEPS_TO_START_A_NEST
from dimopt.interp.shapes import in_bounds, require_same_size
from dimopt.interp.tensors import Index, Tensor
from dimopt.ir import AffineMap, Value

Box = tuple[slice, ...]
"""A part of an iteration space: a range for each loop."""

CHUNK = 1 << 16
"""Iterations that are run at once: enough to hide the walker, few enough to stay in the cache."""


def loop_extents(frame: Frame, operands: Sequence[Value], maps: Sequence[AffineMap]) -> list[int]:
    """The trip count of each loop, on which all the axes that it indexes must agree."""
    if maps[0].dim_count > MAX_RANK:
        raise LimitError(f"has {maps[0].dim_count} loops, but a run can hold only {MAX_RANK}")
    frame.budget.overhead += STEPS_TO_START_A_NEST
    first: dict[int, tuple[Value, int]] = {}
    for operand, map_ in zip(operands, maps, strict=True):
        for axis, loop in enumerate(map_.bare_dims):
            if loop is not None:
                require_same_size(frame, *first.setdefault(loop, (operand, axis)), operand, axis)
    if len(first) != maps[0].dim_count or any(map_.symbol_count for map_ in maps):
        raise CannotRunError("cannot be run: its operands do not fix the extent of each loop")
    return [frame[operand].shape[axis] for _, (operand, axis) in sorted(first.items())]


def loops_of(map_: AffineMap) -> frozenset[int]:
    return frozenset().union(*(expr.dims for expr in map_.results))


def box_shape(box: Box) -> tuple[int, ...]:
    return tuple(part.stop - part.start for part in box)


def points(ranges: Sequence[range]) -> Iterator[tuple[int, ...]]:
    """Like `itertools.product`, which would first make a list of each range."""
    if not ranges:
        yield ()
    elif all(ranges):
        for outer in points(ranges[:-1]):
            for last in ranges[-1]:
                yield (*outer, last)


def boxes(extents: Sequence[int], sizes: Sequence[int]) -> Iterator[Box]:
    """The space cut into boxes of at most `sizes`, in the order of the loops."""
    starts = [range(0, extent, size) for extent, size in zip(extents, sizes, strict=True)]
    for corner in points(starts):
        triples = zip(corner, sizes, extents, strict=True)
        yield tuple([slice(start, min(start + size, extent)) for start, size, extent in triples])


def box_sizes(
    extents: Sequence[int],
    footprints: Sequence[Collection[int]],
    limit: int,
    whole: Collection[int] = (),
) -> list[int]:
    """Sizes for which each footprint, a set of loops, spans at most `limit` points if it can.

    Outer loops are cut first, so that the boxes of one footprint keep the order of its points.
    The loops `whole` are not cut.
    """
    sizes = list(extents)
    for footprint in footprints:
        for loop in sorted(set(footprint) - set(whole)):
            rest = prod(sizes[other] for other in footprint if other != loop)
            sizes[loop] = max(min(sizes[loop], limit // max(rest, 1)), 1)
    return sizes


class Counters(Sequence[Tensor]):
    """The value of each loop's counter over a box, made when it is asked for."""

    def __init__(self, box: Box) -> None:
        self._box = box

    def __len__(self) -> int:
        return len(self._box)

    def __getitem__(self, loop: int) -> Tensor:  # type: ignore[override]
        part, shape = self._box[loop], [1] * len(self._box)
        shape[loop] = -1
        return Tensor(np.arange(part.start, part.stop, dtype=np.int64).reshape(shape))


class Access:
    """An operand as the loops index it, in a space that is not empty."""

    def __init__(
        self, frame: Frame, source: Tensor | Buffer, map_: AffineMap, extents: Sequence[int]
    ) -> None:
        self._frame = frame
        self._source = source
        self._map = map_
        self._extents = extents
        self.view: Tensor | Buffer | None = None
        """With an axis for each loop, if strides can express the map."""
        if not map_.results or map_.is_identity:
            self.view = source
        elif map_.is_projected_permutation:
            self.view = source.rearranged(self._permuted)
        elif all(map(linear_form, map_.results)):
            self.view = source.rearranged(self._strided)

    def read(self, box: Box) -> Tensor:
        if self.view is None:
            with self._frame.iterating((), ALL_LANES):
                index = self.position([counter.data for counter in Counters(box)])
            return self._source.read(index)
        if isinstance(self.view, Buffer):
            return self.view.peek(self._within(box))
        return self.view.read(self._within(box))

    def write(self, box: Box, value: Tensor) -> None:
        assert isinstance(self.view, Buffer)
        self.view.write(self._within(box), value if self.view.shape else value.reshape(()))

    def position(self, counters: Sequence[int | Array]) -> Index:
        """Where the operand is accessed at these values of the counters."""
        frame, shape = self._frame, self._source.shape
        return tuple(
            in_bounds(
                frame, np.asarray(evaluate(frame, expr, counters, ())), axis, shape[axis], "a map"
            )
            for axis, expr in enumerate(self._map.results)
        )

    def _within(self, box: Box) -> Index:
        assert self.view is not None
        parts = zip(box, self.view.shape, strict=False)
        return tuple([part if size > 1 else slice(None) for part, size in parts])

    def _permuted(self, array: Array) -> Array:
        dims = self._map.bare_dims
        loops = range(len(self._extents))
        ordered = array.transpose([dims.index(loop) for loop in loops if loop in dims])
        return ordered[tuple(slice(None) if loop in dims else None for loop in loops)]

    def _strided(self, array: Array) -> Array:
        extents, starts, strides = self._extents, [], [0] * len(self._extents)
        for axis, expr in enumerate(self._map.results):
            factors, start = linear_form(expr) or ({}, 0)
            spans = [factor * (extents[loop] - 1) for loop, factor in factors.items()]
            for side in (min, max):
                reached = start + sum(side(span, 0) for span in spans)
                if not 0 <= reached < array.shape[axis]:
                    raise OutOfBounds(f"'{expr}'", axis, reached, array.shape[axis])
            starts.append(slice(start, None))
            for loop, factor in factors.items():
                strides[loop] += factor * array.strides[axis] if extents[loop] > 1 else 0
        used = loops_of(self._map)
        shape = [extent if loop in used else 1 for loop, extent in enumerate(extents)]
        return strided(array[tuple(starts)], shape, strides)
