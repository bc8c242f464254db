"""The promised model that lets `block-dynamic-dims` rebuild a clamp over blocked tensors."""

from dimopt.interfaces.blocking import AlignedAxes
from dimopt.ir import BLOCKING
from saturate.ops import ClampOp


@BLOCKING.model(ClampOp)
class ClampBlocking(AlignedAxes):
    computes = True
