"""The grids of workgroups on which a dispatch is run, when its file does not give one."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.check.program import Program
from dimopt.check.run.calls import Grid
from dimopt.dialects.hal.grids import count_region, restore_workload, workload_for
from dimopt.dialects.hal.interface import InterfaceWorkgroupCountOp, InterfaceWorkgroupIDOp
from dimopt.dialects.iree_codegen.grids import WorkgroupCountHintOp
from dimopt.interp import CannotRunError
from dimopt.ir import FunctionLike, Operation

GridReader = InterfaceWorkgroupIDOp | InterfaceWorkgroupCountOp

_SOME_COUNTS = (2, 4, 3, 1)
_LARGEST_COUNT = 256


def grid_readers(function: FunctionLike) -> list[GridReader]:
    """The ops with which a dispatch reads its grid, unless the file says what that is."""
    readers = [op for op in function.walk() if isinstance(op, GridReader)]
    if not readers or function.find(WorkgroupCountHintOp):
        return []
    region = count_region(function)
    return [] if region and workload_for(region, function) is not None else readers


def counts_for(function: FunctionLike, grid: Grid | None) -> Sequence[int] | None:
    """A dispatch stays on its grid even if a pass has removed the ops that read it."""
    if grid is None:
        return None
    states_none = not (function.find(WorkgroupCountHintOp) or count_region(function))
    return grid.counts if grid_readers(function) or (grid.is_launched_so and states_none) else None


def with_workloads(before: Program, after: Operation) -> Program:
    """`after`, in which each lowered dispatch can again count its workgroups as `before` does."""
    program = Program(after)
    common = program.entries.keys() & before.entries.keys()
    if not (lowered := [at for at in common if grid_readers(program.entries[at])]):
        return program
    copy = after.clone()
    for name, function in Program(copy).entries.items():
        if name in lowered:
            restore_workload(before.entries[name], function)
    return Program(copy)


def workgroup_counts(old: FunctionLike, new: FunctionLike) -> list[Sequence[int]]:
    """For each axis of the grid, the counts to try. There are none if neither function needs one.

    The first module shows by trapping which grids it does not take. If only the second is spread
    over workgroups, it must either stride by their count or bound their ids.
    """
    before, after = grid_readers(old), grid_readers(new)
    if not before and not after:
        return []
    axes: list[Sequence[int]] = []
    for axis in range(3):
        ops = [op for op in before or after if op.dimension == axis]
        bound = min((op.upper_bound for op in ops if op.upper_bound is not None), default=None)
        strides = any(isinstance(op, InterfaceWorkgroupCountOp) and op.is_used for op in ops)
        if not ops:
            axes.append([1])
        elif bound and bound <= _LARGEST_COUNT and not (strides or count_region(new)):
            axes.append([bound])
        elif before or strides:
            axes.append([count for count in _SOME_COUNTS if count <= (bound or count)])
        else:
            raise CannotRunError("after, it is spread over a grid of workgroups of unknown size")
    return axes
