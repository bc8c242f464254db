"""The passes by name. A pass's module is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

from dimopt.ir.diagnostics import UsageError, suggestion
from dimopt.ir.registry import load_installed_plugins
from dimopt.passes.base import Pass

PassT = TypeVar("PassT", bound=type[Pass])

# `a-b` is the class `AB` in `dimopt/passes/a_b.py`.
_BUILT_IN = (
    "assume-dims",
    "block-dynamic-dims",
    "canonicalize",
    "continuous-tile",
    "continuous-tile-sizes",
    "convert-linalg-to-loops",
    "convert-variables-to-vm",
    "cse",
    "decompose-attention",
    "expand-variable-dims",
    "int-range-optimizations",
    "linalg-generalize-named-ops",
    "lower-affine",
    "lower-to-upstream",
    "multiway-split",
    "print-dim-facts",
    "simplify-bounds",
    "symbol-dce",
    "test-affine-reify-value-bounds",
    "transform-erase-schedule",
    "transform-interpreter",
    "transform-preload-library",
)

UPSTREAM_NAMES = {
    "iree-codegen-block-dynamic-dimensions": "block-dynamic-dims",
    "iree-flow-expand-variable-dynamic-dims": "expand-variable-dims",
    "test-transform-dialect-erase-schedule": "transform-erase-schedule",
}

_ADDED: dict[str, type[Pass]] = {}


def register_pass(name: str) -> Callable[[PassT], PassT]:
    """The class decorator by which a plug-in adds a pass."""

    def register(kind: PassT) -> PassT:
        _ADDED[name] = kind
        return kind

    return register


def pass_names() -> list[str]:
    load_installed_plugins()
    return sorted({*_BUILT_IN, *_ADDED})


def find_pass(name: str) -> type[Pass]:
    name = UPSTREAM_NAMES.get(name, name)
    if name in _BUILT_IN:
        module = import_module(f"dimopt.passes.{name.replace('-', '_')}")
        kind: type[Pass] = getattr(module, name.title().replace("-", ""))
        return kind
    if name not in pass_names():
        hint = suggestion(name, [*pass_names(), *UPSTREAM_NAMES]) or "; see --list-passes"
        raise UsageError(f"'{name}' is not a pass{hint}")
    return _ADDED[name]
