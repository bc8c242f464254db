"""A workgroup's id is below their count. Tensors have the sizes that their ops list."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.hal.interface import InterfaceWorkgroupCountOp, InterfaceWorkgroupIDOp
from dimopt.ir.interfaces import BOUNDS


@BOUNDS.model(InterfaceWorkgroupIDOp, InterfaceWorkgroupCountOp)
def workgroup(
    op: InterfaceWorkgroupIDOp | InterfaceWorkgroupCountOp, it: Quantity, known: Constraints
) -> None:
    position = known.bounds.ambient(InterfaceWorkgroupIDOp, op.dimension)
    count = known.bounds.ambient(InterfaceWorkgroupCountOp, op.dimension)
    known.add(position >= 0, position < count)
    known.define(position if isinstance(op, InterfaceWorkgroupIDOp) else count)
