"""Finding and importing the modules by which other packages add ops, models and passes."""

from __future__ import annotations

import os
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from dimopt.ir.diagnostics import UsageError

ENTRY_POINT_GROUP = "dimopt.plugins"

_LOADED: dict[str, str] = {}
"""The name of each plug-in's module, and how the user named it."""


def load_plugin(name_or_path: str) -> None:
    """Imports a module by its name, or a `.py` file or a package's folder by its path."""
    is_path = name_or_path.endswith(".py") or os.sep in name_or_path
    try:
        if is_path:
            _load_path(name_or_path)
        else:
            _LOADED[name_or_path] = name_or_path
            import_module(name_or_path)
    except Exception as error:
        blame = plugin_at_fault(error)
        reason = f"{blame.place}: {type(error).__name__}: {error}" if blame else error
        raise UsageError(f"cannot load the plug-in '{name_or_path}': {reason}") from error


def _load_path(given: str) -> None:
    from importlib.util import find_spec, module_from_spec, spec_from_file_location

    path = os.path.abspath(given)
    folder, name = os.path.split(path.removesuffix(f"{os.sep}__init__.py").removesuffix(".py"))
    file = os.path.join(path, "__init__.py") if os.path.isdir(path) else path
    if not os.path.isfile(file):
        raise ImportError(f"there is no file '{file}'")
    if folder not in sys.path:
        sys.path.append(folder)  # It may import the files beside it, as a script may.
    name = name.replace(".", "_")
    if (taken := find_spec(name)) and taken.origin != file:  # Such as `types.py`.
        name = f"{name}_{zlib.crc32(os.fsencode(file)):x}"
    _LOADED[name] = given
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        if spec is None or spec.loader is None:
            raise ImportError("it is not a Python file")
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)


def loaded_plugins() -> list[str]:
    return [*_LOADED.values()]


class Blame(NamedTuple):
    plugin: str
    place: str
    """`file:line`."""


def plugin_at_fault(error: BaseException | None) -> Blame | None:
    """The plug-in whose code ran last before `error`, or that defines the error's `culprit`.

    That attribute, which an error may have, is a pass's class or a pattern's function.
    """
    import inspect
    import traceback

    places: list[tuple[str, str]] = []
    while error is not None:
        for frame, line in traceback.walk_tb(error.__traceback__):
            module = frame.f_globals.get("__name__", "")
            places.append((module, f"{frame.f_code.co_filename}:{line}"))
        if culprit := getattr(error, "culprit", None):
            with suppress(OSError, TypeError):
                line = inspect.getsourcelines(culprit)[1]
                places.append((culprit.__module__, f"{inspect.getfile(culprit)}:{line}"))
        error = error.__cause__
    for module, place in reversed(places):
        for name, given in _LOADED.items():
            if module.partition(".")[0] == name.partition(".")[0]:
                return Blame(given, place)
    return None


def installed_plugins() -> list[str]:
    if not _any_package_declares_plugins():
        return []
    from importlib.metadata import entry_points

    return sorted({point.module for point in entry_points(group=ENTRY_POINT_GROUP)})


def _any_package_declares_plugins() -> bool:
    """Looks before importing `importlib.metadata`, which takes longer than reading a small file."""
    heading = f"[{ENTRY_POINT_GROUP}]".encode()
    for folder in filter(os.path.isdir, (entry or "." for entry in sys.path)):
        for name in os.listdir(folder) if os.access(folder, os.R_OK) else ():
            if name.endswith((".dist-info", ".egg-info")):
                try:
                    with open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                        if heading in file.read():
                            return True
                except OSError:
                    continue
    return False
