"""These ops are structured like linalg's, and take its models."""

from dimopt.dialects.iree_linalg_ext.attention import IndexOp
from dimopt.dialects.linalg.bounds import loop_counter
from dimopt.ir.interfaces import BOUNDS

BOUNDS.model(IndexOp)(loop_counter)
