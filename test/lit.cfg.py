"""Configures lit. Tests that need a real tool say `REQUIRES: mlir-opt` or `mlir-runner`."""

import os
import shutil
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]  # lit runs this file with `config` already set.
root = Path(__file__).resolve().parent.parent

config.name = "dimopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs", "golden", "unit"]
config.test_source_root = str(root / "test")
config.test_exec_root = str(root / "build" / "lit")

config.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
for variable in ("HOME", "XDG_CACHE_HOME", "PYTHONPYCACHEPREFIX"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

config.substitutions += [("%python", sys.executable), ("%root", str(root))]
for tool in ("mlir-opt", "mlir-runner"):
    if path := shutil.which(f"{tool}-22"):
        config.available_features.add(tool)
        config.substitutions.append((f"%{tool}", path))
