"""Finding and importing the modules by which other packages add ops, models and passes."""

from __future__ import annotations

import os
import sys
from importlib import import_module

from dimopt.ir.diagnostics import UsageError

ENTRY_POINT_GROUP = "dimopt.plugins"


def load_plugin(module: str) -> None:
    try:
        import_module(module)
    except Exception as error:
        raise UsageError(f"cannot load the plug-in '{module}': {error}") from error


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
