"""The sizes of dispatch tensors, and of the slices that are read from and written to them."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts import Known
from dimopt.dialects.iree_tensor_ext import ops
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.tensor.facts import fills_slice
from dimopt.ir import FACTS, Value, join_mixed


def binding_has_sizes(known: Known, binding: Value, dims: Sequence[Value]) -> None:
    """`dims` has a value for each `?` of a dispatch tensor."""
    if isinstance(binding.type, DispatchTensorType):
        tensor = binding.type.tensor
        if len(dims) == len(tensor.dynamic_axes):
            for axis, size in enumerate(join_mixed(tensor.shape, dims)):
                known.equal((binding, axis), size)


@FACTS.model(ops.DispatchTensorLoadOp, ops.DispatchTensorStoreOp)
def transfer(op: ops.DispatchTensorLoadOp | ops.DispatchTensorStoreOp, known: Known) -> None:
    binding_has_sizes(known, op.binding, op.binding_dims)
    fills_slice(known, op, op.result if isinstance(op, ops.DispatchTensorLoadOp) else op.value)


@FACTS.model(ops.DispatchWorkloadOrdinalOp)
def ordinal(op: ops.DispatchWorkloadOrdinalOp, known: Known) -> None:
    known.equal(op.result, op.operand)
