"""The ops of `iree_codegen`."""

from __future__ import annotations

from dimopt.dialects.iree_codegen.grids import DispatchConfigOp, WorkgroupCountHintOp, YieldOp
from dimopt.dialects.memref.strided import MetadataLike
from dimopt.ir import (
    BLOCKING,
    EXECUTE,
    FACTS,
    PURE,
    SINCE_MLIR22,
    Axis,
    Effect,
    MemRefType,
    Operand,
    Operation,
    Result,
    ShapedResults,
    TensorType,
    Value,
    shapes_compatible,
)

__all__ = [
    "DispatchConfigOp",
    "ExtractStridedMetadataOp",
    "FusionBarrierOp",
    "LoadFromBufferOp",
    "StoreToBufferOp",
    "WorkgroupCountHintOp",
    "YieldOp",
]


def _verify_alike(op: Operation, buffer: MemRefType, tensor: TensorType) -> None:
    if buffer.element is not tensor.element or not shapes_compatible(buffer.shape, tensor.shape):
        raise op.error("buffer and tensor shapes must be compatible and element types must match")


class LoadFromBufferOp(ShapedResults, name="iree_codegen.load_from_buffer"):
    """What a memref holds now, as a tensor."""

    buffer = Operand(MemRefType)
    tensor = Result(TensorType)

    syntax = "$buffer attr-dict `:` type($buffer) `->` type($tensor)"
    known_in = SINCE_MLIR22
    promises = {FACTS, EXECUTE, BLOCKING}

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.buffer, axis

    def effects(self) -> Effect:
        return Effect.READ

    def verify(self) -> None:
        _verify_alike(self, self.buffer.type, self.tensor.type)


class StoreToBufferOp(Operation, name="iree_codegen.store_to_buffer"):
    """Writes a tensor over all of a memref."""

    tensor = Operand(TensorType)
    buffer = Operand(MemRefType)

    syntax = "$tensor `,` $buffer attr-dict `:` type($tensor) `into` type($buffer)"
    known_in = SINCE_MLIR22
    promises = {FACTS, EXECUTE, BLOCKING}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        _verify_alike(self, self.buffer.type, self.tensor.type)


class FusionBarrierOp(ShapedResults, name="iree_codegen.fusion_barrier"):
    """Gives back a tensor, and keeps IREE from fusing its producer with its consumers."""

    source = Operand(TensorType)
    result = Result(TensorType, like="source")

    syntax = "attr-dict $source `:` type($source)"
    traits = (PURE,)
    known_in = SINCE_MLIR22
    promises = {FACTS, EXECUTE}

    def size_of(self, result: Value, axis: int) -> Axis:
        return self.source, axis


class ExtractStridedMetadataOp(MetadataLike, name="iree_codegen.extract_strided_metadata"):
    """The same as memref's op, but upstream's patterns leave it alone."""

    known_in = SINCE_MLIR22
