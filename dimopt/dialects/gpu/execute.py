"""Launches at run time: the threads run to their end, one after another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from dimopt.dialects.gpu import ids, ops
from dimopt.dialects.gpu.attributions import HasAttributions
from dimopt.dialects.gpu.launches import Launch, LaunchFuncOp, LaunchOp
from dimopt.dialects.memref.execute import allocate
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor, Trap
from dimopt.interp.machine import HANDLE
from dimopt.interp.nest import points
from dimopt.interp.plans import lanewise
from dimopt.interp.tensors import index_scalar
from dimopt.ir import EXECUTE, MemRefType, lookup_symbol

SUBGROUP_SIZE = 32


def _grid(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each (x, y, z), with x changing fastest."""
    return (point[::-1] for point in points([*map(range, reversed(sizes))]))


def _buffers(frame: Frame, kernel: HasAttributions, space: str) -> list[Buffer]:
    types = [argument.type for argument in kernel.attributions[space]]
    if any(not isinstance(type_, MemRefType) or type_.dynamic_axes for type_ in types):
        raise CannotRunError(f"cannot be run: a {space} buffer has no static shape")
    return [allocate(frame, type_) for type_ in types if isinstance(type_, MemRefType)]


def _threads(op: Launch, frame: Frame, kernel: HasAttributions) -> Iterator[list[Buffer]]:
    """Sets the ids of each thread in turn, and gives its workgroup and private buffers."""
    grid, block = frame.integers(op.sizes("grid")), frame.integers(op.sizes("block"))
    cluster = frame.integers(op.sizes("cluster")) or [1, 1, 1]
    if min(*grid, *block) < 0 or min(cluster) < 1:
        raise Trap(f"is given the sizes {grid}, {block} and {cluster}")
    frame.budget.foresee(prod(grid) * prod(block))
    machine, outer = frame.machine, frame.machine.ids
    for block_id in _grid(grid) if prod(block) else ():
        shared = _buffers(frame, kernel, "workgroup")
        for rank, thread in enumerate(_grid(block)):
            machine.ids = outer | {
                "thread_id": thread,
                "block_id": block_id,
                "block_dim": block,
                "grid_dim": grid,
                "global_id": [b * n + t for b, n, t in zip(block_id, block, thread, strict=True)],
                "cluster_id": [b // n for b, n in zip(block_id, cluster, strict=True)],
                "cluster_block_id": [b % n for b, n in zip(block_id, cluster, strict=True)],
                "cluster_dim": [-(-g // n) for g, n in zip(grid, cluster, strict=True)],
                "cluster_dim_blocks": cluster,
                "lane_id": [rank % SUBGROUP_SIZE],
                "subgroup_id": [rank // SUBGROUP_SIZE],
                "num_subgroups": [-(-prod(block) // SUBGROUP_SIZE)],
                "subgroup_size": [SUBGROUP_SIZE],
            }
            yield shared + _buffers(frame, kernel, "private")
    machine.ids = outer


_BODY_ARGUMENTS = ("block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim")


@EXECUTE.model(LaunchOp)
def launch(op: LaunchOp, frame: Frame) -> list[object]:
    for buffers in _threads(op, frame, op):
        numbers = [number for name in _BODY_ARGUMENTS for number in frame.machine.ids[name]]
        leading = map(index_scalar, numbers[: op.leading_argument_count])
        frame.run_region(op.body, [*leading, *buffers])
    return [HANDLE] * len(op.results)


@EXECUTE.model(LaunchFuncOp)
def launch_function(op: LaunchFuncOp, frame: Frame) -> list[object]:
    kernel = lookup_symbol(op, *op.kernel.path)
    if not isinstance(kernel, ops.GPUFuncOp):
        raise CannotRunError(f"cannot be run: {op.kernel} is not a gpu.func in the file")
    for level in ("grid", "block", "cluster"):
        known, given = getattr(kernel, f"known_{level}_size"), frame.integers(op.sizes(level))
        if known and given and list(known) != given:
            raise Trap(f"gives the {level} size {given} to a kernel that needs {[*known]}")
    for buffers in _threads(op, frame, kernel):
        frame.call(kernel, [*frame.all(op.kernel_operands), *buffers])
    return [HANDLE] * len(op.results)


@EXECUTE.model(ids.IndexQuery)
@lanewise
def coordinate(op: ids.IndexQuery, frame: Frame) -> Tensor:
    name = op.name.removeprefix("gpu.")
    if name not in frame.machine.ids:
        raise CannotRunError("cannot be run outside a launch")
    number = frame.machine.ids[name][op.axis if isinstance(op, ids.AxisQuery) else 0]
    if op.upper_bound is not None and number + name.endswith("_id") > op.upper_bound:
        raise Trap(f"is {number}, which breaks its upper bound of {op.upper_bound}")
    return index_scalar(number)


@EXECUTE.model(ops.BarrierOp)
def barrier(op: ops.BarrierOp, frame: Frame) -> None:
    if prod(frame.machine.ids.get("block_dim", ())) > 1:
        raise CannotRunError("cannot be run: threads run one after another, so none can wait")
