"""The stages of a pipeline that is put together in Python. None of them is registered anywhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from dimopt.api.queries import current_name
from dimopt.api.remarks import Remark
from dimopt.ir import Diagnostic, DimoptError, Operation, UsageError
from dimopt.passes.base import Context, Pass
from dimopt.passes.manager import InternalError, PassInstrumentation, run_steps
from dimopt.passes.pipeline import Step, parse_pipeline
from dimopt.rewrite import Pattern, PatternSet
from dimopt.rewrite.driver import apply_patterns
from dimopt.rewrite.patterns import Rewrite

Stage = str | Pass | type[Pass] | Pattern | PatternSet | Callable[[Operation], object]
"""A textual pipeline, a pass, patterns, or a function that changes the module's op in place."""


def pattern(*op_names: str, benefit: int = 1) -> Callable[[Rewrite], Pattern]:
    """Makes a function `(op, rewriter)` a pattern that is tried on the ops with these names.

    It applies only where it is given to `Module.apply_patterns` or `Module.run_pipeline`.
    """
    if not op_names or not all(isinstance(name, str) for name in op_names):
        raise UsageError('a pattern needs the names of its ops, as in @pattern("arith.addi")')
    roots = [*map(current_name, op_names)]
    return lambda rewrite: Pattern(rewrite, *roots, benefit=benefit)


class _ApplyPatterns(Pass):
    def __init__(self, patterns: PatternSet) -> None:
        super().__init__()
        self.patterns = patterns

    def run_on(self, op: Operation, context: Context) -> None:
        hits, unconverged = apply_patterns(op, self.patterns)
        context.count(op, hits)
        for stop in unconverged:
            context.emit(Diagnostic("warning", stop.scope.location, str(stop)))


class _CallFunction(Pass):
    def __init__(self, function: Callable[[Operation], object]) -> None:
        super().__init__()
        self.function = function

    def run_on(self, op: Operation, context: Context) -> None:
        self.function(op)


def _steps_of(stage: Stage) -> Sequence[Step]:
    if isinstance(stage, str):
        return parse_pipeline(stage)
    if isinstance(stage, Pattern | PatternSet):
        return [Step(stage.name, "", _ApplyPatterns(PatternSet(stage.name, [stage])))]
    if isinstance(stage, type) and issubclass(stage, Pass):
        return _steps_of(stage())
    if isinstance(stage, Pass):
        return [Step(type(stage).__name__, "", stage)]
    if not callable(stage):
        raise UsageError(f"{stage!r} is not a pipeline, a pass, a pattern or a function")
    return [Step(getattr(stage, "__name__", "function"), "", _CallFunction(stage))]


class Run:
    """One run of a pipeline, which gathers its remarks and raises its first error."""

    def __init__(self, explain: bool, check_each: bool, allow_inconclusive: bool) -> None:
        self._emitted: list[Diagnostic] = []
        self._context = Context(self._emitted.append, explain)
        self._instrumentations = [_checker(self._context)] if check_each else []
        self._allow_inconclusive = allow_inconclusive

    def stages(self, root: Operation, stages: Sequence[Stage]) -> list[Remark]:
        """Changes `root` in place. An error in a stage of the user's own is raised as it is."""
        steps = [(step, stage) for stage in stages for step in _steps_of(stage)]
        remarks = []
        for step, stage in steps:
            try:
                run_steps(root, [step], self._context, self._instrumentations)
            except InternalError as failure:
                if isinstance(stage, str):
                    raise
                raise _own_fault(step, failure) from None
            self._raise_first_error()
            remarks += [Remark.of(diagnostic, step.name, {}) for diagnostic in self._emitted]
            self._emitted.clear()
        for diagnostic, fields in self._context.explanations:
            remarks.append(Remark.of(diagnostic, str(fields.pop("pass")), fields))
        return remarks

    def _raise_first_error(self) -> None:
        for diagnostic in self._emitted:
            if diagnostic.fails_the_run:
                error = DimoptError(diagnostic.location, diagnostic.message)
                error.diagnostic = diagnostic
                raise error
        if self._context.statistics["check-inconclusive"] and not self._allow_inconclusive:
            warning = self._emitted[-1]  # The checker speaks after the pass.
            advice = "allow_inconclusive=True accepts that"
            raise DimoptError(warning.location, f"{warning.message}; {advice}")


def _checker(context: Context) -> PassInstrumentation:
    from dimopt.check import CheckOptions
    from dimopt.check.instrumentation import CheckEach

    return CheckEach(context, CheckOptions())


def _own_fault(step: Step, failure: InternalError) -> BaseException:
    cause = failure.__cause__ or failure
    if isinstance(cause, DimoptError):
        cause.with_note(cause.diagnostic.location, f"'{step.name}' left the IR like this")
    return cause
