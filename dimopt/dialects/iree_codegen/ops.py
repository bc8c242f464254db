"""The ops of `iree_codegen`."""

from __future__ import annotations

from dimopt.dialects.tensor.sized import Axis, SizedResults
from dimopt.ir import (
    BLOCKING,
    EXECUTE,
    FACTS,
    SINCE_MLIR22,
    Effect,
    MemRefType,
    Operand,
    Operation,
    Result,
    TensorType,
    Value,
    shapes_compatible,
)


def _verify_alike(op: Operation, buffer: MemRefType, tensor: TensorType) -> None:
    if buffer.element is not tensor.element or not shapes_compatible(buffer.shape, tensor.shape):
        raise op.error("buffer and tensor shapes must be compatible and element types must match")


class LoadFromBufferOp(SizedResults, name="iree_codegen.load_from_buffer"):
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
