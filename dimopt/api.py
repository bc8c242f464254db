"""The Python API: parse, run a pipeline, print and execute."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from dimopt.ir import Diagnostic, DimoptError, Operation, UsageError, verify
from dimopt.ir.eras import ERA_BY_LABEL
from dimopt.passes.base import Context
from dimopt.passes.manager import run_steps
from dimopt.passes.pipeline import parse_pipeline
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.conversion import convert_to_era
from dimopt.syntax.source import decode_source, text_source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class Module:
    """A verified MLIR module, from `parse`. It never changes: a pipeline gives a new one."""

    def __init__(self, root: Operation, remarks: Sequence[str] = ()) -> None:
        self._root = root
        self.remarks = tuple(remarks)
        """The warnings and remarks of the pipeline that made it, as `dimopt` prints them."""

    def run_pipeline(self, pipeline: str, *, explain: bool = False) -> Module:
        """The module after `pipeline`, which is written as for `--pass-pipeline`."""
        steps, root = parse_pipeline(pipeline), self._root.clone()
        emitted: list[Diagnostic] = []
        context = Context(emitted.append, explain)
        for step in steps:
            run_steps(root, [step], context)
            for diagnostic in emitted:
                if diagnostic.fails_the_run:
                    raise DimoptError(diagnostic.location, diagnostic.message)
        emitted += [remark for remark, _ in context.explanations]
        return Module(root, [str(diagnostic) for diagnostic in emitted])

    def to_text(
        self,
        *,
        syntax: Literal["mlir19", "mlir22", "mlir24"] | None = None,
        generic: bool = False,
        local_scope: bool = False,
        debug_info: bool = False,
    ) -> str:
        """The module as MLIR, by default in the era in which it was written."""
        root = self._root
        if syntax is not None:
            if syntax not in ERA_BY_LABEL:
                raise UsageError(f"'{syntax}' is not mlir19, mlir22 or mlir24")
            convert_to_era(root := root.clone(), ERA_BY_LABEL[syntax])
        return print_op(root, PrintOptions(generic, local_scope, debug_info))

    def execute(self, function: str, *inputs: ArrayLike) -> list[NDArray[Any]]:
        """Runs a function in numpy, from freshly initialized globals, and gives its results."""
        from dimopt.interp.api import execute

        return execute(self._root, function, inputs)

    def __str__(self) -> str:
        return self.to_text()


def parse(text: str | bytes, name: str = "<input>") -> Module:
    """Reads and verifies MLIR. `name` is the file name in diagnostics."""
    source = decode_source(name, text) if isinstance(text, bytes) else text_source(name, text)
    root = read_module(source)
    verify(root)
    return Module(root)
