"""Symbols: ops with a `sym_name`, and the attributes that refer to them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from dimopt.ir.attributes import (
    StringAttr,
    SymbolRefAttr,
)
from dimopt.ir.blocks import Block
from dimopt.ir.interned import Interned
from dimopt.ir.operation import Operation, UnknownOp
from dimopt.ir.traits import SYMBOL_TABLE


def symbol_name(op: Operation) -> str | None:
    name = op.attributes.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def is_private(op: Operation) -> bool:
    """Whether only its own symbol table can refer to it."""
    return op.attributes.get("sym_visibility") is StringAttr("private")


def enclosing_table(op: Operation) -> Block | None:
    """The body of the nearest symbol table around `op`."""
    for holder in op.ancestors():
        if SYMBOL_TABLE in holder.traits:
            return holder.regions[0].entry
    return None


def verify_held_by_table(symbol: Operation) -> None:
    holder = symbol.parent_op
    if holder and SYMBOL_TABLE not in holder.traits and not isinstance(holder, UnknownOp):
        raise symbol.error("symbol's parent must have the SymbolTable trait")


def lookup_symbol(user: Operation, *path: str) -> Operation | None:
    """The op that `@a` or `@a::@b` means where `user` stands."""
    table = enclosing_table(user)
    found = None
    for name in path:
        found = table.symbol(name) if table else None
        if found is None:
            return None
        table = found.regions[0].entry if found.regions and found.regions[0].blocks else None
    return found


def fresh_symbol_name(table: Block, wanted: str) -> str:
    """`wanted`, with a numbered suffix if the table already has it."""
    name, suffix = wanted, 0
    while table.symbol(name):
        name, suffix = f"{wanted}_{suffix}", suffix + 1
    return name


def symbol_references(op: Operation) -> Iterator[SymbolRefAttr]:
    """The symbols that its attributes and result types mention, even in other dialects' text."""
    properties = op.properties if isinstance(op, UnknownOp) else None
    for part in (*op.attributes.values(), *op.result_types, properties):
        yield from _references_in(part)


@cache
def _references_in(part: object) -> tuple[SymbolRefAttr, ...]:
    if isinstance(part, SymbolRefAttr):
        return (part,)
    inner = part.parts if isinstance(part, Interned) else part if isinstance(part, tuple) else ()
    nested = (each for each in inner if isinstance(each, Interned | tuple))
    return tuple(dict.fromkeys(found for each in nested for found in _references_in(each)))
