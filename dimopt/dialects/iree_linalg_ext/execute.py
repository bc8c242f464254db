"""What the iree_linalg_ext ops compute."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext import execute_indexed, execute_ordered
from dimopt.dialects.iree_linalg_ext.attention import AttentionLikeOp, IndexOp
from dimopt.dialects.iree_linalg_ext.execute_attention import attend
from dimopt.dialects.iree_linalg_ext.execute_im2col import im2col
from dimopt.dialects.iree_linalg_ext.im2col import Im2colOp
from dimopt.dialects.iree_linalg_ext.indexed import GatherOp, ScatterOp
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp, TopkOp
from dimopt.dialects.linalg.execute import loop_counter
from dimopt.ir import EXECUTE

EXECUTE.model(AttentionLikeOp)(attend)
EXECUTE.model(IndexOp)(loop_counter)
EXECUTE.model(GatherOp)(execute_indexed.gather)
EXECUTE.model(ScatterOp)(execute_indexed.scatter)
EXECUTE.model(ScanOp)(execute_ordered.scan)
EXECUTE.model(SortOp)(execute_ordered.sort)
EXECUTE.model(ArgCompareOp)(execute_ordered.arg_compare)
EXECUTE.model(TopkOp)(execute_ordered.topk)
EXECUTE.model(Im2colOp)(im2col)
