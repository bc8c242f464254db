"""Symbols: ops with a `sym_name`, and the attributes that refer to them."""

from __future__ import annotations

from collections.abc import Iterator

from dimopt.ir.attributes import (
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    OpaqueAttr,
    StringAttr,
    SymbolRefAttr,
)
from dimopt.ir.blocks import Block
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
    """The symbols that the op's own attributes mention, even inside other dialects' text."""
    pending: list[object] = [*op.attributes.values()]
    if isinstance(op, UnknownOp):
        pending.append(op.properties)
    while pending:
        match pending.pop():
            case SymbolRefAttr() as reference:
                yield reference
            case ArrayAttr(items):
                pending += items
            case DictionaryAttr(entries):
                pending += [value for _, value in entries]
            case OpaqueAttr(_, body):
                pending += [piece for piece in body if isinstance(piece, Attribute)]
