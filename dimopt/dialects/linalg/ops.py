"""The linalg dialect's everyday ops. The rest are in `convolutions` and `lesser_named`."""

from dimopt.dialects.linalg.base import DestinationOp, LinalgOp
from dimopt.dialects.linalg.contractions import (
    BatchMatmulOp,
    BatchReduceMatmulOp,
    ContractionOp,
    ContractOp,
    MatmulLikeOp,
    MatmulOp,
)
from dimopt.dialects.linalg.generic import GenericOp, IndexOp, YieldOp
from dimopt.dialects.linalg.named import (
    CopyOp,
    ElementwiseOp,
    FillOp,
    NamedOp,
    PointwiseOp,
)
from dimopt.dialects.linalg.primitives import BroadcastOp, MapOp, ReduceOp, SoftmaxOp, TransposeOp
from dimopt.dialects.linalg.relayout import PackOp, RelayoutOp, UnPackOp

__all__ = [
    "BatchMatmulOp",
    "BatchReduceMatmulOp",
    "BroadcastOp",
    "ContractOp",
    "ContractionOp",
    "CopyOp",
    "DestinationOp",
    "ElementwiseOp",
    "FillOp",
    "GenericOp",
    "IndexOp",
    "LinalgOp",
    "MapOp",
    "MatmulLikeOp",
    "MatmulOp",
    "NamedOp",
    "PackOp",
    "PointwiseOp",
    "ReduceOp",
    "RelayoutOp",
    "SoftmaxOp",
    "TransposeOp",
    "UnPackOp",
    "YieldOp",
]
