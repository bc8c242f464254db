"""The ops of `memref`. Those on a whole buffer are here, and the rest in a file for each kind."""

from __future__ import annotations

from dimopt.dialects.memref.accesses import LoadOp, PrefetchOp, StoreOp
from dimopt.dialects.memref.allocations import (
    AllocaOp,
    AllocaScopeOp,
    AllocaScopeReturnOp,
    AllocLike,
    AllocOp,
    DeallocOp,
    ReallocOp,
)
from dimopt.dialects.memref.atomics import AtomicRMWOp, AtomicYieldOp, GenericAtomicRMWOp
from dimopt.dialects.memref.globals import GetGlobalOp, GlobalOp
from dimopt.dialects.memref.strided import (
    ExtractAlignedPointerAsIndexOp,
    ExtractStridedMetadataOp,
    MemorySpaceCastOp,
    OfAnyMemRef,
    ReinterpretCastOp,
    ReshapeOp,
    TransposeOp,
    ViewOp,
)
from dimopt.dialects.memref.views import (
    AssumeAlignmentOp,
    CastOp,
    CollapseShapeOp,
    ExpandShapeOp,
    SubViewOp,
)
from dimopt.dialects.tensor.sized import (
    DimLike,
    may_have_same_shape,
)
from dimopt.ir import (
    ANY_MEMREF,
    BOUNDS,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PATTERNS,
    PURE,
    Effect,
    Operand,
    Operation,
    Result,
)

__all__ = [
    "AllocLike",
    "AllocOp",
    "AllocaOp",
    "AllocaScopeOp",
    "AllocaScopeReturnOp",
    "AssumeAlignmentOp",
    "AtomicRMWOp",
    "AtomicYieldOp",
    "CastOp",
    "CollapseShapeOp",
    "CopyOp",
    "DeallocOp",
    "DimOp",
    "ExpandShapeOp",
    "ExtractAlignedPointerAsIndexOp",
    "ExtractStridedMetadataOp",
    "GenericAtomicRMWOp",
    "GetGlobalOp",
    "GlobalOp",
    "LoadOp",
    "MemorySpaceCastOp",
    "PrefetchOp",
    "RankOp",
    "ReallocOp",
    "ReinterpretCastOp",
    "ReshapeOp",
    "StoreOp",
    "SubViewOp",
    "TransposeOp",
    "ViewOp",
]


class DimOp(OfAnyMemRef, DimLike, name="memref.dim"):
    """The size of an axis."""

    promises = {FOLD, PATTERNS, FACTS, EXECUTE}


class RankOp(Operation, name="memref.rank"):
    """The number of axes."""

    memref = Operand(ANY_MEMREF)
    result = Result(INDEX)

    syntax = "$memref attr-dict `:` type($memref)"
    traits = (PURE,)
    promises = {FOLD, PATTERNS, FACTS, BOUNDS, EXECUTE}


class CopyOp(OfAnyMemRef, name="memref.copy"):
    """Copies every element to a buffer of the same shape."""

    target = Operand(ANY_MEMREF)

    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"
    promises = {PATTERNS, FACTS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ | Effect.WRITE

    def verify(self) -> None:
        if self.source.type.element is not self.target.type.element:
            raise self.error("requires the same element type for all operands")
        if not may_have_same_shape(self.source.type, self.target.type):
            raise self.error("requires the same shape for all operands")
