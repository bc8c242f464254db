"""What globals and their accesses have in common, whichever dialect and year spells them."""

from __future__ import annotations

from enum import IntEnum
from typing import ClassVar

from dimopt.dialects.util.constants import can_hold
from dimopt.dialects.util.types import POINTER, PointerType
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    FOLD,
    PATTERNS,
    PURE,
    Attr,
    Block,
    Effect,
    FunctionLike,
    OpaqueType,
    Operand,
    Operation,
    OptionalAttr,
    Result,
    Type,
    UnknownOp,
    Value,
    attribute_type,
    lookup_symbol,
)
from dimopt.ir.symbols import symbol_references, verify_held_by_table
from dimopt.syntax.kinds import ANY, PRESENT, SYMBOL, SYMBOL_NAME, TYPE, VISIBILITY

UNSTATED = OpaqueType("util.unstated")
"""The type of a global that only its initial value's dialect knows. Any access may be right."""


class Written(IntEnum):
    """When a global may be written, after it has taken its initial value."""

    NEVER = 0
    BY_INITIALIZERS = 1
    ANY_TIME = 2


class GlobalLike(Operation):
    """A named value that outlives calls.

    It starts as its `initial_value`, or else as zero with each dynamic size 0. Then `initializer`
    functions and initializer ops run, in the order of the text.
    """

    sym_name = Attr(SYMBOL_NAME)
    sym_visibility = OptionalAttr(VISIBILITY)
    global_type = Attr(TYPE, "type")
    is_mutable = Attr(PRESENT, default=False)
    initial_value = OptionalAttr(ANY)

    load_op: ClassVar[type[GlobalLoad]]
    store_op: ClassVar[type[GlobalStore]]

    _written: Written | None = None

    promises = {EXECUTE}

    @property
    def initializer(self) -> str | None:
        """The function that gives its first value. Only the variables of 2021 can have one."""
        return None

    @property
    def written(self) -> Written:
        """Found once for all globals of a module: no sound rewrite makes the answer worse."""
        if self._written is None:
            _find_writers(self.block)
        assert self._written is not None
        return self._written

    def load(self) -> GlobalLoad:
        """A detached op that reads it."""
        return self.load_op.create(global_name=self.sym_name, result=self.global_type)

    def store(self, value: Value) -> GlobalStore:
        """A detached op that writes it."""
        return self.store_op.create(global_name=self.sym_name, value=value)

    def verify(self) -> None:
        verify_held_by_table(self)
        given = attribute_type(self.initial_value) if self.initial_value else None
        if given and not can_hold(self.global_type, given):
            raise self.error(
                f"initial value type mismatch; global \"{self.sym_name}\" is '{self.global_type}' "
                f"but initial value provided is '{given}'"
            )


def _find_writers(table: Block) -> None:
    written: dict[str, Written] = {}
    for top in table.ops:
        for op in top.walk():
            if isinstance(op, GlobalLoad) or not op.attributes:
                continue
            if isinstance(op, GlobalAddress) and op.is_only_loaded_from:
                continue
            is_early = isinstance(op, GlobalStore) and _is_initializer(top)
            when = Written.BY_INITIALIZERS if is_early else Written.ANY_TIME
            for reference in symbol_references(op):
                name = reference.path[-1]
                written[name] = max(written.get(name, when), when)
    for op in table.ops:
        if isinstance(op, GlobalLike):
            is_open = op.is_mutable and op.sym_visibility != "private"
            op._written = Written.ANY_TIME if is_open else written.get(op.sym_name, Written.NEVER)


def _is_initializer(op: Operation) -> bool:
    return isinstance(op, FunctionLike) and op.symbol is None


class GlobalAccess(Operation):
    """An op that names a global."""

    global_name = Attr(SYMBOL, "global")

    def target(self) -> GlobalLike | None:
        found = lookup_symbol(self, self.global_name)
        return found if isinstance(found, GlobalLike) else None

    def verified_target(self) -> GlobalLike | None:
        """None if an unknown op is the global, or may be the symbol table that holds it."""
        if any(isinstance(op, UnknownOp) for op in self.ancestors()):
            return None
        found = lookup_symbol(self, self.global_name)
        if isinstance(found, GlobalLike):
            return found
        if isinstance(found, UnknownOp):
            return None
        raise self.error(f"undefined global: @{self.global_name}")

    def verify_accessed_type(self, target: GlobalLike, access: str, type_: Type) -> None:
        if target.global_type not in (type_, UNSTATED):
            raise self.error(
                f"global type mismatch; global \"{target.sym_name}\" is '{target.global_type}' "
                f"but {access} is '{type_}'"
            )


class GlobalLoad(GlobalAccess):
    """Reads a global by name."""

    result = Result()

    promises = {FOLD, FACTS, EXECUTE}

    def effects(self) -> Effect:
        target = self.target()
        if target is None or target.is_mutable or target.written is Written.ANY_TIME:
            return Effect.READ
        if target.written is Written.BY_INITIALIZERS and any(
            map(_is_initializer, self.ancestors())
        ):
            return Effect.READ
        return Effect.NONE

    def verify_symbols(self) -> None:
        if target := self.verified_target():
            self.verify_accessed_type(target, "load", self.result.type)


class GlobalStore(GlobalAccess):
    """Writes a global by name."""

    value = Operand()

    promises = {EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify_symbols(self) -> None:
        if target := self.verified_target():
            self.verify_accessed_type(target, "store", self.value.type)


class GlobalAddress(GlobalAccess):
    """A pointer to a global."""

    result = Result()

    traits = (PURE,)
    promises = {EXECUTE}

    @property
    def is_only_loaded_from(self) -> bool:
        return all(isinstance(user, IndirectLoad) for user in self.result.users)

    def verify_symbols(self) -> None:
        target, pointer = self.verified_target(), self.result.type
        if (
            target
            and isinstance(pointer, PointerType)
            and target.global_type is not UNSTATED
            and not can_hold(pointer.target, target.global_type)
        ):
            raise self.error(
                f"global type mismatch; global \"{target.sym_name}\" is '{target.global_type}' "
                f"but the pointer is to '{pointer.target}'"
            )


class IndirectAccess(Operation):
    def verify_pointee(self, pointer: PointerType, access: str, type_: Type) -> None:
        if (pointee := pointer.target) is not type_:
            raise self.error(
                f"global type mismatch; global pointer is '{pointee}' but {access} is '{type_}'"
            )


class IndirectLoad(IndirectAccess):
    """Reads the global that `pointer` points to."""

    pointer = Operand(POINTER)
    result = Result()

    syntax = "$pointer attr-dict `:` type($pointer) `->` type($result)"
    promises = {CONVERT, PATTERNS, FACTS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.READ

    def verify(self) -> None:
        self.verify_pointee(self.pointer.type, "load", self.result.type)


class IndirectStore(IndirectAccess):
    """Writes the global that `pointer` points to."""

    value = Operand()
    pointer = Operand(POINTER)

    syntax = "$value `,` $pointer attr-dict `:` type($value) `->` type($pointer)"
    promises = {CONVERT, PATTERNS, EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        self.verify_pointee(self.pointer.type, "store", self.value.type)


LOAD = "$global_name attr-dict `:` type($result)"
STORE = "$value `,` $global_name attr-dict `:` type($value)"
