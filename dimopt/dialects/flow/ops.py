"""The ops of `flow`. Those on dispatch tensors are in `iree_tensor_ext`, under former names."""

from __future__ import annotations

from dimopt.dialects.flow.dispatches import (
    DispatchRegionOp,
    DispatchWorkgroupCountOp,
    DispatchWorkgroupIDOp,
    DispatchWorkgroupSizeOp,
    DispatchWorkgroupsOp,
    ReturnOp,
)
from dimopt.dialects.flow.executables import (
    DispatchOp,
    ExecutableEndOp,
    ExecutableExportOp,
    ExecutableOp,
)
from dimopt.dialects.flow.tensors import (
    TensorAllocaOp,
    TensorBarrierOp,
    TensorCloneOp,
    TensorEmptyOp,
    TensorEncodeOp,
    TensorLoadOp,
    TensorSliceOp,
    TensorSplatOp,
    TensorStoreOp,
    TensorTransferOp,
    TensorUpdateOp,
)
from dimopt.dialects.flow.variables import (
    VariableAddressOp,
    VariableLoadIndirectOp,
    VariableLoadOp,
    VariableOp,
    VariableStoreIndirectOp,
    VariableStoreOp,
)
from dimopt.dialects.iree_tensor_ext.types import DISPATCH_TENSOR
from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.constants import ValueOp
from dimopt.dialects.util.dims import ReinterpretOp, verify_dims
from dimopt.ir import (
    BLOCKING,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PADDING,
    PATTERNS,
    PURE,
    SINCE_MLIR19,
    Effect,
    Numerics,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    Result,
    ShapedResults,
    TensorType,
    Value,
)

__all__ = [
    "DispatchOp",
    "DispatchRegionOp",
    "DispatchTieShapeOp",
    "DispatchWorkgroupCountOp",
    "DispatchWorkgroupIDOp",
    "DispatchWorkgroupSizeOp",
    "DispatchWorkgroupsOp",
    "ExecutableEndOp",
    "ExecutableExportOp",
    "ExecutableOp",
    "ReturnOp",
    "TensorAllocaOp",
    "TensorBarrierOp",
    "TensorBitCastOp",
    "TensorCloneOp",
    "TensorConstantOp",
    "TensorDynamicConstantOp",
    "TensorEmptyOp",
    "TensorEncodeOp",
    "TensorLoadOp",
    "TensorReshapeOp",
    "TensorSliceOp",
    "TensorSplatOp",
    "TensorStoreOp",
    "TensorTieShapeOp",
    "TensorTransferOp",
    "TensorUpdateOp",
    "VariableAddressOp",
    "VariableLoadIndirectOp",
    "VariableLoadOp",
    "VariableOp",
    "VariableStoreIndirectOp",
    "VariableStoreOp",
]

_TIE = "$operand attr-dict `:` custom<SizedType>($operand, $dynamic_dims)"


class TensorConstantOp(ValueOp, name="flow.tensor.constant"):
    """A constant tensor, which may be a parameter that is loaded from elsewhere."""

    result = Result(TensorType)

    traits = (PURE,)
    promises = {FACTS}


class TensorDynamicConstantOp(ValueOp, name="flow.tensor.dynamic_constant"):
    """A constant tensor whose sizes are hidden from passes, for testing dynamic shapes."""

    result = Result(TensorType)

    syntax = "attr-dict $value `->` type($result)"
    may_hide_sizes = True

    def effects(self) -> Effect:
        return Effect.ALLOCATE


class TensorTieShapeOp(ShapedResults, name="flow.tensor.tie_shape"):
    """Gives back a tensor, and promises that its dynamic sizes are these values."""

    operand = Operand(TensorType)
    dynamic_dims = Operands(INDEX)
    result = Result(TensorType, like="operand")

    syntax = _TIE
    traits = (PURE,)
    promises = {FOLD, FACTS, EXECUTE, BLOCKING, PADDING}
    size_lists = {"operand": "dynamic_dims"}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        verify_dims(self, len(self.operand.type.dynamic_axes), self.dynamic_dims)

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.dynamic_dims, axis)


class DispatchTieShapeOp(Operation, name="flow.dispatch.tie_shape"):
    """Gives back a binding, and promises that its dynamic sizes are these values."""

    operand = Operand(DISPATCH_TENSOR)
    dynamic_dims = Operands(INDEX)
    result = Result(DISPATCH_TENSOR, like="operand")

    syntax = _TIE
    traits = (PURE,)
    promises = {FOLD, FACTS, EXECUTE}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        verify_dims(self, len(self.operand.type.tensor.dynamic_axes), self.dynamic_dims)


class TensorReshapeOp(ReinterpretOp, name="flow.tensor.reshape"):
    """The same elements under another shape."""

    traits = (PURE,)
    promises = {FOLD, PATTERNS}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        if self.source.type.element is not self.result.type.element:
            raise self.error("failed to verify that all of {source, result} have same element type")
        super().verify()


class TensorBitCastOp(ReinterpretOp, name="flow.tensor.bitcast"):
    """The same bits as a tensor of another element type."""

    traits = (PURE,)
    promises = {FOLD}
    known_in = SINCE_MLIR19
    numerics = Numerics.READS_BITS
