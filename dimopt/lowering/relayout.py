"""From `linalg.pack` and `linalg.unpack`, which stock MLIR cannot bufferize, to ops that it can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from dimopt.dialects.affine import build as affine
from dimopt.dialects.linalg.ops import PackOp, RelayoutOp, TransposeOp
from dimopt.dialects.tensor import build as tensor
from dimopt.ir import Operation, OpFoldResult, Value, element_type
from dimopt.ir.affine import Dim
from dimopt.rewrite import Builder, Rewriter


def decompose_relayouts(root: Operation) -> Counter[str]:
    """Rewrites those on tensors, and counts them by name."""
    hits: Counter[str] = Counter()
    for op in root.find(RelayoutOp):
        if op.results:
            b = Rewriter.before(op)
            value = _pack(b, op) if isinstance(op, PackOp) else _unpack(b, op)
            b.replace(op, [tensor.cast(b, value, op.results[0].type)])
            hits[op.name] += 1
    return hits


def _split_axes(op: RelayoutOp) -> list[list[int]]:
    """For each plain axis, the packed axes that it is split into: a count, and perhaps a tile."""
    rank, tiled = op.plain.type.rank, list(op.inner_dims_pos)
    return [
        [list(op.outer_order).index(axis), *([rank + tiled.index(axis)] if axis in tiled else [])]
        for axis in range(rank)
    ]


def _runs(groups: Sequence[Sequence[int]]) -> list[list[int]]:
    order = [axis for group in groups for axis in group]
    return [[*map(order.index, group)] for group in groups]


def _transposed(b: Builder, value: Value, permutation: Sequence[int]) -> Value:
    sizes = tensor.sizes(b, value)
    init = tensor.empty(b, [sizes[axis] for axis in permutation], element_type(value.type))
    op = TransposeOp.create(input=value, init=init, permutation=permutation, result=[init.type])
    return b.insert(op).results[0]


def _pack(b: Builder, op: PackOp) -> Value:
    """pack = transpose(expand_shape(pad(source)))"""
    groups, sizes = _split_axes(op), tensor.sizes(b, op.dest)
    order = [axis for group in groups for axis in group]
    value: Value = op.source
    if op.padding_value:
        high: list[OpFoldResult] = [
            affine.apply(b, Dim(0) * Dim(1) - Dim(2), [sizes[group[0]], sizes[group[1]], size])
            if len(group) > 1
            else 0
            for group, size in zip(groups, tensor.sizes(b, value), strict=True)
        ]
        unknown = [None] * len(high)
        value = tensor.pad(b, value, [0] * len(high), high, op.padding_value, unknown).result
    value = tensor.expand_shape(b, value, _runs(groups), [sizes[axis] for axis in order])
    return _transposed(b, value, [order.index(axis) for axis in range(len(order))])


def _unpack(b: Builder, op: RelayoutOp) -> Value:
    """unpack = extract_slice(collapse_shape(transpose(source)))"""
    groups, sizes = _split_axes(op), tensor.sizes(b, op.dest)
    value = _transposed(b, op.source, [axis for group in groups for axis in group])
    value = tensor.collapse_shape(b, value, _runs(groups))
    return tensor.extract_slice(b, value, [0] * len(sizes), sizes, [1] * len(sizes))
