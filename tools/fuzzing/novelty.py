"""Tells the modules that hold an op unlike any seen before. Nearly all faults are in those."""

from __future__ import annotations

import re
from functools import lru_cache

from dimopt.ir import Attribute, Operation, Type

_seen: set[object] = set()


@lru_cache(maxsize=1 << 16)
def _outline(item: Type | Attribute) -> str:
    """Its spelling, with ordinary numbers and names made alike."""
    text = re.sub(r"(?<![a-wyzA-Z\d])(?:[2-9]|\d\d\d?)(?!\d)", "2", str(item)[:200])
    return re.sub(r'-?\d\.\d+(e[-+]?\d+)?|(?<=[@"])[\w$]+', "_", text)


def _outline_of(op: Operation) -> object:
    blocks = [block for region in op.regions for block in region.blocks]
    holder = op.parent_op
    return (
        op.name,
        holder and holder.name,
        *map(_outline, (*op.operand_types, *op.result_types)),
        *(tuple(_outline(each.type) for each in block.arguments) for block in blocks),
        *((key, _outline(value)) for key, value in op.attributes.items()),
    )


def is_novel(root: Operation) -> bool:
    """A function's own signature is left out: nearly every edit changes one."""
    known = len(_seen)
    _seen.update(
        _outline_of(op) if not op.name.endswith((".func", ".return")) else (op.name, *op.attributes)
        for op in root.walk()
    )
    return len(_seen) > known
