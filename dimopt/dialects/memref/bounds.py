"""The sizes of memrefs follow the same rules as those of tensors."""

from dimopt.dialects.memref.ops import RankOp
from dimopt.dialects.tensor.bounds import rank_read
from dimopt.ir.interfaces import BOUNDS

BOUNDS.model(RankOp)(rank_read)
