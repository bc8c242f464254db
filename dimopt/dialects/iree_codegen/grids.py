"""The ops with which IREE's code generator says how large a dispatch's grid is."""

from __future__ import annotations

from dimopt.dialects.tensor.slices import verify_mixed_list
from dimopt.dialects.util.workgroups import COUNT_TYPES, verify_returns
from dimopt.ir import (
    EXECUTE,
    INDEX,
    ISOLATED,
    PURE,
    SINCE_MLIR22,
    TERMINATOR,
    Attr,
    Body,
    Effect,
    Era,
    Operands,
    Operation,
    OpFoldResult,
    OptionalAttr,
    join_mixed,
)
from dimopt.syntax.kinds import INDEX_INT, INT64, INT64_ARRAY, SYMBOL


class WorkgroupCountHintOp(Operation, name="iree_codegen.workgroup_count_hint"):
    """Says that its dispatch needs at least this many workgroups along x, y and z."""

    sizes = Operands(INDEX)
    static_sizes = Attr(INT64_ARRAY)

    syntax = "`` custom<MixedTuple>($sizes, $static_sizes) attr-dict"
    known_in = SINCE_MLIR22
    promises = {EXECUTE}

    @property
    def counts(self) -> list[OpFoldResult]:
        return join_mixed(self.static_sizes, self.sizes)

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        verify_mixed_list(self, "size", self.static_sizes, self.sizes, len(self.static_sizes))


class DispatchConfigOp(Operation, name="iree_codegen.dispatch_config"):
    """The launch settings of a function. Its region gives the grid for a workload."""

    function_ref = Attr(SYMBOL)
    workgroup_size = OptionalAttr(INT64_ARRAY)
    subgroup_size = OptionalAttr(INT64)
    workgroup_local_memory = OptionalAttr(INDEX_INT)
    workgroup_count = Body()

    syntax = (
        "$function_ref (`workgroup_size` `=` $workgroup_size^)? "
        "(`subgroup_size` `=` $subgroup_size^)? "
        "(`workgroup_local_memory` `=` $workgroup_local_memory^)? $workgroup_count attr-dict"
    )
    traits = (ISOLATED,)
    known_in = Era.MLIR24

    def verify(self) -> None:
        if self.workgroup_size is not None and not 1 <= len(self.workgroup_size) <= 3:
            raise self.error("workgroup_size must have 1 to 3 entries")

    def verify_regions(self) -> None:
        if not isinstance(self.workgroup_count.entry.last, YieldOp):
            raise self.error("expects its region to end with 'iree_codegen.yield'")
        verify_returns(self, self.workgroup_count, YieldOp, COUNT_TYPES)


class YieldOp(Operation, name="iree_codegen.yield"):
    """Ends a region of `iree_codegen`, giving its results."""

    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (PURE, TERMINATOR)
    known_in = Era.MLIR24
