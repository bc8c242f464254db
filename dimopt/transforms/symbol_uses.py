"""Which ops refer to which symbols, and the removal of the private ones that none needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from dimopt.dialects.util.base import GlobalLike
from dimopt.ir import (
    SYMBOL_TABLE,
    CallLike,
    Effect,
    FunctionLike,
    Operation,
    UnknownOp,
    lookup_symbol,
    symbol_name,
)
from dimopt.ir.symbols import is_private, symbol_references


def referenced_symbols(op: Operation) -> Iterator[Operation]:
    """The ops that `op`'s own attributes name, with each one on the way along `@a::@b`.

    Other dialects have scoping rules of their own, so a name counts in every table around the op.
    """
    for reference in symbol_references(op):
        for holder in (op, *op.ancestors()):
            found: Operation | None = holder
            for name in reference.path:
                found = _member(found, name) if found else None
                if found:
                    yield found
    if op.name == "hal.executable.export":  # It names its function by having the same name.
        for module in op.block.ops:
            if function := _member(module, symbol_name(op) or ""):
                yield function


def _member(table: Operation, name: str) -> Operation | None:
    return table.regions[0].entry.symbol(name) if SYMBOL_TABLE in table.traits else None


def outermost(op: Operation) -> Operation:
    return [op, *op.ancestors()][-1]


def may_write(variable: GlobalLike) -> bool:
    """Whether calling the function that initializes it can do more than give a value."""
    first = lookup_symbol(variable, variable.initializer) if variable.initializer else None
    pending, seen = [first] if first else [], {first}
    while pending:
        function = pending.pop()
        if not isinstance(function, FunctionLike) or function.is_declaration:
            return True
        for op in function.walk()[1:]:
            if isinstance(op, CallLike):
                callee = op.target()
                if callee is None:
                    return True
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)
            elif Effect.WRITE in op.effects():
                return True
    return False


def dead_symbols(
    root: Operation, may_go: Callable[[Operation], bool] = lambda _: True
) -> list[Operation]:
    """The private symbols under `root` that nothing live refers to, outermost only.

    Any that `may_go` refuses counts as live.
    """
    candidates = {op: None for op in root.walk()[1:] if _is_removable(op) and may_go(op)}
    dead = set(candidates)
    pending = [outermost(root)]
    while pending:
        op = pending.pop()
        if op.attributes or isinstance(op, UnknownOp):
            for symbol in referenced_symbols(op):
                if symbol in dead:
                    dead.remove(symbol)
                    pending.append(symbol)
        for region in op.regions:
            for block in region.blocks:
                pending += [inner for inner in block.ops if inner not in candidates]
    return [op for op in candidates if op in dead and dead.isdisjoint(op.ancestors())]


def _is_removable(op: Operation) -> bool:
    if not is_private(op) or symbol_name(op) is None or isinstance(op, UnknownOp) or op.is_used:
        return False
    is_in_table = SYMBOL_TABLE in op.block.owner.traits
    return is_in_table and not (isinstance(op, GlobalLike) and may_write(op))
