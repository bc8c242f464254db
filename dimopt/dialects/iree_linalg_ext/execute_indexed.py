"""Gathers and scatters."""

from __future__ import annotations

import numpy as np

from dimopt.dialects.iree_linalg_ext.indexed import GatherOp, IndexedOp, ScatterOp
from dimopt.dialects.linalg.execute import deliver
from dimopt.interp import Array, Buffer, Frame, Tensor
from dimopt.interp.dtypes import as_indices
from dimopt.interp.lanes import map_block
from dimopt.interp.shapes import in_bounds, require_same_size
from dimopt.interp.tensors import Index


def _live_rows(op: GatherOp | ScatterOp, frame: Frame) -> Array:
    """Which rows of indices the mask leaves on."""
    for operand in filter(None, (op.indices, op.mask)):
        for axis in range(op.batch_rank):
            require_same_size(frame, op.slices, axis, operand, axis)
    if op.mask is None:
        return np.ones(frame[op.slices].shape[: op.batch_rank], bool)
    return np.asarray(frame.defined(frame.tensor(op.mask), "a mask") & 1, bool)


def _places(op: IndexedOp, frame: Frame, rows: Tensor, live: Array) -> Index:
    """For each live row and each element of its slice, the position in the table."""
    table, extents = frame[op.table].shape, frame[op.slices].shape[op.batch_rank :]
    rows = rows.reshape((*live.shape, op.index_depth)).read((live,))
    starts = as_indices(frame.defined(rows, "an index"))
    _, *within = np.ix_(*(np.arange(size) for size in (1, *extents)))
    places = [*[np.zeros((), np.int64)] * (len(table) - len(extents)), *within]
    for number, axis in enumerate(op.dimension_map):
        places[axis] = places[axis] + starts[:, number].reshape(len(starts), *[1] * len(extents))
    return tuple(
        in_bounds(frame, place, axis, size, "a slice")
        for axis, (place, size) in enumerate(zip(places, table, strict=True))
    )


def gather(op: GatherOp, frame: Frame) -> list[Tensor]:
    live, old = _live_rows(op, frame), frame.tensor(op.output)
    if not old.data.size:
        return deliver(op, frame, [old])
    found = frame.tensor(op.source).read(_places(op, frame, frame.tensor(op.indices), live))
    if live.all():
        frame.budget.track(found.data)
        return deliver(op, frame, [found.reshape(old.shape)])
    result = Buffer.holding(old, frame.budget)
    result.write((live,), found)
    return deliver(op, frame, [result.peek()])


def _rounds(targets: Array) -> list[Array]:
    """The positions in `targets`, in groups: each target's first update, its second, and so on."""
    order = np.argsort(targets, kind="stable")
    is_first = np.append(True, np.diff(targets[order]) != 0)
    counting = np.arange(len(order))
    repeats = counting - np.maximum.accumulate(np.where(is_first, counting, 0))
    by_round = order[np.argsort(repeats, kind="stable")]
    return np.split(by_round, np.cumsum(np.bincount(repeats))[:-1])


def scatter(op: ScatterOp, frame: Frame) -> list[Tensor]:
    """Updates of one element are applied in their order, whether or not uniqueness is promised."""
    live = _live_rows(op, frame)
    result = Buffer.holding(frame.tensor(op.original), frame.budget)
    updates = frame.tensor(op.updates).read((live,))
    if updates.data.size:
        places = _places(op, frame, frame.tensor(op.indices), live)
        targets = np.broadcast_to(np.ravel_multi_index(places, result.shape), updates.shape).ravel()
        flat, updates = result.rearranged(np.ravel), updates.reshape([-1])
        for chosen in _rounds(targets):
            at = (targets[chosen],)
            flat.write(
                at, map_block(frame, op.region.entry, [updates.read((chosen,)), flat.peek(at)])
            )
    return deliver(op, frame, [result.peek()])
