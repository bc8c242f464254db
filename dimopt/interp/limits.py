"""Bounds on the memory and the time that a run may take."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from math import prod

import numpy as np

from dimopt.interp.dtypes import Array, DType
from dimopt.interp.errors import LimitError, Trap
from dimopt.interp.tensors import format_shape

DEFAULT_MAX_MEMORY = 8 << 30
DEFAULT_MAX_STEPS = 5_000_000
MAX_CALL_DEPTH = 1000
MAX_RANK = 32

# Work on whole arrays is charged so that a step stands for a few microseconds of any kind.
ELEMENTS_PER_STEP = 1 << 13
PRODUCTS_PER_STEP = 1 << 19
# What it takes to set about an op on arrays, however small those are.
STEPS_TO_MAKE_AN_ARRAY = 6
STEPS_TO_START_A_NEST = 60

_SMALLEST_TRACKED = 1 << 16


def format_bytes(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    if count >> 10 * power > 1 << 60:
        return f"over 2^{count.bit_length() - 1} bytes"
    return f"{count / 1024**power:.4g} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"


class Budget:
    """Counts the steps of one call, and the bytes of the large arrays that are alive."""

    def __init__(self, max_memory: int, max_steps: int) -> None:
        self.max_memory = max_memory
        self.max_steps = max_steps
        self.steps_left = max_steps
        self.overhead = 0
        """The steps taken to set about ops on arrays, which count only in a loop that may be
        endless. So a tiled program is not refused for having many small tiles."""
        self._bytes_held = 0

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise LimitError(
                f"takes the run past its limit of {self.max_steps} steps; "
                "if it does end, raise --max-steps"
            )

    def spend_overhead(self, since: int) -> None:
        """Charges what `overhead` has gained since it was `since`."""
        steps, self.overhead = self.overhead - since, since
        self.spend(steps)

    def foresee(self, steps: int) -> None:
        """Gives up now on a loop that is sure to take too long."""
        if steps > self.steps_left:
            self.spend(steps)

    def admit(self, shape: Sequence[int], dtype: DType) -> int:
        """The bytes of such a tensor, if there is room for it."""
        if any(size < 0 for size in shape):
            raise Trap(f"is given a negative size: {format_shape(shape)}")
        if len(shape) > MAX_RANK:
            raise LimitError(f"needs {len(shape)} axes, but a run can hold only {MAX_RANK}")
        needed = prod(shape) * dtype.itemsize
        span = prod(filter(None, shape)) * dtype.itemsize  # numpy counts this even when empty.
        if needed + self._bytes_held > self.max_memory or span >> 62:
            held = (
                f" beside the {format_bytes(self._bytes_held)} in use" if self._bytes_held else ""
            )
            raise LimitError(
                f"needs {format_bytes(span)} of memory for {format_shape(shape)} elements{held}, "
                f"but the limit is {format_bytes(self.max_memory)} (--max-memory)"
            )
        return needed

    def allocate(self, shape: Sequence[int], dtype: DType) -> Array:
        self.admit(shape, dtype)
        return self.track(np.zeros(shape, dtype))

    def track(self, array: Array) -> Array:
        """Counts a new array for as long as it, or a view of it, is alive."""
        if array.nbytes >= _SMALLEST_TRACKED and array.base is None:
            self._bytes_held += array.nbytes
            weakref.finalize(array, self._release, array.nbytes)
            self.spend(array.size // ELEMENTS_PER_STEP)
        return array

    def _release(self, count: int) -> None:
        self._bytes_held -= count
