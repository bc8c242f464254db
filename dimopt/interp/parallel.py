"""Parallel loops over memrefs, run on whole arrays where that changes nothing.

A loop that is called parallel may still have a race, and the checker must see what that does. So
many iterations are run at once only on trial. If two of them touch an element of a buffer that the
loop writes, or one traps, the stores are taken back and the iterations run one by one.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from dimopt.interp.buffers import Allocation, Buffer
from dimopt.interp.dtypes import Array
from dimopt.interp.errors import Divergence, Trap
from dimopt.interp.frame import ALL_LANES, Frame
from dimopt.interp.layouts import layout_of
from dimopt.interp.limits import ELEMENTS_PER_STEP, MAX_RANK
from dimopt.interp.nest import CHUNK, box_sizes, boxes, points
from dimopt.interp.plans import Model, ModelT, lanewise, model_of
from dimopt.interp.tensors import Index, Tensor, index_scalar
from dimopt.ir import Effect, MemRefType, Operation, Value

_FEWEST_LANES = 8
_ELEMENT_ACCESSES: set[Model] = set()


def element_access(model: ModelT) -> ModelT:
    """Marks a model that touches memory only through `load_element` and `store_element`."""
    _ELEMENT_ACCESSES.add(model)
    return lanewise(model)


def load_element(frame: Frame, buffer: Buffer, index: Index) -> Tensor:
    if (trial := frame.machine.trial) and buffer.allocation in trial.shadows:
        trial.claim(frame, buffer, index)
    return buffer.read(index)


def store_element(frame: Frame, buffer: Buffer, index: Index, value: Tensor) -> None:
    if frame.lanes is None:
        buffer.write(index, value)
    elif frame.machine.trial:
        frame.machine.trial.store(frame, buffer, index, value)
    else:
        raise Divergence


class _Shadow:
    """What a trial knows of each element of some memory that it may write."""

    def __init__(self, memory: Buffer) -> None:
        self.memory = memory
        self.owners = np.zeros(memory.shape, np.int32)  # The lane that touched it, from 1.
        self.is_saved = np.zeros(memory.shape, bool)
        self.saved: list[tuple[Array, Tensor]] = []


class Trial:
    """The accesses of the iterations that are running at once."""

    def __init__(self, shape: Sequence[int], written: Sequence[Buffer]) -> None:
        self._lanes = np.arange(1, prod(shape) + 1, dtype=np.int32).reshape(shape)
        self.shadows: dict[Allocation, _Shadow] = {
            buffer.allocation: _Shadow(layout_of(buffer).memory) for buffer in written
        }

    def _of_active_lanes(self, frame: Frame, array: Array) -> Array:
        spread = np.broadcast_to(array, self._lanes.shape)
        if frame.lanes is ALL_LANES or frame.lanes is None:
            return spread.reshape(-1)
        active: Array = spread[np.broadcast_to(frame.lanes, spread.shape)]
        return active

    def claim(self, frame: Frame, buffer: Buffer, index: Index) -> Array:
        """The place in memory that each active lane touches, which no other lane may touch."""
        shadow, (memory, offset, strides) = self.shadows[buffer.allocation], layout_of(buffer)
        if memory is not shadow.memory or len(index) != len(strides):
            raise Divergence  # It is seen as two types, or its elements are vectors.
        terms = (at * stride for at, stride in zip(index, strides, strict=True))
        places = self._of_active_lanes(frame, np.asarray(sum(terms, offset)))
        lanes, owners = self._of_active_lanes(frame, self._lanes), shadow.owners[places]
        frame.budget.spend(places.size // ELEMENTS_PER_STEP)
        if not np.array_equal(owners, lanes):
            shadow.owners[places] = lanes
            if (owners[owners != lanes]).any() or (shadow.owners[places] != lanes).any():
                raise Divergence
        return places

    def store(self, frame: Frame, buffer: Buffer, index: Index, value: Tensor) -> None:
        shadow, places = self.shadows[buffer.allocation], self.claim(frame, buffer, index)
        fresh = places[~shadow.is_saved[places]]
        old = shadow.memory.read((fresh,))
        stored = value.rearranged(lambda array: self._of_active_lanes(frame, array))
        shadow.memory.write((places,), stored)
        if fresh.size:
            shadow.saved.append((fresh, old))
            shadow.is_saved[fresh] = True

    def roll_back(self) -> None:
        for shadow in self.shadows.values():
            for places, old in shadow.saved:
                shadow.memory.write((places,), old)


def _written_memrefs(loop: Operation) -> list[Value] | None:
    """None if the body has other effects than on single elements of buffers from outside it."""
    ops = loop.walk()[1:]
    effectful = [op for op in ops if op.effects()]
    if any(model_of(op) not in _ELEMENT_ACCESSES for op in effectful):
        return None
    operands = (value for op in effectful if op.effects() & Effect.WRITE for value in op.operands)
    memrefs = [value for value in operands if isinstance(value.type, MemRefType)]
    is_local = any(loop.contains(value.owner) for value in memrefs)
    return None if is_local else memrefs


def _ran_at_once(frame: Frame, loop: Operation, ranges: Sequence[range]) -> bool:
    machine, shape = frame.machine, [*map(len, ranges)]
    if loop not in machine.prepared:
        machine.prepared[loop] = _written_memrefs(loop)
    memrefs = machine.prepared[loop]
    written = frame.all(memrefs or ())
    if memrefs is None or not all(isinstance(each, Buffer) for each in written):
        return False
    counters = np.ix_(*(np.array(values, np.int64) for values in ranges))
    machine.trial = trial = Trial(shape, written)
    try:
        with frame.iterating(frame.counters, ALL_LANES):
            frame.run_region(loop.regions[0], [*map(Tensor, counters)])
    except (Divergence, Trap):
        trial.roll_back()
        return False
    finally:
        machine.trial = None
    return True


def run_parallel(frame: Frame, loop: Operation, ranges: Sequence[range]) -> None:
    """Runs a loop that has no results, whose body takes a counter for each range."""
    ranges, extents = frame.in_any_order(ranges), [*map(len, ranges)]
    if not all(extents):
        return
    frame.budget.foresee(prod(extents) // ELEMENTS_PER_STEP)
    is_wide = frame.machine.vectorize and prod(extents) >= _FEWEST_LANES and len(ranges) <= MAX_RANK
    for box in boxes(extents, box_sizes(extents, [range(len(extents))], CHUNK)):
        part = [values[at] for values, at in zip(ranges, box, strict=True)]
        is_wide = is_wide and _ran_at_once(frame, loop, part)
        for point in () if is_wide else points(part):
            frame.run_region(loop.regions[0], [*map(index_scalar, point)])
