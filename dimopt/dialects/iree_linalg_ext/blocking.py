"""Scan, sort and arg_compare are blocked along all axes but the one that they work along."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp
from dimopt.dialects.iree_linalg_ext.ordered_structure import Ordered, OrderedStructure
from dimopt.interfaces.blocking_defaults import LoopNestBlocking
from dimopt.ir import BLOCKING


@BLOCKING.model(ScanOp, SortOp, ArgCompareOp)
def along_other_axes(op: Ordered) -> LoopNestBlocking:
    return LoopNestBlocking(op, OrderedStructure(op))
