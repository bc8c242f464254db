"""The vector ops that load and store runs of elements, or elements at listed offsets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dimopt.dialects.memref.alignment import ALIGNMENT, ALIGNMENT_CLAUSE
from dimopt.dialects.vector.base import MASK, RANKED_VECTOR, Maskable, mask_like, vectors_that
from dimopt.ir import (
    BOUNDS,
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    TENSOR_OR_MEMREF,
    Effect,
    IntegralType,
    MemRefType,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    OptionalResult,
    Result,
    ShapedType,
    TensorType,
    Value,
    VectorType,
)
from dimopt.ir.layouts import strided_layout
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds

_OFFSETS = vectors_that(
    "vector of integer or index values",
    lambda type_: type_.rank and isinstance(type_.element, IntegralType),
)


class BaseAccess(Operation):
    """Reads the tensor or memref `base`, starting at `indices`."""

    promises = {EXECUTE}
    has_only_type_rules = True

    if TYPE_CHECKING:

        @property
        def base(self) -> Value[ShapedType]: ...
        @property
        def indices(self) -> Sequence[Value]: ...

    def effects(self) -> Effect:
        return Effect.READ if isinstance(self.base.type, MemRefType) else Effect.NONE

    def verify_indices(self) -> None:
        if len(self.indices) != self.base.type.rank:
            raise self.error(f"requires {self.base.type.rank} indices")

    def verify_elements(self, vector: VectorType) -> None:
        self.verify_indices()
        if self.base.type.element is not vector.element:
            raise self.error(f"needs a base with the element type of '{vector}'")


class BaseWrite(BaseAccess):
    """Writes to a memref, or gives a changed copy of a tensor."""

    promises = {FACTS, BOUNDS}

    def effects(self) -> Effect:
        return Effect.WRITE if isinstance(self.base.type, MemRefType) else Effect.NONE

    def verify_tensor_result(self) -> None:
        if bool(self.results) != isinstance(self.base.type, TensorType):
            raise self.error("must have a result if its base is a tensor, and none otherwise")


class AlignedAccess(BaseAccess):
    alignment = OptionalAttr(ALIGNMENT)

    promises = {CONVERT}


class LoadHints(Directive):
    """` alignment = 8 nontemporal = true`: each is optional, and they are read in any order."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        while (name := parser.peek()) in self.names and name not in draft.attributes:
            parser.expect(name, "=")
            if attribute := (ALIGNMENT if name == "alignment" else kinds.BOOL).read(parser):
                draft.attributes[name] = attribute

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(f" alignment = {op.alignment}" if op.alignment else "")
        printer.write(" nontemporal = true" if op.nontemporal else "")


class PlainAccess(AlignedAccess):
    nontemporal = OptionalAttr(kinds.BOOL)

    def verify_access(self, memref: MemRefType, vector: VectorType) -> None:
        if isinstance(memref.element, VectorType):
            self.verify_indices()
            if memref.element is not vector:
                raise self.error("base memref and vector types should match")
            return
        self.verify_elements(vector)
        layout = strided_layout(memref)
        is_single = vector.element_count == 1 and not vector.scalable_axes
        if not is_single and (layout is None or layout.strides[-1:] not in ((), (1,))):
            raise self.error("most minor memref dim must have unit stride")


_PLAIN = "$base `[` $indices `]` `` @mlir24 custom<LoadHints>($alignment, $nontemporal) attr-dict"


class LoadOp(PlainAccess, name="vector.load"):
    """Reads a vector along the innermost axes of a memref. Lanes past the end are undefined."""

    base = Operand(MemRefType)
    indices = Operands(INDEX)
    vector = Result(VectorType)

    syntax = f"{_PLAIN} `:` type($base) `,` type($vector)"

    def verify(self) -> None:
        self.verify_access(self.base.type, self.vector.type)


class StoreOp(PlainAccess, BaseWrite, name="vector.store"):
    """Writes a vector along the innermost axes of a memref."""

    vector = Operand(VectorType)
    base = Operand(MemRefType)
    indices = Operands(INDEX)

    syntax = f"$vector `,` {_PLAIN} `:` type($base) `,` type($vector)"

    def verify(self) -> None:
        self.verify_access(self.base.type, self.vector.type)


class MaskedRead(AlignedAccess):
    base = Operand(MemRefType)
    indices = Operands(INDEX)
    mask = Operand(MASK, like="result", via=mask_like)
    pass_thru = Operand(like="result")
    result = Result(RANKED_VECTOR)

    syntax = f"""
        $base `[` $indices `]` `,` $mask `,` $pass_thru {ALIGNMENT_CLAUSE} attr-dict
        `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)
    """

    def verify(self) -> None:
        self.verify_elements(self.result.type)


class MaskedLoadOp(MaskedRead, name="vector.maskedload"):
    """Reads the lanes whose mask is set from a memref, and takes the others from `pass_thru`."""


class ExpandLoadOp(MaskedRead, name="vector.expandload"):
    """Reads consecutive elements into the lanes whose mask is set."""


class MaskedWrite(AlignedAccess, BaseWrite):
    base = Operand(MemRefType)
    indices = Operands(INDEX)
    mask = Operand(MASK, like="vector", via=mask_like)
    vector = Operand(RANKED_VECTOR)

    syntax = f"""
        $base `[` $indices `]` `,` $mask `,` $vector {ALIGNMENT_CLAUSE} attr-dict
        `:` type($base) `,` type($mask) `,` type($vector)
    """

    def verify(self) -> None:
        self.verify_elements(self.vector.type)


class MaskedStoreOp(MaskedWrite, name="vector.maskedstore"):
    """Writes the lanes whose mask is set to a memref."""


class CompressStoreOp(MaskedWrite, name="vector.compressstore"):
    """Writes the lanes whose mask is set to consecutive elements."""


class OffsetAccess(AlignedAccess):
    """Each lane has an offset from `indices`, counted in elements in row-major order."""

    base = Operand(TENSOR_OR_MEMREF)
    indices = Operands(INDEX)
    offsets = Operand(_OFFSETS)
    mask = Operand(MASK, like="offsets", via=mask_like)

    def verify_lanes(self, vector: VectorType) -> None:
        self.verify_elements(vector)
        if mask_like(vector) is not self.mask.type:
            raise self.error(f"needs one offset for each element of '{vector}'")


class GatherOp(OffsetAccess, Maskable, name="vector.gather"):
    """Reads each lane whose mask is set at its own offset, and the others from `pass_thru`."""

    pass_thru = Operand(like="result")
    result = Result(RANKED_VECTOR)

    syntax = f"""
        $base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $pass_thru {ALIGNMENT_CLAUSE}
        attr-dict `:` type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru)
        `into` type($result)
    """

    @property
    def mask_type(self) -> VectorType:
        return self.mask.type

    def verify(self) -> None:
        self.verify_lanes(self.result.type)


class ScatterOp(OffsetAccess, BaseWrite, name="vector.scatter"):
    """Writes each lane whose mask is set at its own offset. Of two at one offset, the last wins."""

    vector = Operand(RANKED_VECTOR)
    result = OptionalResult(like="base")

    syntax = f"""
        $base `[` $indices `]` ` ` `[` $offsets `]` `,` $mask `,` $vector {ALIGNMENT_CLAUSE}
        attr-dict `:` type($base) `,` type($offsets) `,` type($mask) `,` type($vector)
        (`->` type($result)^)?
    """

    def verify(self) -> None:
        self.verify_lanes(self.vector.type)
        self.verify_tensor_result()
