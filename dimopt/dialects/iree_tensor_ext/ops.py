"""The ops of `iree_tensor_ext`."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.iree_tensor_ext.types import (
    DISPATCH_TENSOR,
    WRITABLE_DISPATCH_TENSOR,
    DispatchTensorType,
)
from dimopt.dialects.tensor.slices import SliceOp, kept_axes_of
from dimopt.dialects.util.dims import ReinterpretOp, SameTensorOp, verify_dims
from dimopt.ir import (
    BLOCKING,
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    PATTERNS,
    PURE,
    SINCE_MLIR22,
    SPECULATED,
    UNTIL_MLIR19,
    Attr,
    Effect,
    Era,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    ShapedResults,
    TensorType,
    Value,
    constant_int,
    join_mixed,
)
from dimopt.syntax.kinds import INDEX_INT

_SLICE = (
    "`,` `offsets` `=` custom<MixedList>($offsets, $static_offsets) "
    "`,` `sizes` `=` custom<MixedList>($sizes, $static_sizes) "
    "`,` `strides` `=` custom<MixedList>($strides, $static_strides) attr-dict `:`"
)


class DispatchSliceOp(SliceOp):
    """A load or a store. IREE lets the slice's type be more or less static than its sizes."""

    @property
    def binding(self) -> Value[DispatchTensorType]:
        raise NotImplementedError

    @property
    def binding_dims(self) -> tuple[Value, ...]:
        raise NotImplementedError

    @property
    def binding_sizes(self) -> list[OpFoldResult]:
        return join_mixed(self.binding.type.tensor.shape, self.binding_dims)

    @property
    def is_whole(self) -> bool:
        """Whether the slice is plainly all of the binding."""
        return (
            all(constant_int(offset) == 0 for offset in self.mixed_offsets)
            and all(constant_int(stride) == 1 for stride in self.mixed_strides)
            and self.mixed_sizes == self.binding_sizes
        )

    @property
    def kept_axes(self) -> tuple[int, ...]:
        sizes, shape = self.unreduced_shape, self.slice_type.shape
        if (exact := kept_axes_of(sizes, shape)) is not None:
            return exact
        kept: list[int] = []
        for axis, size in enumerate(sizes):
            is_spare = len(sizes) - axis > len(shape) - len(kept)
            if len(kept) < len(shape) and not (is_spare and size == 1 != shape[len(kept)]):
                kept.append(axis)
        return tuple(kept)

    def verify(self) -> None:
        whole = self.binding.type.tensor
        verify_dims(self, len(whole.dynamic_axes), self.binding_dims)
        self.verify_lists(whole.rank)
        if self.slice_type.rank > whole.rank:
            raise self.error("expected rank to be smaller or equal to the other rank.")


class _Loaded(Operation):
    source = Operand(DISPATCH_TENSOR)
    source_dims = Operands(INDEX)


class DispatchTensorLoadOp(
    _Loaded, DispatchSliceOp, ShapedResults, name="iree_tensor_ext.dispatch.tensor.load"
):
    """Reads a slice of a binding."""

    result = Result(TensorType)

    syntax = f"$source {_SLICE} custom<SizedType>($source, $source_dims) `->` type($result)"
    traits = (SPECULATED,)
    former_names = {"flow.dispatch.tensor.load": UNTIL_MLIR19}
    promises = {PATTERNS, FACTS, EXECUTE, BLOCKING}

    @property
    def binding(self) -> Value[DispatchTensorType]:
        return self.source

    @property
    def binding_dims(self) -> tuple[Value, ...]:
        return self.source_dims

    @property
    def slice_type(self) -> TensorType:
        return self.result.type

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return self.slice_size(axis)

    def effects(self) -> Effect:
        return Effect.NONE if self.source.type.access == "readonly" else Effect.READ


class _Stored(Operation):
    value = Operand(TensorType)
    target = Operand(WRITABLE_DISPATCH_TENSOR)
    target_dims = Operands(INDEX)


