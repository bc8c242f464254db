"""The iree_linalg_ext dialect's ops."""

from dimopt.dialects.iree_linalg_ext.attention import (
    AttentionLikeOp,
    AttentionOp,
    IndexOp,
    OnlineAttentionOp,
)
from dimopt.dialects.iree_linalg_ext.base import ExtOp, YieldOp
from dimopt.dialects.iree_linalg_ext.im2col import Im2colOp
from dimopt.dialects.iree_linalg_ext.indexed import GatherOp, IndexedOp, ScatterOp
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp, TopkOp

__all__ = [
    "ArgCompareOp",
    "AttentionLikeOp",
    "AttentionOp",
    "ExtOp",
    "GatherOp",
    "Im2colOp",
    "IndexOp",
    "IndexedOp",
    "OnlineAttentionOp",
    "ScanOp",
    "ScatterOp",
    "SortOp",
    "TopkOp",
    "YieldOp",
]
