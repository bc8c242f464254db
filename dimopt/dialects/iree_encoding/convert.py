"""What only some eras of `iree_encoding` can say."""

from __future__ import annotations

from dimopt.dialects.iree_encoding.ops import SetEncodingOp, UnsetEncodingOp
from dimopt.ir import CONVERT, UNTIL_MLIR19, Era


@CONVERT.model(SetEncodingOp, UnsetEncodingOp)
def refuse_encoding_dims(op: SetEncodingOp | UnsetEncodingOp, era: Era) -> None:
    if op.encoding_dims and era & UNTIL_MLIR19:
        raise op.error(f"cannot be written in {era.label}, which has no 'encoding_dims'")