class DispatchTensorStoreOp(_Stored, DispatchSliceOp, name="iree_tensor_ext.dispatch.tensor.store"):
    """Writes a slice of a binding."""

    syntax = (
        f"$value `,` $target {_SLICE} type($value) `->` custom<SizedType>($target, $target_dims)"
    )
    former_names = {"flow.dispatch.tensor.store": UNTIL_MLIR19}
    promises = {PATTERNS, FACTS, EXECUTE, BLOCKING}

    @property
    def binding(self) -> Value[DispatchTensorType]:
        return self.target

    @property
    def binding_dims(self) -> tuple[Value, ...]:
        return self.target_dims

    @property
    def slice_type(self) -> TensorType:
        return self.value.type

    def effects(self) -> Effect:
        return Effect.WRITE


class DispatchWorkloadOrdinalOp(Operation, name="iree_tensor_ext.dispatch.workload.ordinal"):
    """Gives back its operand, and marks it as an entry of the dispatch's workload."""

    operand = Operand(INDEX)
    ordinal = Attr(INDEX_INT)
    result = Result(INDEX)

    syntax = "attr-dict $operand `,` $ordinal `:` type($operand)"
    traits = (PURE,)
    promises = {FACTS, BOUNDS, EXECUTE}
    former_names = {"flow.dispatch.workload.ordinal": UNTIL_MLIR19}


class WorkgroupCountOp(Operation):
    """A stand-in for a count of workgroups that IREE's code generator works out later."""

    x = Result(INDEX)
    y = Result(INDEX)
    z = Result(INDEX)

    traits = (PURE,)
    promises = {EXECUTE}


class _CountOfWorkload(WorkgroupCountOp):
    workload = Operands(INDEX)

    syntax = {
        UNTIL_MLIR19: "attr-dict ($workload^)?",
        SINCE_MLIR22: "attr-dict `(` $workload `)`",
    }

    def result_names(self) -> Sequence[str]:
        return ("x", "y", "z")


class DispatchWorkgroupCountFromSliceOp(
    _CountOfWorkload, name="iree_tensor_ext.dispatch.workgroup_count_from_slice"
):
    """The count that follows from the workload."""

    former_names = {"flow.dispatch.workgroup_count_from_slice": UNTIL_MLIR19}


class DispatchWorkgroupCountFromDagRootOp(
    _CountOfWorkload, name="iree_tensor_ext.dispatch.workgroup_count_from_dag_root"
):
    """The count that follows from the loop bounds of the dispatch's root op."""

    former_names = {"flow.dispatch.workgroup_count_from_dag_root": UNTIL_MLIR19}
    known_in = Era.MLIR19 | Era.MLIR22


class DispatchWorkgroupCountSplitReductionModifierOp(
    WorkgroupCountOp, name="iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier"
):
    """A count, scaled for a reduction that is split over workgroups."""

    workgroup_x = Operand(INDEX)
    workgroup_y = Operand(INDEX)
    workgroup_z = Operand(INDEX)
    workload = Operands(INDEX)

    syntax = (
        "attr-dict `workgroups` `(` $workgroup_x `,` $workgroup_y `,` $workgroup_z `)` "
        "`workload` `(` $workload `)`"
    )
    known_in = SINCE_MLIR22

    def result_names(self) -> Sequence[str]:
        return ("result_x", "result_y", "result_z")


class BitCastOp(ReinterpretOp, name="iree_tensor_ext.bitcast"):
    """The same bits as a tensor of another element type."""

    traits = (PURE,)
    promises = {CONVERT}
    known_in = SINCE_MLIR22


class _ComputeBarrier(SameTensorOp):
    syntax = (
        "$source `:` custom<SizedType>($source, $source_dims) `->` type($result) "
        "attr-dict-with-keyword"
    )
    known_in = SINCE_MLIR22

    def verify(self) -> None:
        super().verify()
        if self.source.type is not self.result.type:
            raise self.error("value and result types must match")


class ComputeBarrierStartOp(_ComputeBarrier, name="iree_tensor_ext.compute_barrier.start"):
    """Gives back a tensor, and keeps IREE from moving reshapes up past this point."""


class ComputeBarrierEndOp(_ComputeBarrier, name="iree_tensor_ext.compute_barrier.end"):
    """Gives back a tensor, and keeps IREE from moving reshapes down past this point."""
