"""The grid of a dispatch at run time, and a workgroup's place in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from dimopt.dialects.hal import interface
from dimopt.dialects.hal.grids import count_region, export_of, workload_for
from dimopt.dialects.iree_codegen.grids import WorkgroupCountHintOp
from dimopt.interp import CannotRunError, Frame, Tensor, Trap
from dimopt.interp.grids import ONE_WORKGROUP, GridModel, count_workgroups
from dimopt.interp.machine import HANDLE
from dimopt.interp.plans import lanewise, step_of
from dimopt.interp.tensors import index_scalar
from dimopt.ir import EXECUTE, FunctionLike, IntegerAttr, Operation, OpFoldResult, Value
from dimopt.ir.slices import backward_slice


def _compute_ahead(entries: Iterable[OpFoldResult], frame: Frame) -> None:
    """Runs just the ops that compute some values, as IREE does on the host."""
    ops = backward_slice(entry for entry in entries if isinstance(entry, Value))
    if ops is None:
        raise CannotRunError("cannot be run: its grid depends on more than its push constants")
    frame.run_steps([step_of(op) for op in ops])


def _hinted(hint: WorkgroupCountHintOp, frame: Frame) -> list[int]:
    if len(hint.counts) > len(ONE_WORKGROUP):
        raise CannotRunError("cannot be run: it hints at a grid of more than three axes")
    _compute_ahead(hint.counts, frame)
    return [*frame.integers(hint.counts), *ONE_WORKGROUP[len(hint.counts) :]]


def _grid(function: FunctionLike, caller: Frame) -> Sequence[int]:
    frame = Frame(caller.machine, caller)
    if hints := [_hinted(hint, frame) for hint in function.find(WorkgroupCountHintOp)]:
        return [max(counts) for counts in zip(*hints, strict=True)]
    region = count_region(function)
    if region is None or (workload := workload_for(region, function)) is None:
        return ONE_WORKGROUP
    _compute_ahead(workload.values(), frame)
    given = [
        frame[workload[each]] if each in workload else HANDLE for each in region.entry.arguments
    ]
    return count_workgroups(region, given, frame)


def _workgroup_size(op: Operation) -> list[int]:
    """As the export gives it or, earlier in IREE's pipeline, the function's translation info."""
    function = op.enclosing(FunctionLike)
    export = export_of(function) if function else None
    if export and export.workgroup_size:
        items = export.workgroup_size.items
        sizes = [item.value for item in items if isinstance(item, IntegerAttr)]
    else:
        info = " ".join(str(each.attributes.get("translation_info")) for each in op.ancestors())
        listed = re.search(r"\bworkgroup_size *= *\[([0-9, ]*)\]", info)
        sizes = [*map(int, re.findall(r"[0-9]+", listed[1]))] if listed else []
    return [*sizes, 1, 1, 1][:3]


def workgroup_coordinate(op: interface.WorkgroupOp, frame: Frame) -> Tensor:
    if "workgroup_id" not in frame.machine.ids:
        raise CannotRunError("cannot be run outside a dispatch")
    if not 0 <= op.dimension < 3:
        raise Trap(f"asks for axis {op.dimension} of a grid that has 3")
    is_size = isinstance(op, interface.InterfaceWorkgroupSizeOp)
    number = (_workgroup_size(op) if is_size else frame.machine.ids[op.quantity])[op.dimension]
    is_id = isinstance(op, interface.InterfaceWorkgroupIDOp)
    if op.upper_bound is not None and number + is_id > op.upper_bound:
        raise Trap(f"is {number}, which breaks its upper bound of {op.upper_bound}")
    return index_scalar(number)


EXECUTE.model(interface.InterfaceWorkgroupSizeOp)(lanewise(workgroup_coordinate))
EXECUTE.model(interface.InterfaceWorkgroupIDOp, interface.InterfaceWorkgroupCountOp)(
    lanewise(GridModel(workgroup_coordinate, _grid))
)
