"""Which class defines each op name. A dialect is imported when a file first mentions it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dimopt.ir.operation import Operation

DIALECTS = (
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "check",
    "complex",
    "flow",
    "func",
    "gpu",
    "hal",
    "index",
    "iree_codegen",
    "iree_encoding",
    "iree_linalg_ext",
    "iree_tensor_ext",
    "linalg",
    "math",
    "memref",
    "ml_program",
    "scf",
    "shapex",
    "tensor",
    "transform",
    "ub",
    "util",
    "vector",
    "vm",
)

# The files, besides `ops.py`, that declare ops which few programs use.
_RARE_OPS = {
    "affine": ("accesses", "parallel"),
    "linalg": ("lesser_named", "convolutions"),
    "scf": ("parallel",),
}

# Where else to look for a name with this prefix, since ops and types move between dialects.
_LATER_HOMES = {
    "flow": ("iree_tensor_ext",),
    "iree": ("util",),
    "module": ("builtin",),
    "std": ("func", "arith", "cf"),
    "tensor": ("linalg",),
}

_OPS: dict[str, type[Operation]] = {}


def register_op(kind: type[Operation]) -> None:
    names = (kind.name, *kind.former_names)
    for name in names:
        if not kind.__module__.startswith("dimopt.dialects."):
            _load_owner(name)  # A built-in op has its name even before it is loaded.
        if owner := _OPS.get(name):
            taken_by = f"{owner.__module__}.{owner.__qualname__}"
            raise TypeError(f"{kind.__name__} may not be called '{name}': {taken_by} has that name")
    _OPS.update(dict.fromkeys(names, kind))


@cache
def load_dialect(dialect: str, file: str = "ops") -> None:
    import_module(f"dimopt.dialects.{dialect}.{file}")


def _op_files(dialects: Iterable[str]) -> list[tuple[str, str]]:
    return [(each, file) for each in dialects for file in ("ops", *_RARE_OPS.get(each, ()))]


def _load_owner(name: str) -> None:
    for dialect, file in _op_files(homes_of(name)):
        if name not in _OPS:
            load_dialect(dialect, file)


def homes_of(name: str) -> tuple[str, ...]:
    """The built-in dialects that might define an op or type of this name."""
    prefix = name.partition(".")[0]
    return (*([prefix] if prefix in DIALECTS else []), *_LATER_HOMES.get(prefix, ()))


def find_op(name: str) -> type[Operation] | None:
    """The class that defines `name`, today or in another era."""
    if name not in _OPS:
        if homes_of(name):
            _load_owner(name)
        else:
            load_installed_plugins()
    return _OPS.get(name)


def op_class(name: str) -> type[Operation]:
    """The class of an op that is known to exist, for code that may not import its dialect."""
    kind = find_op(name)
    assert kind, f"no op is called {name}"
    return kind


def all_ops() -> dict[str, type[Operation]]:
    """Every op by each of its names. This loads all dialects."""
    for dialect, file in _op_files(DIALECTS):
        load_dialect(dialect, file)
    return dict(sorted(_OPS.items()))


@cache
def load_installed_plugins() -> None:
    """Imports the modules that other packages list under the `dimopt.plugins` entry point."""
    from dimopt.ir.plugins import installed_plugins, load_plugin

    for module in installed_plugins():
        load_plugin(module)
