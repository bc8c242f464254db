"""Where in a tensor the wrong elements are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dimopt.check.verdicts import Difference

_MOST_ROWS, _MOST_COLUMNS = 48, 96
_FAINTEST = 0.3


class Cell(NamedTuple):
    """A box of elements, of which at least one is wrong."""

    row: int
    column: int
    heat: float
    """Up to 1, by the box's largest error."""
    label: str


class HeatMap(NamedTuple):
    """The last axis runs across, and all the others down, in row-major order."""

    shape: str
    wrong: int
    total: int
    rows: int
    columns: int
    largest_error: float
    cells: list[Cell]


def draw_heat_map(difference: Difference | None) -> HeatMap | None:
    """None unless it is a difference in the values of two tensors of one shape."""
    if not (difference and difference.before and difference.after) or difference.wrong is None:
        return None
    shape = difference.wrong.shape
    if not difference.wrong.any():
        return None
    wrong = difference.wrong.reshape(-1, shape[-1] if shape else 1)
    with np.errstate(all="ignore"):
        before, after = (
            each.data.astype(np.complex128) for each in (difference.before, difference.after)
        )
        errors = np.where(wrong, np.abs(after - before).reshape(wrong.shape), 0)
    errors[np.isnan(errors)] = np.inf
    scale = errors[np.isfinite(errors)].max(initial=0) or 1
    rows, columns = (
        np.arange(0, size, -(-size // most))
        for size, most in zip(wrong.shape, (_MOST_ROWS, _MOST_COLUMNS), strict=True)
    )
    counts = np.add.reduceat(np.add.reduceat(wrong, rows, 0, int), columns, 1)
    worst = np.maximum.reduceat(np.maximum.reduceat(errors, rows, 0), columns, 1)
    cells = []
    for row, column in np.argwhere(counts):
        corner = np.unravel_index(rows[row] * wrong.shape[1] + columns[column], shape)
        error = worst[row, column]
        label = f"{counts[row, column]} wrong from {[*map(int, corner)]}, by up to {error:.3g}"
        heat = _FAINTEST + (1 - _FAINTEST) * min(error / scale, 1)
        cells.append(Cell(int(row), int(column), round(float(heat), 2), label))
    name = "x".join(map(str, shape)) or "scalar"
    return HeatMap(
        name, int(counts.sum()), wrong.size, len(rows), len(columns), errors.max(), cells
    )
