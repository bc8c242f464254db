"""A module that can be inspected, transformed, printed, run and checked."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from dimopt.api.queries import Queries, Relation, Term, ops_named
from dimopt.api.remarks import Remark
from dimopt.api.stages import Run, Stage
from dimopt.ir import Operation, UsageError, Value, entry_function, verify
from dimopt.ir.eras import ERA_BY_LABEL
from dimopt.rewrite import Pattern, PatternSet
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.conversion import convert_to_era
from dimopt.syntax.source import decode_source, text_source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from dimopt.analysis.lattice import IntFacts
    from dimopt.analysis.shapes import Size
    from dimopt.analysis.shapes.names import ModuleShapes
    from dimopt.check import Verdict
    from dimopt.ir.linear import Interval
    from dimopt.report.shapes import ShapeReport


class Module:
    """A verified MLIR module, from `parse` or `load`. A pipeline gives a new one.

    Its ops are for reading. To change them, use a pattern or a pass, which is given a copy.
    """

    def __init__(self, root: Operation, remarks: Sequence[Remark] = ()) -> None:
        self.operation = root
        """The `builtin.module` op."""
        self.remarks = tuple(remarks)
        """The warnings and remarks of the pipeline that made it."""

    def walk(self, *names: str) -> list[Operation]:
        """Its ops in the order of the text: all, or those called `linalg.matmul` or `linalg.*`."""
        return ops_named(self.operation, names)

    @cached_property
    def _queries(self) -> Queries:
        return Queries(self.operation)

    def facts(
        self, value: Value, axis: int | None = None, *, at: Operation | None = None
    ) -> IntFacts:
        """The range and the divisor of an integer, or of the size of an axis.

        A negative axis counts from the end. With `at`, the answer is for when that op runs.
        """
        return self._queries.facts(value, axis, at)

    def bounds(
        self, value: Value, axis: int | None = None, *, at: Operation | None = None
    ) -> Interval:
        """As `facts`, but the closed range that follows from relations between values too."""
        return self._queries.bounds(value, axis, at)

    def compare(
        self, lhs: Term, relation: Relation, rhs: Term, *, at: Operation | None = None
    ) -> bool | None:
        """True if the relation always holds, False if it never does, and None if that is unknown.

        Each side is a number, an integer value, or a size as `(value, axis)`.
        """
        return self._queries.compare(lhs, relation, rhs, at)

    def shapes(self, function: str | None = None) -> ShapeReport:
        """What `--shapes` reports: the dims, the constraints on them and the heavy ops."""
        from dimopt.report.shapes import ShapeReport

        return ShapeReport(entry_function(self.operation, function))

    def shape(self, value: Value) -> tuple[Size, ...]:
        """The size of each axis of a tensor or a memref, in terms of its function's dims."""
        shapes = self._shapes.around(value.owner)
        if shapes is None or not self.operation.contains(value.owner):
            raise UsageError(f"{value!r} is not in a function of this module")
        return shapes.shape(value)

    @cached_property
    def _shapes(self) -> ModuleShapes:
        from dimopt.analysis.shapes.names import ModuleShapes

        return ModuleShapes(self.operation)

    def run_pipeline(
        self,
        pipeline: Stage,
        *more: Stage,
        explain: bool = False,
        check_each: bool = False,
        allow_inconclusive: bool = False,
    ) -> Module:
        """The module after each stage in turn.

        A stage is text as for `--pass-pipeline`, a pass or a pattern of your own, or a function
        that changes the module's op in place. With `check_each`, a pass that changes the program's
        results raises a `DimoptError`. So does one that cannot be checked, unless that is allowed.
        """
        root = self.operation.clone()
        run = Run(explain, check_each, allow_inconclusive)
        return Module(root, run.stages(root, [pipeline, *more]))

    def apply_patterns(
        self,
        *patterns: Pattern | PatternSet,
        explain: bool = False,
        check_each: bool = False,
        allow_inconclusive: bool = False,
    ) -> Module:
        """The module once none of the patterns applies. It is folded and rid of dead ops too."""
        for each in patterns:
            if not isinstance(each, Pattern | PatternSet):
                raise UsageError(f"{each!r} is not a pattern; decorate it with dimopt.pattern")
        return self.run_pipeline(
            PatternSet("apply-patterns", patterns),
            explain=explain,
            check_each=check_each,
            allow_inconclusive=allow_inconclusive,
        )

    def check(
        self,
        after: Module,
        *,
        seed: int = 0,
        rtol: float = 0,
        atol: float = 0,
        ulp: float = 0,
        parameters: Sequence[str] = (),
    ) -> list[Verdict]:
        """Runs both modules on the same generated inputs, and gives each function's verdict.

        The options are those of `dimopt-check`. Each of `parameters` is `SCOPE=FILE` or `FILE`.
        """
        from dimopt.check import THOROUGH, Tolerance, check_modules
        from dimopt.interp.parameters import load_parameters

        if not isinstance(after, Module):
            raise UsageError(f"a module is checked against a Module, not a {type(after).__name__}")
        return check_modules(
            self.operation,
            after.operation,
            seed,
            THOROUGH,
            tolerance=Tolerance(rtol, atol, ulp),
            provider=load_parameters(parameters),
        )

    def to_text(
        self,
        *,
        syntax: Literal["mlir19", "mlir22", "mlir24"] | None = None,
        generic: bool = False,
        local_scope: bool = False,
        debug_info: bool = False,
    ) -> str:
        """The module as MLIR, by default in the era in which it was written."""
        root = self.operation
        if syntax is not None:
            if syntax not in ERA_BY_LABEL:
                raise UsageError(f"'{syntax}' is not mlir19, mlir22 or mlir24")
            convert_to_era(root := root.clone(), ERA_BY_LABEL[syntax])
        return print_op(root, PrintOptions(generic, local_scope, debug_info))

    def execute(
        self, function: str, *inputs: ArrayLike, parameters: Sequence[str] = ()
    ) -> list[NDArray[Any]]:
        """Runs a function in numpy, from freshly initialized globals, and gives its results."""
        from dimopt.interp.api import execute
        from dimopt.interp.parameters import load_parameters

        return execute(self.operation, function, inputs, provider=load_parameters(parameters))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<dimopt.Module from {self.operation.location.file}>"


def parse(text: str | bytes, name: str = "<input>") -> Module:
    """Reads and verifies MLIR. `name` is the file name in diagnostics."""
    source = decode_source(name, text) if isinstance(text, bytes) else text_source(name, text)
    root = read_module(source)
    verify(root)
    return Module(root)


def load(path: str | os.PathLike[str]) -> Module:
    """Reads and verifies a file."""
    with open(path, "rb") as file:
        return parse(file.read(), os.fspath(path))
