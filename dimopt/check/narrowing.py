"""The promise that comes with lowering `index` globals to 32 bits: what is stored must fit."""

from __future__ import annotations

from typing import Any

from dimopt.check.program import Program
from dimopt.check.runner import Observer
from dimopt.dialects.util.families import GlobalLike, GlobalStore, IndirectStore
from dimopt.interp import Trap
from dimopt.ir import I32, INDEX, Type, Value, symbol_name


def narrowing_guard(before: Program, after: Program) -> Observer | None:
    """An observer for `before` that turns away the inputs which break it, if it is made at all."""
    narrowed = _globals_of_type(before, INDEX) & _globals_of_type(after, I32)
    if not narrowed:
        return None
    stored = {
        op.operands[0]
        for op in before.module.walk()
        if isinstance(op, IndirectStore)
        or (isinstance(op, GlobalStore) and op.global_name in narrowed)
    }

    def guard(value: Value, contents: Any) -> None:
        if value in stored and value.type is INDEX and (abs(contents.data >> 1) >> 30).any():
            raise Trap("stores an index that does not fit the 32 bits that it has after")

    return guard


def _globals_of_type(program: Program, type_: Type) -> set[str | None]:
    variables = [op for op in program.declarations if isinstance(op, GlobalLike)]
    return {symbol_name(op) for op in variables if op.global_type is type_}
