"""A padded tensor needs no tie, as its sizes are computed from the dims."""

from dimopt.dialects.flow.ops import TensorTieShapeOp
from dimopt.interfaces.padding import pass_through
from dimopt.ir import PADDING

PADDING.model(TensorTieShapeOp)(pass_through)
