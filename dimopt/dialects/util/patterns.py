"""Simplifications of globals, of any year, and of assumptions."""

from __future__ import annotations

from dimopt.dialects.util.assume import AssumeIntOp, Assumption
from dimopt.dialects.util.base import (
    GlobalAddress,
    GlobalLike,
    GlobalLoad,
    IndirectLoad,
    IndirectStore,
    Written,
)
from dimopt.dialects.util.status import OK, StatusCheckOkOp
from dimopt.ir import FOLD, DenseAttr, FloatAttr, IntegerAttr, Value, constant_int, constant_of
from dimopt.rewrite import Folded, Miss, Outcome, Rewriter, pattern

# Larger constants, such as weights, are not worth a copy in each function that reads them.
_MOST_INLINED_BYTES = 256


@FOLD.model(GlobalLoad)
def load_of_immutable(op: GlobalLoad) -> Folded:
    """load @g -> c when @g is immutable and holds c."""
    target = op.target()
    if target is None or target.is_mutable or target.initial_value is None:
        return None
    if "noinline" in target.attributes or "inlining_policy" in target.attributes:
        return None
    value = target.initial_value
    is_small = isinstance(value, IntegerAttr | FloatAttr) or (
        isinstance(value, DenseAttr) and len(value.data) <= _MOST_INLINED_BYTES
    )
    if isinstance(value, IntegerAttr) and value.type.signedness:
        return None  # `arith.constant` cannot hold it.
    return value if is_small and target.written is Written.NEVER else None


def _pointee(pointer: Value, accessed: Value) -> GlobalLike | None:
    target = pointer.op.target() if isinstance(pointer.op, GlobalAddress) else None
    return target if target and target.global_type is accessed.type else None


@pattern(IndirectLoad)
def load_through_address(op: IndirectLoad, rewriter: Rewriter) -> Outcome:
    """load.indirect(address @g) -> load @g."""
    target = _pointee(op.pointer, op.result)
    if target is None:
        return Miss("the pointer is not the address of a known global")
    return target.load()


@pattern(IndirectStore)
def store_through_address(op: IndirectStore, rewriter: Rewriter) -> Outcome:
    """store.indirect(x, address @g) -> store x, @g."""
    target = _pointee(op.pointer, op.value)
    if target is None or not target.is_mutable:
        return Miss("the pointer is not the address of a known mutable global")
    return target.store(op.value)


def _promises_nothing(entry: Assumption) -> bool:
    return not entry.umin and entry.umax is None and entry.udiv in (None, 1)


@FOLD.model(AssumeIntOp)
def idle_assumption(op: AssumeIntOp) -> Folded:
    """assume(x) -> x when x is a constant, or nothing is promised of it."""
    for value, column in zip(op.values, op.assumptions, strict=True):
        if constant_of(value) is None and not all(map(_promises_nothing, column)):
            return None
    return op.values


@pattern(StatusCheckOkOp)
def check_of_ok(op: StatusCheckOkOp, rewriter: Rewriter) -> Outcome:
    """check_ok(0) -> nothing."""
    return () if constant_int(op.status) == OK else Miss("the status is not the constant 0")
