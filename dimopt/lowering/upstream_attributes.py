"""Tells what belongs to IREE, and so cannot be read by stock mlir-opt."""

from __future__ import annotations

import re
from functools import lru_cache

from dimopt.ir import Attribute, DenseAttr, Type

_DIALECTS = r"(?:iree\w*|util|flow|hal\w*|stream|vm|check|shapex|io_parameters|pcf)\."


def is_iree_name(name: str) -> bool:
    return bool(re.match(_DIALECTS, name))


@lru_cache(maxsize=4096)
def mentions_iree(item: Type | Attribute) -> bool:
    text = str(item.type if isinstance(item, DenseAttr) else item)
    return bool(re.search(f"[#!]{_DIALECTS}", text))


def upstream_attributes(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    """Discardable attributes, less the hints that are meant for IREE."""
    return {
        key: value
        for key, value in attributes.items()
        if not (is_iree_name(key) or mentions_iree(value))
    }
