"""A workload ordinal is its operand."""

from dimopt.dialects.iree_tensor_ext.ops import DispatchWorkloadOrdinalOp
from dimopt.dialects.util.bounds import same_as_operand
from dimopt.ir.interfaces import BOUNDS

BOUNDS.model(DispatchWorkloadOrdinalOp)(same_as_operand)
