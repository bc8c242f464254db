"""The rules that keep start-up quick and the engines free of dialects."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import dimopt
from dimopt.ir.interfaces import DEFERRED, FOLD, INTERFACES, PATTERNS
from dimopt.ir.registry import DIALECTS, all_ops

PACKAGE = Path(dimopt.__file__).parent
LAYERS = [
    "ir",
    "syntax",
    "rewrite",
    "analysis",
    "interfaces",
    "interp",
    "dialects",
    "transforms",
    "lowering",
    "transform_interpreter",
    "passes",
    "check",
    "reduce",
    "report",
    "api",
    "cli",
]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom | ast.Import):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, _, rest = (prefix + alias.name).partition(".")
                if package == "dimopt" and rest.partition(".")[0] in LAYERS:
                    yield rest.partition(".")[0]


def test_each_layer_imports_only_from_those_before_it():
    violations = [
        f"{path.relative_to(PACKAGE)} imports {other}"
        for rank, layer in enumerate(LAYERS)
        for path in [*PACKAGE.glob(f"{layer}/**/*.py"), *PACKAGE.glob(f"{layer}.py")]
        for other in imported_layers(path)
        if LAYERS.index(other) > rank
    ]
    assert violations == []


def test_every_folder_is_a_layer_or_a_listed_dialect():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)
    assert {path.parent.name for path in PACKAGE.glob("dialects/*/ops.py")} == set(DIALECTS)


@pytest.mark.parametrize("interface", INTERFACES, ids=str)
def test_promises_and_models_match_both_ways(interface):
    for dialect in DIALECTS:
        if find_spec(module := f"dimopt.dialects.{dialect}.{interface.file}"):
            import_module(module)
    ours = [kind for kind in all_ops().values() if kind.__module__.startswith("dimopt.")]
    promised = {kind.name for kind in ours if interface.promised_files(kind)}
    modelled = {kind.name for kind in ours if interface.load(kind)}
    assert promised == modelled != set()


def test_a_deferred_file_lists_exactly_the_ops_that_it_has_models_for():
    kinds = set(all_ops().values())
    for kind in kinds:  # Then no model is missed for not being imported yet.
        PATTERNS.load(kind)
    modelled = {
        (getattr(model, "rewrite", model).__module__, kind.name)
        for kind in kinds
        for model in (*FOLD.load(kind), *PATTERNS.load(kind))
    }
    listed = {(file, name) for (_, name), file in DEFERRED.items()}
    assert {pair for pair in modelled if pair[0] in DEFERRED.values()} == listed != set()


def test_canonicalize_imports_nothing_for_ops_that_a_file_lacks():
    program = """
import sys, dimopt
dimopt.load(sys.argv[1]).run_pipeline("canonicalize")
print(*sys.modules)
"""
    example = PACKAGE.parent / "examples" / "mlp.mlir"
    loaded = subprocess.check_output([sys.executable, "-c", program, example], text=True).split()
    assert "dimopt.dialects.linalg.patterns" in loaded
    unused = ["linalg.convolutions", "memref.views", "tensor.element_patterns", "ub.ops"]
    assert [name for name in unused if f"dimopt.dialects.{name}" in loaded] == []


def test_a_run_with_no_execution_never_imports_numpy():
    program = """
import sys, dimopt
module = dimopt.parse(open(sys.argv[1]).read())
module.run_pipeline("block-dynamic-dims,int-range-optimizations,canonicalize,cse").to_text()
print(sorted({"numpy", "dimopt.dialects.gpu.ops", "dimopt.dialects.vector.ops"} & sys.modules.keys()))
"""
    example = PACKAGE.parent / "examples" / "mlp.mlir"
    done = subprocess.run([sys.executable, "-c", program, example], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def imported_modules(path, modules):
    """Those imported only for annotations, or inside a function, count too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in modules else node.module


def test_there_is_no_import_cycle_outside_the_core_of_the_ir():
    paths = [path for layer in LAYERS[1:] for path in PACKAGE.glob(f"{layer}/**/*.py")]
    modules = {module_name(path): path for path in paths}
    graph = {name: {*imported_modules(path, modules)} for name, path in modules.items()}
    assert list(TopologicalSorter(graph).static_order())  # A cycle raises, and is named.


def test_there_is_no_import_cycle_between_dialects():
    """The one way back is that tensor's models compute sizes with affine ops, as upstream's do."""
    allowed = {"tensor.dim_patterns", "tensor.size_builder", "tensor.tiling"}
    graph = {dialect: set() for dialect in DIALECTS}
    for path in PACKAGE.glob("dialects/*/*.py"):
        ours = path.parent.name
        for module in imported_modules(path, ()):
            theirs = module.split(".")[2] if module.startswith("dimopt.dialects.") else ours
            if theirs != ours and not (theirs == "affine" and f"{ours}.{path.stem}" in allowed):
                graph[ours].add(theirs)
    assert list(TopologicalSorter(graph).static_order())
