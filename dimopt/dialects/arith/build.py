"""Builds arith ops for passes. Each function gives its op's result, or what the op folds to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from dimopt.dialects.arith.ops import AndIOp, CmpIOp, SelectOp
from dimopt.ir import Operation, OpFoldResult, Value
from dimopt.rewrite import Builder


def binary(b: Builder, kind: type[Operation], lhs: Value, rhs: Value) -> Value:
    return b.value(kind([lhs, rhs], [lhs.type]))


def compare(b: Builder, predicate: str, lhs: Value, rhs: OpFoldResult) -> Value:
    """Compares an integer with another, or with a number."""
    rhs = b.constant(rhs, lhs.type) if isinstance(rhs, int) else rhs
    return b.value(CmpIOp.create(predicate=predicate, lhs=lhs, rhs=rhs))


def all_of(b: Builder, tests: Sequence[Value]) -> Value:
    """The conjunction of one or more `i1` values."""
    return reduce(lambda lhs, rhs: binary(b, AndIOp, lhs, rhs), tests)


def select(b: Builder, condition: Value, value: Value, otherwise: Value) -> Value:
    return b.value(SelectOp([condition, value, otherwise], [value.type]))
