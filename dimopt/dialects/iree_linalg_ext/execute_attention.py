"""Attention, a few rows of scores at a time."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np

from dimopt.dialects.iree_linalg_ext.attention import AttentionLikeOp, IndexOp, OnlineAttentionOp
from dimopt.dialects.linalg.execute import deliver
from dimopt.interp import Array, Buffer, CannotRunError, Frame, Tensor, dtype_of
from dimopt.interp.contraction import contract, contract_in_order, fold_in_order
from dimopt.interp.dtypes import DType, is_float, precisely, round_to
from dimopt.interp.lanes import map_block
from dimopt.interp.limits import ELEMENTS_PER_STEP, PRODUCTS_PER_STEP
from dimopt.interp.nest import Access, Box, Counters, box_sizes, boxes, loop_extents, loops_of
from dimopt.interp.tensors import either
from dimopt.ir import INDEX

_SCORES_AT_ONCE = 1 << 20


def attend(op: AttentionLikeOp, frame: Frame) -> list[Tensor]:
    if flaw := op.flaw:
        raise CannotRunError(f"cannot be run: {flaw}")
    return deliver(op, frame, _Attention(op, frame).outputs())


class _Attention:
    """Every array here has an axis for each loop, of size 1 where it does not depend on it."""

    def __init__(self, op: AttentionLikeOp, frame: Frame) -> None:
        self.op = op
        self.frame = frame
        self.extents = loop_extents(frame, op.operands, op.indexing_maps)
        self.operands = [frame.tensor(operand) for operand in op.operands]
        self.head, self.sequence = tuple(op.head_loops), tuple(op.sequence_loops)
        self.is_online = isinstance(op, OnlineAttentionOp)
        widest = max(each.dtype.itemsize for each in self.operands if is_float(each.dtype))
        self.dtype: DType = np.dtype(np.float64 if widest == 8 else np.float32)
        self.power = np.exp2 if op.uses_exp2 else np.exp
        self.unit = self.dtype.type(math.log2(math.e) if self.power is np.exp2 else 1)
        """What turns a natural exponent into one for `power`."""

    def outputs(self) -> list[Tensor]:
        op, frame, extents = self.op, self.frame, self.extents
        maps = op.indexing_maps
        olds = self.operands[op.input_count :]
        results = [Buffer.zeros(old.shape, old.dtype, frame.budget) for old in olds]
        if self.is_online:
            results = [Buffer.holding(old, frame.budget) for old in olds]
        reads = [Access(frame, *pair, extents) for pair in zip(self.operands, maps, strict=True)]
        writes = [
            Access(frame, *pair, extents)
            for pair in zip(results, maps[op.input_count :], strict=True)
        ]
        if any(access.view is None for access in writes):
            raise CannotRunError("cannot be run: an output's map is not linear")
        scored = loops_of(maps[0]) | loops_of(maps[1]) | {*self.sequence}
        whole = {*self.head, *self.sequence} | ({*range(len(extents))} - scored)
        spans = [max(extent, 1) if at in whole else extent for at, extent in enumerate(extents)]
        sizes = box_sizes(spans, [scored - {*self.head}], _SCORES_AT_ONCE, whole)
        self._charge(math.prod(extents[loop] for loop in scored - {*self.head}), whole)
        for box in boxes(spans, sizes):
            box = tuple(
                slice(0, extents[at]) if at in whole else part for at, part in enumerate(box)
            )
            for access, old, new in zip(writes, olds, self._rows(box, reads), strict=True):
                access.write(box, Tensor(round_to(new.data, old.dtype), new.undefined))
        return [result.peek() for result in results]

    def _charge(self, score_count: int, whole: Collection[int]) -> None:
        depth = math.prod(self.extents[loop] for loop in whole if loop in self.head)
        rate = ELEMENTS_PER_STEP if self.frame.machine.ordered else PRODUCTS_PER_STEP
        self.frame.budget.spend(score_count // ELEMENTS_PER_STEP + 2 * score_count * depth // rate)

    def _spanning(self, value: Tensor, loops: Collection[int]) -> Tensor:
        """In the working type, and with the whole extent of each of `loops`."""
        value = Tensor(round_to(value.data, self.dtype), value.undefined)
        shape = [extent if at in loops else 1 for at, extent in enumerate(self.extents)]
        return value.broadcast(np.broadcast_shapes(value.shape, shape))

    def _products(self, start: Array, x: Tensor, y: Tensor, loops: tuple[int, ...]) -> Tensor:
        x, y = self._spanning(x, loops), self._spanning(y, loops)
        if self.frame.machine.ordered and x.data.size and y.data.size:
            data = contract_in_order(start, x.data, y.data, loops)
        else:
            data = contract(x.data, y.data, loops)
            data = data + start if start.shape else data
        return Tensor(data, either(each.spoiled_along(loops) for each in (x, y)))

    def _scores(self, box: Box, query: Tensor, key: Tensor, scale: Tensor) -> Tensor:
        if not self.op.scales_after_region:
            query = self._scaled(query, scale)
        scores = self._products(np.zeros((), self.dtype), query, key, self.head)
        block = self.op.region.entry
        if block.terminator.operands[0] is not block.arguments[0]:
            read = {op.dim for op in block.owner.find(IndexOp)}
            unread = self.frame.machine.zero(INDEX)
            counters = [each if at in read else unread for at, each in enumerate(Counters(box))]
            seen = round_to(scores.data, dtype_of(block.arguments[0].type))
            scores = map_block(self.frame, block, [Tensor(seen, scores.undefined)], counters)
        if self.op.scales_after_region:
            scores = self._scaled(scores, scale)
            scores = Tensor(scores.data + self.dtype.type(self.op.score_offset), scores.undefined)
        return self._spanning(scores, self.sequence)

    def _scaled(self, value: Tensor, scale: Tensor) -> Tensor:
        factor = round_to(scale.data, self.dtype) * self.unit
        scaled = round_to(value.data, self.dtype) * factor
        return Tensor(scaled, either([value.undefined, scale.undefined]))

    def _masked(self, scores: Tensor, mask: Tensor) -> Tensor:
        if is_float(mask.dtype):
            bias = round_to(mask.data, self.dtype) * self.unit
        else:
            is_seen = mask.data if mask.dtype == bool else mask.data & 1
            bias = np.where(is_seen, self.dtype.type(0), self.dtype.type(-np.inf))
        return Tensor(scores.data + bias, either([scores.undefined, mask.undefined]))

    def _raised(self, exponents: Array) -> Array:
        """`exponents` is a temporary, which may be overwritten."""
        if self.frame.machine.ordered:
            return precisely(self.power, exponents)
        return self.power(exponents, out=exponents)

    def _rows(self, box: Box, reads: list[Access]) -> list[Tensor]:
        query, key, value, scale, *rest = (access.read(box) for access in reads)
        scores = self._scores(box, query, key, scale)
        if self.op.mask:
            scores = self._masked(scores, rest.pop(0))
        if self.is_online:
            old, old_max, old_sum = (self._spanning(each, ()) for each in rest)
        else:
            # A finite start makes a fully masked row 0 / 0, as it is in IREE.
            old = old_sum = Tensor(np.zeros((), self.dtype))
            old_max = Tensor(np.finfo(self.dtype).min)
        data, along = scores.data, self.sequence
        peak = np.maximum(data.max(along, keepdims=True, initial=-np.inf), old_max.data)
        is_scratch = data.flags.writeable and data.shape == np.broadcast_shapes(
            data.shape, peak.shape
        )
        weights = self._raised(
            np.asarray(np.subtract(data, peak, out=data if is_scratch else None))
        )
        start, total = old.data, old_sum.data
        if self.is_online:
            decay = self._raised(np.asarray(old_max.data - peak))
            start, total = start * decay, total * decay
        if self.frame.machine.ordered and weights.size:
            total = fold_in_order(np.add, total, weights, along)
        else:
            total = total + weights.sum(along, keepdims=True)
        bad_rows = either([scores.spoiled_along(along), old_max.undefined])
        if narrow := self.op.weight_type:
            weights = round_to(weights, dtype_of(narrow))
        mixed = self._products(start, Tensor(weights), value, along)
        undefined = either([mixed.undefined, bad_rows, old.undefined])
        if not self.is_online:
            return [Tensor(1 / total * mixed.data, undefined)]
        return [
            Tensor(mixed.data, undefined),
            Tensor(peak, bad_rows),
            Tensor(total, either([bad_rows, old_sum.undefined])),
        ]
