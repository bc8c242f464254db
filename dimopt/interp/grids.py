"""The grid of a dispatch. Its workgroups run to their end, one after another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any

from dimopt.interp.errors import Trap
from dimopt.interp.frame import Frame
from dimopt.interp.machine import Machine
from dimopt.interp.nest import points
from dimopt.interp.plans import model_of
from dimopt.ir import FunctionLike, Operation, Region

ONE_WORKGROUP = (1, 1, 1)


class GridModel:
    """The model of an op that reads the grid of workgroups, which can say how large that is."""

    def __init__(
        self, run: Callable[..., Any], grid: Callable[[FunctionLike, Frame], Sequence[int]]
    ) -> None:
        self.run = run
        self.grid = grid

    def __call__(self, op: Operation, frame: object) -> Any:
        return self.run(op, frame)


def stated_grid(function: FunctionLike, frame: Frame) -> Sequence[int]:
    """The grid that the file gives a function. One that never asks where it is runs once."""
    for model in map(model_of, function.walk()[1:]):
        if isinstance(model, GridModel):
            return model.grid(function, frame)
    return ONE_WORKGROUP


def each_workgroup(machine: Machine, counts: Sequence[int]) -> Iterator[None]:
    """Sets the ids of each workgroup in turn, with x changing fastest."""
    if min(counts) < 0:
        raise Trap(f"has a grid of {[*counts]} workgroups")
    machine.budget.foresee(prod(counts))
    outer = machine.ids
    try:
        for point in points([*map(range, reversed(counts))]):
            machine.ids = {"workgroup_id": point[::-1], "workgroup_count": counts}
            yield
    finally:
        machine.ids = outer


def count_workgroups(region: Region, arguments: Sequence[Any], frame: Frame) -> list[int]:
    """Runs a region that gives the grid for a workload."""
    counts = Frame(frame.machine, frame).run_region(region, arguments)
    return [frame.number(count, "a count of workgroups") for count in counts]
