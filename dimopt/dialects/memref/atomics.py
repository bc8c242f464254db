"""The memref ops that read an element and write it back in one step."""

from __future__ import annotations

from dimopt.dialects.arith.atomic_kinds import (
    ATOMIC_KIND,
    ATOMIC_KIND_IN_MLIR19,
    applies_to,
    eras_of_numbers,
    from_mlir19,
)
from dimopt.dialects.memref.accesses import ElementAccess, Storing
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    PATTERNS,
    PURE,
    TERMINATOR,
    UNTIL_MLIR19,
    Attr,
    Attribute,
    Body,
    Effect,
    Era,
    FloatType,
    IntegerType,
    Operand,
    Operation,
    Result,
    effects_of,
    element_type,
)
from dimopt.ir.operation import GenericForm


class AtomicAccess(ElementAccess):
    result = Result(like="memref", via=element_type)

    promises = {PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ | Effect.WRITE

    def verify(self) -> None:
        self.verify_index_count()
        if not isinstance(self.result.type, IntegerType | FloatType):
            raise self.error(
                f"expects integer or floating-point elements, not '{self.result.type}'"
            )


class AtomicRMWOp(Storing, AtomicAccess, name="memref.atomic_rmw"):
    """Combines a value into an element, and gives what the element was."""

    kind = Attr(ATOMIC_KIND)

    syntax = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict "
        "`:` `(` type($value) `,` type($memref) `)` `->` type($result)"
    )
    promises = {CONVERT}

    def verify(self) -> None:
        super().verify()
        if not applies_to(self.kind, self.value.type):
            wanted = "a floating-point" if self.kind[-1] == "f" else "an integer"
            raise self.error(f"with kind '{self.kind}' expects {wanted} type")

    def adopt_generic(self) -> None:
        if number := self.attributes.get("kind"):
            self.eras = self.eras & eras_of_numbers([number], self.result_types) or self.eras

    def older_reading(self) -> dict[str, Attribute]:
        return {"kind": from_mlir19(number)} if (number := self.attributes.get("kind")) else {}

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19 and self.kind in ATOMIC_KIND_IN_MLIR19.keywords:
            form.inherent["kind"] = ATOMIC_KIND_IN_MLIR19.encode(self.kind)


class GenericAtomicRMWOp(AtomicAccess, name="memref.generic_atomic_rmw"):
    """Replaces an element by what its region makes of it, and gives what the element was."""

    body = Body()

    syntax = "$memref `[` $indices `]` `:` type($memref) $body attr-dict"

    def verify(self) -> None:
        super().verify()
        if [argument.type for argument in self.body.entry.arguments] != [self.result.type]:
            raise self.error("expected a single block argument, of the result's type")

    def verify_regions(self) -> None:
        if not isinstance(last := self.body.entry.terminator, AtomicYieldOp):
            raise self.error(
                f"expects its region to end with 'memref.atomic_yield', found '{last.name}'"
            )
        for op in self.body.entry.ops:
            if effects_of(op):
                raise op.error("may have side effects, which the body of an atomic op must not")


class AtomicYieldOp(Operation, name="memref.atomic_yield"):
    """Ends a `generic_atomic_rmw`, giving the new element."""

    value = Operand()

    syntax = "$value attr-dict `:` type($value)"
    traits = (PURE, TERMINATOR)
    parents = ("memref.generic_atomic_rmw",)

    def verify(self) -> None:
        if self.value.type is not (wanted := self.block.owner.results[0].type):
            raise self.error(
                f"types mismatch between yield op: '{self.value.type}' and its parent: '{wanted}'"
            )
