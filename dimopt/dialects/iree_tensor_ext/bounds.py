"""A workload ordinal is its operand, and a load has the sizes that it lists."""

from dimopt.dialects.iree_tensor_ext.ops import DispatchWorkloadOrdinalOp
from dimopt.dialects.tensor.bounds import listed_size
from dimopt.dialects.util.bounds import same_as_operand
from dimopt.ir.interfaces import BOUNDS

__all__ = ["listed_size"]

BOUNDS.model(DispatchWorkloadOrdinalOp)(same_as_operand)
