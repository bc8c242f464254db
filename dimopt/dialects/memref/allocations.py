"""The memref ops that allocate and free buffers."""

from __future__ import annotations

from dimopt.dialects.memref.alignment import ALIGNMENT, ALIGNMENT_CLAUSE
from dimopt.dialects.memref.layouts import (
    symbol_count,
    verify_identity_layout,
    verify_same_element,
    verify_same_space,
)
from dimopt.dialects.scf.base import RegionFlow, Yield
from dimopt.dialects.tensor.sized import listed_size, verify_size_count
from dimopt.ir import (
    ANY_MEMREF,
    BOUNDS,
    EXECUTE,
    FACTS,
    INDEX,
    PATTERNS,
    Body,
    Constraint,
    Effect,
    MemRefType,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    Result,
    ShapedResults,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer

RANK_ONE: Constraint[MemRefType] = Constraint(
    "1D memref of any type values", lambda type_: isinstance(type_, MemRefType) and type_.rank == 1
)


class AllocLike(ShapedResults):
    """A new buffer with no defined contents."""

    dynamic_sizes = Operands(INDEX)
    symbol_operands = Operands(INDEX)
    alignment = OptionalAttr(ALIGNMENT)
    memref = Result(MemRefType)

    syntax = (
        f"`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? {ALIGNMENT_CLAUSE} "
        "attr-dict `:` type($memref)"
    )
    promises = {FACTS}

    def effects(self) -> Effect:
        return Effect.ALLOCATE

    def verify(self) -> None:
        verify_size_count(self, self.memref.type, self.dynamic_sizes)
        if len(self.symbol_operands) != (wanted := symbol_count(self.memref.type)):
            raise self.error(
                "symbol operand count does not equal memref symbol count: "
                f"expected {wanted}, got {len(self.symbol_operands)}"
            )

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.memref.type, self.dynamic_sizes, axis)


class AllocOp(AllocLike, name="memref.alloc"):
    """A new buffer on the heap."""

    result_name = "alloc"
    promises = {PATTERNS, EXECUTE}


class AllocaOp(AllocLike, name="memref.alloca"):
    """A new buffer on the stack."""

    result_name = "alloca"
    promises = {PATTERNS, EXECUTE}


class DeallocOp(Operation, name="memref.dealloc"):
    """Frees a buffer."""

    memref = Operand(ANY_MEMREF)

    syntax = "$memref attr-dict `:` type($memref)"
    promises = {PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE


class ReallocOp(ShapedResults, name="memref.realloc"):
    """A buffer of another length that starts with the old one's elements. The old one is freed."""

    source = Operand(RANK_ONE)
    dynamic_size = OptionalOperand(INDEX)
    alignment = OptionalAttr(ALIGNMENT)
    result = Result(RANK_ONE)

    syntax = (
        f"$source (`(` $dynamic_size^ `)`)? {ALIGNMENT_CLAUSE} attr-dict "
        "`:` type($source) `to` type($result)"
    )
    promises = {PATTERNS, FACTS, EXECUTE}

    def verify(self) -> None:
        old, new = self.source.type, self.result.type
        verify_identity_layout(self, "source", old)
        verify_identity_layout(self, "result", new)
        verify_same_space(self, old, new)
        verify_same_element(self, old, new)
        verify_size_count(self, new, self.operands[1:])

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        return listed_size(self.result.type, self.operands[1:], axis)


class ScopeResults(Directive):
    """` -> (t, u)` or nothing. Even a single type is written in parentheses."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.types[self.names[0]] = parser.arrow_types()

    def write(self, printer: Printer, op: Operation) -> None:
        if op.results:
            printer.write(f" -> ({printer.types_of(op.results)})")


class AllocaScopeOp(RegionFlow, name="memref.alloca_scope"):
    """Runs a region once, and then frees what it allocated on the stack."""

    body = Body(implicit_terminator="memref.alloca_scope.return")

    syntax = "custom<ScopeResults>($values) $body attr-dict"
    promises = {PATTERNS, FACTS, BOUNDS, EXECUTE}

    def verify(self) -> None:
        self.verify_no_arguments()

    def verify_regions(self) -> None:
        self.verify_yield(self.body, AllocaScopeReturnOp.name)


class AllocaScopeReturnOp(Yield, name="memref.alloca_scope.return"):
    """Ends an `alloca_scope`, giving its results."""

    parents = ("memref.alloca_scope",)
