"""The linalg dialect's ops. The convolutions and the lesser contractions have no name in Python."""

from dimopt.dialects.linalg.base import DestinationOp, LinalgOp
from dimopt.dialects.linalg.contractions import (
    BatchMatmulOp,
    BatchReduceMatmulOp,
    ContractionOp,
    ContractOp,
    MatmulLikeOp,
    MatmulOp,
    TransposedMatmulOp,
)
from dimopt.dialects.linalg.convolutions import ConvolutionOp, PoolingOp, SlidingOp
from dimopt.dialects.linalg.generic import GenericOp, IndexOp, YieldOp
from dimopt.dialects.linalg.named import (
    CopyOp,
    ElementwiseOp,
    FillOp,
    NamedElementwiseOp,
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
    "ConvolutionOp",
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
    "NamedElementwiseOp",
    "NamedOp",
    "PackOp",
    "PointwiseOp",
    "PoolingOp",
    "ReduceOp",
    "RelayoutOp",
    "SlidingOp",
    "SoftmaxOp",
    "TransposeOp",
    "TransposedMatmulOp",
    "UnPackOp",
    "YieldOp",
]
