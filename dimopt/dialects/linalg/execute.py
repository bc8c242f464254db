"""What the linalg ops compute. All that have a body run on the loop-nest engine."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dimopt.dialects.linalg.base import DestinationOp, LinalgOp
from dimopt.dialects.linalg.generic import IndexOp
from dimopt.dialects.linalg.primitives import SoftmaxOp
from dimopt.dialects.linalg.relayout import PackOp, RelayoutOp, UnPackOp
from dimopt.interp import Array, Buffer, CannotRunError, Frame, Size, SizeMismatch, Tensor, Trap
from dimopt.interp.contraction import fold_in_order
from dimopt.interp.dtypes import is_float, precisely, round_to, widen
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import require_same_shape, require_shape
from dimopt.interp.structured import run_structured
from dimopt.interp.tensors import Index, format_shape
from dimopt.ir import EXECUTE, OpFoldResult

EXECUTE.model(LinalgOp)(run_structured)


@EXECUTE.model(IndexOp)
@lanewise
def loop_counter(op: IndexOp, frame: Frame) -> Tensor:
    return frame.counters[op.dim]


def deliver(op: DestinationOp, frame: Frame, contents: Sequence[Tensor]) -> list[Tensor]:
    """The new contents of the outputs: written to those that are memrefs, and else the results."""
    results = []
    for output, value in zip(frame.all(op.outs), contents, strict=True):
        if isinstance(output, Buffer):
            output.write((), value)
        else:
            results.append(value)
    return results


@EXECUTE.model(SoftmaxOp)
def softmax(op: SoftmaxOp, frame: Frame) -> list[Tensor]:
    require_same_shape(frame, op.input, op.output)
    source, axis = frame.tensor(op.input), op.dimension
    if not is_float(source.dtype):
        raise CannotRunError("can be run only on floating-point elements")
    frame.budget.admit(source.shape, source.dtype)
    data = widen(source.data)
    shifted = data - np.fmax.reduce(data, axis, keepdims=True, initial=-np.inf)
    if frame.machine.ordered and data.size:
        powers = precisely(np.exp, round_to(shifted, source.dtype))
        total = fold_in_order(np.add, np.zeros((), source.dtype), powers, [axis])
    else:
        powers = np.exp(shifted, out=shifted)
        total = powers.sum(axis, keepdims=True)
    result = round_to(np.divide(powers, total, out=powers), frame[op.output].dtype)
    undefined = source.spoiled_along((axis,))
    return deliver(op, frame, [Tensor(frame.budget.track(result), undefined)])


class _Tiling:
    """The plain shape rounded up to whole tiles, and how its axes move to the packed side."""

    def __init__(self, op: RelayoutOp, frame: Frame) -> None:
        tiles = dict(zip(op.inner_dims_pos, frame.integers(op.tiles), strict=True))
        if min(tiles.values(), default=1) <= 0:
            raise Trap(f"needs positive tile sizes, but is given {[*tiles.values()]}")
        plain, packed = frame.shaped(op.plain).shape, frame.shaped(op.packed).shape
        places = {axis: place for place, axis in enumerate(op.outer_order)}
        counts = [-(-size // tiles.get(axis, 1)) for axis, size in enumerate(plain)]
        for axis in tiles if op.allows_spare_tiles else ():
            counts[axis] = max(counts[axis], packed[places[axis]])
        wanted: list[OpFoldResult] = [*(counts[axis] for axis in op.outer_order), *op.tiles]
        require_shape(frame, op.packed, wanted, "the packed side")
        self.inside: Index = tuple(map(slice, plain))
        self.padded = tuple(count * tiles.get(axis, 1) for axis, count in enumerate(counts))
        self.order: list[int] = []
        """The packed axes, with each tile just after its outer axis."""
        for axis in range(len(plain)):
            self.order.append(places[axis])
            if axis in tiles:
                self.order.append(len(plain) + [*tiles].index(axis))
        self._split = [packed[axis] for axis in self.order]

    def pack(self, array: Array) -> Array:
        return array.reshape(self._split).transpose(np.argsort(self.order).tolist())

    def unpack(self, array: Array) -> Array:
        return array.transpose(self.order).reshape(self.padded)[self.inside]


@EXECUTE.model(PackOp)
def pack(op: PackOp, frame: Frame) -> list[Tensor]:
    source, tiling = frame.tensor(op.source), _Tiling(op, frame)
    if source.shape != tiling.padded:
        if op.padding_value is None:
            axis = next(at for at, size in enumerate(source.shape) if size != tiling.padded[at])
            raise SizeMismatch(
                f"has no padding value, but {format_shape(source.shape)} does not fill whole "
                f"tiles, as {format_shape(tiling.padded)} would",
                frame.size(op.source, axis),
                Size(tiling.padded[axis]),
            )
        padded = Buffer.holding(frame[op.padding_value].broadcast(tiling.padded), frame.budget)
        padded.write(tiling.inside, source)
        source = padded.peek()
    return deliver(op, frame, [source.rearranged(tiling.pack)])


@EXECUTE.model(UnPackOp)
def unpack(op: UnPackOp, frame: Frame) -> list[Tensor]:
    return deliver(op, frame, [frame.tensor(op.source).rearranged(_Tiling(op, frame).unpack)])
