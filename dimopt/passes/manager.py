"""Runs the steps of a pipeline, verifying the module after each."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import DimoptError, Operation, UsageError, verify
from dimopt.passes.base import Context
from dimopt.passes.pipeline import Step


class InternalError(Exception):
    """A pass crashed, or left the IR invalid. It is a bug in dimopt or in a plug-in."""

    def __init__(self, step: Step, cause: Exception) -> None:
        what = "made invalid IR" if isinstance(cause, DimoptError) else "crashed"
        detail = cause if isinstance(cause, DimoptError) else f"{type(cause).__name__}: {cause}"
        super().__init__(f"the pass '{step.name}' {what}: {detail}")
        self.culprit = type(step.action)


class PassInstrumentation:
    """Is called around each step that has something to run on."""

    def before(self, step: Step, root: Operation) -> None:
        pass

    def after(self, step: Step, root: Operation) -> None:
        pass


def run_steps(
    root: Operation,
    steps: Sequence[Step],
    context: Context,
    instrumentations: Sequence[PassInstrumentation] = (),
    verify_each: bool = True,
) -> bool:
    """Returns whether any step found an op to run on."""
    has_run = False
    for step in steps:
        try:
            targets = step.action.targets(step.anchors(root))
        except UsageError as problem:
            raise UsageError(f"pass '{step.name}': {problem}") from None
        if not targets:
            continue
        has_run, context.pass_name = True, step.name
        for instrumentation in instrumentations:
            instrumentation.before(step, root)
        try:
            step.action.run(targets, context)
        except (DimoptError, UsageError, OSError, MemoryError):
            raise
        except Exception as crash:
            raise InternalError(step, crash) from crash
        try:
            if verify_each:
                verify(root)
        except Exception as fault:
            raise InternalError(step, fault) from fault
        for instrumentation in reversed(instrumentations):
            instrumentation.after(step, root)
    return has_run
