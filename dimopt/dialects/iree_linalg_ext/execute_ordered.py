"""Scans, sorts and searches along one axis. Each moves that axis to the front."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from dimopt.dialects.arith.execute_integers import integral
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp, TopkOp
from dimopt.dialects.linalg.execute import deliver
from dimopt.interp import Array, Buffer, Frame, Tensor
from dimopt.interp.bodies import combiner_of
from dimopt.interp.dtypes import wrap
from dimopt.interp.lanes import map_block
from dimopt.interp.nest import CHUNK
from dimopt.interp.shapes import require_same_shape, require_same_size
from dimopt.interp.tensors import choose, either, join
from dimopt.ir import Block, Value


def _moved(value: Tensor, source: int, destination: int) -> Tensor:
    return value.rearranged(lambda array: np.moveaxis(array, source, destination))


def _require_reduced(frame: Frame, whole: Value, axis: int, reduced: Value) -> None:
    for kept in range(len(frame[reduced].shape)):
        require_same_size(frame, whole, kept + (kept >= axis), reduced, kept)


def _running_totals(frame: Frame, block: Block, terms: Tensor) -> Tensor:
    combiner = combiner_of(block.arguments[0], block.terminator.operands[0])
    is_simple = combiner and combiner.term is block.arguments[1] and len(block.ops) == 2
    if combiner and is_simple and frame.machine.vectorize and not combiner.model.is_associative:
        assert combiner.model.ufunc
        undefined = None if terms.undefined is None else np.logical_or.accumulate(terms.mask)
        return Tensor(combiner.model.ufunc.accumulate(terms.data), undefined)
    totals, count = Buffer.holding(terms, frame.budget), terms.shape[0]
    if is_simple and frame.machine.vectorize:  # Each pass doubles the terms that a total covers.
        shifts = (1 << power for power in range((count - 1).bit_length()))
        pairs = ((slice(-shift), slice(shift, None)) for shift in shifts)
    else:
        pairs = ((slice(at - 1, at), slice(at, at + 1)) for at in range(1, count))
    for earlier, later in pairs:
        sides = [totals.read((earlier,)), totals.read((later,))]
        totals.write((later,), map_block(frame, block, sides))
    return totals.peek()


def scan(op: ScanOp, frame: Frame) -> list[Tensor]:
    require_same_shape(frame, op.input, op.output)
    _require_reduced(frame, op.input, op.dimension, op.accumulator)
    terms, last = _moved(frame.tensor(op.input), op.dimension, 0), frame.tensor(op.accumulator)
    if terms.data.size:
        if not op.inclusive:
            terms = join([last.read((None,)), terms.read((slice(-1),))], np.concatenate)
        terms = _running_totals(frame, op.region.entry, terms)
        last = terms.read((-1,)) if terms.shape[0] > 1 else last
    return deliver(op, frame, [_moved(terms, 0, op.dimension), last])


def _sorting_network(count: int) -> Iterator[tuple[Array, Array]]:
    """The stages of a bitonic sort: pairs of positions, of which the first is to be the lesser."""
    positions = np.arange(count)
    for level in range(1, (count - 1).bit_length() + 1):
        for flip in ((1 << level) - 1, *(1 << bit for bit in reversed(range(level - 1)))):
            partners = positions ^ flip
            is_first = (positions < partners) & (partners < count)
            yield positions[is_first], partners[is_first]


def sort(op: SortOp, frame: Frame) -> list[Tensor]:
    """Stable, whether the region says `<` or `<=`. A row with an undefined key is undefined."""
    for other in op.operands[1:]:
        require_same_shape(frame, op.operands[0], other)
    columns = [_moved(frame.tensor(each), op.dimension, 0) for each in op.unsorted]
    shape = columns[0].shape
    order = frame.budget.allocate(shape, np.dtype(np.intp))
    order[...] = np.arange(shape[0]).reshape(shape[0], *[1] * (len(shape) - 1))

    def picked(positions: Array) -> list[Tensor]:
        return [each.rearranged(lambda a: np.take_along_axis(a, positions, 0)) for each in columns]

    def in_order(firsts: Sequence[Tensor], seconds: Sequence[Tensor]) -> Tensor:
        pairs = [value for pair in zip(firsts, seconds, strict=True) for value in pair]
        return map_block(frame, op.region.entry, pairs)

    spoiled = None
    for low, high in _sorting_network(shape[0]):
        a, b = order[low], order[high]
        left, right = picked(a), picked(b)
        forward, backward = in_order(left, right), in_order(right, left)
        swaps = np.where(forward.data == backward.data, a > b, backward.data)
        order[low], order[high] = np.where(swaps, b, a), np.where(swaps, a, b)
        if forward.undefined is not None:
            spoiled = either([spoiled, np.asarray(forward.mask.any(axis=0))])
    results = [Tensor(each.data, either([each.undefined, spoiled])) for each in picked(order)]
    return deliver(op, frame, [_moved(each, 0, op.dimension) for each in results])


def _swaps(
    frame: Frame, block: Block, new: Sequence[Tensor], old: Sequence[Tensor]
) -> list[Tensor]:
    """For two (value, index) pairs: whether the values change places, and whether the indices do.

    Where neither value is the better, the values stay and the lower index moves up.
    """
    forward, backward = (map_block(frame, block, [a[0], b[0]]) for a, b in ((new, old), (old, new)))
    is_earlier = Tensor(new[1].data < old[1].data, either([new[1].undefined, old[1].undefined]))
    is_tied = Tensor(~(forward.data | backward.data), forward.undefined)
    return [forward, choose(is_tied, is_earlier, forward)]


def topk(op: TopkOp, frame: Frame) -> list[Tensor]:
    """Each element passes down the ranks, and changes places with any that it beats.

    The elements follow one another a rank apart, so one step serves all the ranks at once.
    """
    require_same_shape(frame, *op.outs)
    for axis in set(range(op.values.type.rank)) - {op.dimension}:
        require_same_size(frame, op.values, axis, op.output_values, axis)
    values = _moved(frame.tensor(op.values), op.dimension, 0)
    if op.indices:
        require_same_shape(frame, op.values, op.indices)
        indices = _moved(frame.tensor(op.indices), op.dimension, 0)
    else:
        positions = np.indices(values.shape, sparse=True)[0]
        indices = Tensor(wrap(positions, integral(op.output_indices))).broadcast(values.shape)
    # Reversed, the elements that face consecutive ranks are consecutive too.
    passing = [
        Buffer.holding(each.read((np.s_[::-1],)), frame.budget) for each in (values, indices)
    ]
    ranked = [
        Buffer.holding(_moved(frame.tensor(o), op.dimension, 0), frame.budget) for o in op.outs
    ]
    count, ranks = values.shape[0], ranked[0].shape[0]
    for shift in range(count - 1, -ranks, -1) if ranked[0].data.size else ():
        first, end = max(-shift, 0), min(count - shift, ranks)
        here, there = (slice(first, end),), (slice(first + shift, end + shift),)
        old, new = [each.read(here) for each in ranked], [each.read(there) for each in passing]
        swaps = _swaps(frame, op.region.entry, new, old)
        for held, rest, a, b, wins in zip(ranked, passing, new, old, swaps, strict=True):
            held.write(here, choose(wins, a, b))
            rest.write(there, choose(wins, b, a))
    return deliver(op, frame, [_moved(each.peek(), 0, op.dimension) for each in ranked])


def _best_positions(frame: Frame, block: Block, values: Tensor, best: Tensor) -> Tensor:
    """Where the last element that beats the best before it lies, or -1.

    A window of elements is tried against the present best at once, until none of it wins.
    """
    count = values.shape[0]
    found, spoiled = np.full(best.shape, -1), None
    width = (
        min(max(CHUNK // 4 // max(prod(best.shape), 1), 1), 1024) if frame.machine.vectorize else 1
    )
    for start in range(0, count, width):
        window = values.read((slice(start, start + width),))
        positions = (start + np.arange(window.shape[0])).reshape(-1, *[1] * len(best.shape))
        while (is_ahead := positions > found).any():
            verdicts = map_block(frame, block, [window, best])
            if verdicts.undefined is not None:
                spoiled = either([spoiled, np.asarray((verdicts.mask & is_ahead).any(axis=0))])
            wins = verdicts.data & is_ahead
            if not wins.any():
                break
            has_won, first = Tensor(wins.any(axis=0)), np.asarray(wins.argmax(axis=0))
            best = choose(has_won, _taken(window, first), best)
            found = np.where(has_won.data, start + first, found)
    return Tensor(found, spoiled)


def _taken(values: Tensor, positions: Array) -> Tensor:
    return values.rearranged(lambda array: np.take_along_axis(array, positions[None], 0)[0, ...])


def arg_compare(op: ArgCompareOp, frame: Frame) -> list[Tensor]:
    for output in op.outs:
        _require_reduced(frame, op.input_value, op.dimension, output)
    values = _moved(frame.tensor(op.input_value), op.dimension, 0)
    best, best_index = map(frame.tensor, op.outs)
    if not values.data.size:
        return deliver(op, frame, [best, best_index])
    found = _best_positions(frame, op.region.entry, values, best)
    positions = np.asarray(np.maximum(found.data, 0))
    if op.input_index:
        require_same_shape(frame, op.input_value, op.input_index)
        indices = _taken(_moved(frame.tensor(op.input_index), op.dimension, 0), positions)
    else:
        base = frame.integer(op.index_base or 0)
        indices = Tensor(wrap(positions + base, integral(op.output_index)))
    has_won = Tensor(found.data >= 0, found.undefined)
    results = [
        choose(has_won, _taken(values, positions), best),
        choose(has_won, indices, best_index),
    ]
    return deliver(op, frame, results)
