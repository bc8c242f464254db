"""Where a file says how large the grid of a dispatch is.

IREE's code generator first hints at the counts inside the function. It then moves them to a region
that takes the workload: that of an `iree_codegen.dispatch_config`, and in the end the export's.
"""

from __future__ import annotations

from dimopt.dialects.hal.executables import ExecutableExportOp, ExecutableVariantOp
from dimopt.dialects.hal.interface import InterfaceWorkgroupCountOp, InterfaceWorkgroupIDOp
from dimopt.dialects.iree_codegen.grids import DispatchConfigOp, WorkgroupCountHintOp
from dimopt.dialects.iree_tensor_ext.ops import DispatchWorkloadOrdinalOp, WorkgroupCountOp
from dimopt.ir import INDEX, FunctionLike, Region, Value
from dimopt.ir.slices import backward_slice
from dimopt.rewrite import Builder


def export_of(function: FunctionLike) -> ExecutableExportOp | None:
    """The export that makes a function an entry point."""
    variant = function.enclosing(ExecutableVariantOp)
    exports = variant.find(ExecutableExportOp) if variant else ()
    return next((each for each in exports if each.sym_name == function.symbol), None)


def count_region(function: FunctionLike) -> Region | None:
    """The region that counts its workgroups, unless that is still a stand-in."""
    configs = (op for op in function.block.ops if isinstance(op, DispatchConfigOp))
    holder = next((op for op in configs if op.function_ref == function.symbol), export_of(function))
    if holder is None or not holder.workgroup_count.blocks or holder.find(WorkgroupCountOp):
        return None
    return holder.workgroup_count


def _marked_workload(function: FunctionLike) -> dict[int, Value]:
    return {op.ordinal: op.result for op in function.find(DispatchWorkloadOrdinalOp)}


def workload_for(region: Region, function: FunctionLike) -> dict[Value, Value] | None:
    """For each workload argument that the region uses, the function's value for it.

    None if the function has lost its mark on one of them, so that only the host knows it.
    """
    marked = _marked_workload(function)
    arguments = [argument for argument in region.entry.arguments if argument.type is INDEX]
    used = {ordinal: each for ordinal, each in enumerate(arguments) if each.users}
    if not used.keys() <= marked.keys():
        return None
    return {argument: marked[ordinal] for ordinal, argument in used.items()}


def takes_grid_from_outside(function: FunctionLike) -> bool:
    """Whether it reads its place in a grid whose size it does not hint at itself."""
    readers = InterfaceWorkgroupIDOp | InterfaceWorkgroupCountOp
    reads_grid = any(isinstance(op, readers) for op in function.walk())
    return reads_grid and not function.find(WorkgroupCountHintOp)


def restore_workload(source: FunctionLike, lowered: FunctionLike) -> None:
    """Marks the workload in `lowered` as `source`, an earlier form of the function, does.

    The code generator drops the marks once it has filled in the region that needs them.
    """
    region = count_region(lowered)
    if region is None or workload_for(region, lowered) is not None:
        return
    entry, copies = lowered.code.entry, dict[Value, Value]()
    builder = Builder(entry, entry.first, lowered.location)
    for op in backward_slice(_marked_workload(source).values()) or ():
        builder.insert(op.clone(copies))
