"""The affine ops that read and write memrefs."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.affine.scope import is_dim
from dimopt.dialects.memref.accesses import PREFETCH_HINTS, PrefetchLike
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FOLD,
    INDEX,
    PATTERNS,
    Attr,
    Effect,
    MemRefType,
    Operand,
    Operands,
    Operation,
    Result,
    Value,
    VectorType,
    element_type,
)
from dimopt.syntax.kinds import MAP


class MemoryAccess(Operation):
    """Reads or writes the element of a memref that an affine map picks."""

    map = Attr(MAP)

    promises = {PATTERNS, CONVERT}

    def verify_subscripts(self, memref: MemRefType, indices: Sequence[Value]) -> None:
        if len(self.map.results) != memref.rank:
            raise self.error("affine map num results must equal memref rank")
        if self.map.input_count != len(indices):
            raise self.error("expects as many subscripts as affine map inputs")
        if any(is_dim(index, self.block) is False for index in indices):
            raise self.error("index must be a valid dimension or symbol identifier")


class AffineLoadOp(MemoryAccess, name="affine.load"):
    """Reads an element of a memref."""

    memref = Operand(MemRefType)
    indices = Operands(INDEX)
    result = Result(like="memref", via=element_type)

    syntax = "$memref `` custom<Subscripts>($map, $indices) attr-dict `:` type($memref)"
    promises = {FOLD, EXECUTE}

    def verify(self) -> None:
        self.verify_subscripts(self.memref.type, self.indices)

    def effects(self) -> Effect:
        return Effect.READ


class AffineStoreOp(MemoryAccess, name="affine.store"):
    """Writes an element of a memref."""

    value = Operand(like="memref", via=element_type)
    memref = Operand(MemRefType)
    indices = Operands(INDEX)

    syntax = "$value `,` $memref `` custom<Subscripts>($map, $indices) attr-dict `:` type($memref)"
    promises = {EXECUTE}

    def verify(self) -> None:
        self.verify_subscripts(self.memref.type, self.indices)

    def effects(self) -> Effect:
        return Effect.WRITE


class VectorAccess(MemoryAccess):
    promises = {EXECUTE}

    def verify_vector(self, memref: MemRefType, vector: VectorType) -> None:
        if not vector.rank:
            raise self.error("requires a vector of rank 1 or more")
        if memref.element is not vector.element:
            raise self.error("requires memref and vector types of the same elemental type")


_VECTOR_ACCESS = "$memref `` custom<Subscripts>($map, $indices) attr-dict `:` type($memref) `,`"


class AffineVectorLoadOp(VectorAccess, name="affine.vector_load"):
    """Reads a vector along the innermost axes of a memref."""

    memref = Operand(MemRefType)
    indices = Operands(INDEX)
    result = Result(VectorType)

    syntax = f"{_VECTOR_ACCESS} type($result)"

    def verify(self) -> None:
        self.verify_subscripts(self.memref.type, self.indices)
        self.verify_vector(self.memref.type, self.result.type)

    def effects(self) -> Effect:
        return Effect.READ


class AffineVectorStoreOp(VectorAccess, name="affine.vector_store"):
    """Writes a vector along the innermost axes of a memref."""

    value = Operand(VectorType)
    memref = Operand(MemRefType)
    indices = Operands(INDEX)

    syntax = f"$value `,` {_VECTOR_ACCESS} type($value)"

    def verify(self) -> None:
        self.verify_subscripts(self.memref.type, self.indices)
        self.verify_vector(self.memref.type, self.value.type)

    def effects(self) -> Effect:
        return Effect.WRITE


class AffinePrefetchOp(MemoryAccess, PrefetchLike, name="affine.prefetch"):
    """Asks for an element to be brought into the cache."""

    memref = Operand(MemRefType)
    indices = Operands(INDEX)

    syntax = f"""
        $memref `` custom<Subscripts>($map, $indices) `,` {PREFETCH_HINTS}
        attr-dict `:` type($memref)
    """

    def verify(self) -> None:
        super().verify()
        self.verify_subscripts(self.memref.type, self.indices)
