"""Rules for the discardable attributes that one dialect may put on an op of any other."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.ir.attributes import UNIT, Attribute, DenseArrayAttr, StringAttr
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.operation import Operation
from dimopt.ir.traits import SYMBOL_TABLE
from dimopt.ir.types import I32

OPTIMIZED = "dimopt.optimized"
"""On a function that `optimize-dynamic-dims` has been run on."""
SPECIALIZED = "dimopt.specialized"
"""On a function: `array<i64: argument, axis, size>` for each fixed size, with -1 for no axis."""


def _is_launch_size(op: Operation, value: Attribute) -> bool:
    return isinstance(value, DenseArrayAttr) and value.element is I32 and len(value.values) == 3


_RULES: dict[str, tuple[Callable[[Operation, Attribute], bool], str]] = {
    "transform.with_named_sequence": (
        lambda op, _: SYMBOL_TABLE in op.traits,
        "can only be attached to operations with symbol tables",
    ),
    "transform.target_tag": (lambda _, value: isinstance(value, StringAttr), "must be a string"),
    **dict.fromkeys(
        ("transform.consumed", "transform.readonly", "transform.silence_tracking_failures"),
        (lambda _, value: value is UNIT, "must be a unit attribute"),
    ),
    "gpu.container_module": (
        lambda op, _: op.name == "builtin.module",
        "can only be attached to 'builtin.module'",
    ),
    **dict.fromkeys(
        ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size"),
        (_is_launch_size, "must be a dense i32 array of exactly 3 elements"),
    ),
}

# These dialects refuse any name but their own, so that a misspelt attribute is not ignored.
_STRICT_PREFIXES = ("transform.", "linalg.")
_UNCHECKED = ("linalg.memoized_indexing_maps",)


def verify_discardable_attributes(op: Operation) -> None:
    for key, value in op.attributes.items():
        if rule := _RULES.get(key):
            if not rule[0](op, value):
                raise op.error(f"attribute '{key}' {rule[1]}")
        elif key.startswith(_STRICT_PREFIXES) and key not in _UNCHECKED:
            raise op.error(
                f"has the unknown attribute '{key}'{suggestion(key, [*_RULES, *_UNCHECKED])}"
            )
