"""The passes by name. A pass's module is imported only when it is asked for."""

from __future__ import annotations

import re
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
    "inline",
    "int-range-optimizations",
    "linalg-generalize-named-ops",
    "loop-invariant-code-motion",
    "lower-affine",
    "lower-to-upstream",
    "multiway-split",
    "optimize-dynamic-dims",
    "pack-contractions",
    "pad-dynamic-dims",
    "print-dim-facts",
    "print-op-stats",
    "resolve-shaped-type-result-dims",
    "sccp",
    "simplify-bounds",
    "specialize-dims",
    "strip-debuginfo",
    "symbol-dce",
    "test-affine-reify-value-bounds",
    "transform-erase-schedule",
    "transform-interpreter",
    "transform-preload-library",
    "version-dynamic-dims",
)

UPSTREAM_NAMES = {
    "iree-codegen-block-dynamic-dimensions": "block-dynamic-dims",
    "iree-flow-expand-variable-dynamic-dims": "expand-variable-dims",
    "resolve-ranked-shaped-type-result-dims": "resolve-shaped-type-result-dims",
    "test-transform-dialect-erase-schedule": "transform-erase-schedule",
}

_UPSTREAM_FAMILIES = (
    r"(acc|affine|amdgpu|arith|arm|async|buffer|bufferization|convert|finalize|fold|gpu|iree|lift"
    r"|linalg|llvm|lower|math|memref|mlprogram|normalize|nvgpu|nvvm|omp|openacc|remove|resolve|rocdl"
    r"|scf|shape|shard|sharding|sparse|spirv|stablehlo|test|torch|tosa|xegpu|xevm)-"
    r"|.*(buffer|empty-tensor|sparsifi|memref)"
    r"|(control-flow-sink|duplicate-function-elimination|expand-realloc|expand-strided-metadata"
    r"|generate-runtime-verification|loop-invariant-subset-hoisting|mem2reg|print-ir"
    r"|reconcile-unrealized-casts|reify-result-shapes|simplify-depthwise-conv|sroa|symbol-privatize"
    r"|topological-sort|transform-dialect-check-uses|transform-infer-effects|view-op-graph)$"
)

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


def refuse_upstream_pass(name: str) -> None:
    """Raises if an unknown name is like those of MLIR's or IREE's passes, and no slip for ours."""
    slips = (ours for ours in (*pass_names(), *UPSTREAM_NAMES) if abs(len(ours) - len(name)) < 3)
    if re.match(_UPSTREAM_FAMILIES, name) and not suggestion(name, slips, 0.9):
        tool = "iree-opt" if name.startswith("iree-") else "mlir-opt"
        raise UsageError(
            f"'{name}' looks like an upstream pass, which dimopt does not have; run it with {tool}"
        )


def find_pass(name: str) -> type[Pass]:
    name = UPSTREAM_NAMES.get(name, name)
    if name in _BUILT_IN:
        module = import_module(f"dimopt.passes.{name.replace('-', '_')}")
        kind: type[Pass] = getattr(module, name.title().replace("-", ""))
        return kind
    if name not in pass_names():
        refuse_upstream_pass(name)
        hint = suggestion(name, [*pass_names(), *UPSTREAM_NAMES], 0.75) or "; see --list-passes"
        raise UsageError(f"'{name}' is not a pass{hint}")
    return _ADDED[name]
