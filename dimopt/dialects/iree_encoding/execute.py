"""Encodings at run time. A tensor holds its logical elements, whatever its encoding."""

from __future__ import annotations

from dimopt.dialects.iree_encoding.ops import SetEncodingOp, UnsetEncodingOp
from dimopt.dialects.util.execute import pass_through
from dimopt.interp import Frame, Tensor
from dimopt.interp.shapes import Window, shape_from
from dimopt.ir import EXECUTE

EXECUTE.model(SetEncodingOp)(pass_through)


@EXECUTE.model(UnsetEncodingOp)
def unset_encoding(op: UnsetEncodingOp, frame: Frame) -> Tensor:
    source, rank = frame.tensor(op.source), op.result.type.rank
    sizes = shape_from(frame, op.result.type.shape, op.result_dims)
    return Window(frame, source.shape, [0] * rank, sizes, [1] * rank, range(rank)).read(source)
