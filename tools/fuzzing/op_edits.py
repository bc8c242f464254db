"""Edits one op of a generic form and mends what is around it, so only its verifier can object."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from random import Random

from dimopt.ir import (
    I32,
    Attribute,
    Block,
    DenseArrayAttr,
    DictionaryAttr,
    OpaqueType,
    Operation,
    Type,
    UnknownOp,
    Value,
)
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.generic import SEGMENTS
from dimopt.syntax.source import text_source

# With this ahead of each name, the ops are unknown, and so can be printed however broken.
_DISGUISE = "disguised_"
_HOLE = OpaqueType("new.type")


@lru_cache(maxsize=4096)
def _disguised(generic: str) -> Operation:
    text = re.sub(r'"(?=[\w.]+"\()', f'"{_DISGUISE}', generic)
    return read_module(text_source("specimen.mlir", text)).regions[0].entry.terminator


def _made_up(type_: Type, block: Block, before: Operation | None) -> Value:
    source = UnknownOp((), [type_])
    source.name = "builtin.unrealized_conversion_cast"
    block.insert(source, before)
    return source.results[0]


def _release(value: Value) -> None:
    if value.users:
        value.replace_uses(_made_up(value.type, value.block, value.op or value.block.first))


def _entries(op: UnknownOp) -> dict[str, Attribute]:
    return dict(op.properties.entries) if isinstance(op.properties, DictionaryAttr) else {}


def _retype(op: UnknownOp, random: Random) -> Type | None:
    arguments = [a for region in op.regions for block in region.blocks for a in block.arguments]
    if not (values := [*op.operands, *op.results, *arguments]):
        return None
    chosen = random.choice(values)
    old, share = chosen.type, random.choice([0, 0.5, 1])
    for position, value in enumerate(values):
        if value is chosen or (value.type is old and random.random() < share):
            if position < len(op.operands):
                op.set_operand(position, _made_up(_HOLE, op.block, op))
            else:
                _release(value)
                value.type = _HOLE
    return old


def _recount_operands(op: UnknownOp, random: Random) -> None:
    entries = _entries(op)
    segments = entries.get(SEGMENTS)
    sizes = [*segments.values] if isinstance(segments, DenseArrayAttr) else [len(op.operands)]
    operands, group = [*op.operands], random.randrange(len(sizes))
    at = sum(sizes[:group]) + random.randrange(sizes[group] or 1)
    if sizes[group] and random.random() < 0.6:
        del operands[at]
    elif operands:
        operands.insert(at, random.choice(operands))
    sizes[group] += len(operands) - len(op.operands)
    op.set_operands(operands)
    if segments:
        op.properties = DictionaryAttr({**entries, SEGMENTS: DenseArrayAttr(sizes, I32)})


def _recount_results(op: UnknownOp, random: Random) -> None:
    if op.results and random.random() < 0.6:
        _release(op.results[-1])
        op.results = op.results[:-1]
    elif values := [*op.results, *op.operands]:
        op.results += (Value(random.choice(values).type, op, len(op.results)),)


def _edit_block(op: UnknownOp, random: Random) -> None:
    blocks = [block for region in op.regions for block in region.blocks]
    block, roll = random.choice(blocks or [op.block]), random.random()
    if roll < 0.2 and block.parent:
        block.parent.blocks.clear()
    elif roll < 0.6 and block.arguments:
        _release(block.arguments[-1])
        block.erase_argument(len(block.arguments) - 1)
    else:
        block.add_argument(block.arguments[-1].type if block.arguments else I32)


def _drop_attribute(op: UnknownOp, random: Random) -> None:
    if entries := _entries(op):
        del entries[random.choice(list(entries))]
        op.properties = DictionaryAttr(entries)


def _move(op: UnknownOp, random: Random) -> None:
    root = [*op.ancestors()][-1]
    anchor = random.choice([each for each in root.walk()[1:] if not op.contains(each)] or [op])
    if anchor is not op:
        for result in op.results:
            _release(result)
        anchor.block.insert(op.detach(), anchor)
        op.set_operands([_made_up(value.type, op.block, op) for value in op.operands])


_EDITS: list[Callable[[UnknownOp, Random], Type | None]] = [
    *[_retype] * 7,
    *[_recount_operands] * 2,
    _recount_results,
    _edit_block,
    _drop_attribute,
    _move,
]


def _weight(op: Operation) -> float:
    """Small for the ops that are in nearly every specimen."""
    is_common = op.name.endswith(("func", "return", "constant", "module"))
    return 0.1 if is_common or "linalg." in op.block.owner.name else 1


def edit_op(generic: str, random: Random, other_type: Callable[[str], str]) -> str:
    root = _disguised(generic).clone()
    ops = root.find(UnknownOp)[1:]
    if not ops:
        return generic
    old = random.choice(_EDITS)(random.choices(ops, [*map(_weight, ops)])[0], random)
    text = print_op(root, PrintOptions(generic=True)).replace(_DISGUISE, "")
    return text.replace(str(_HOLE), other_type(str(old))) if old else text
