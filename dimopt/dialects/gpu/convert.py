"""The operands of gpu ops that only the newest era has."""

from __future__ import annotations

from dimopt.dialects.gpu.ops import BarrierOp, LaunchOp
from dimopt.ir import CONVERT, Era


@CONVERT.model(BarrierOp)
def named_barrier(op: BarrierOp, era: Era) -> None:
    if op.named_barrier and era is not Era.MLIR24:
        raise op.error(f"cannot be written in {era.label}, which has no named barriers")


@CONVERT.model(LaunchOp)
def launch_on_stream(op: LaunchOp, era: Era) -> None:
    if op.async_object and era is not Era.MLIR24:
        raise op.error(f"cannot be written in {era.label}, where a launch takes no stream")
