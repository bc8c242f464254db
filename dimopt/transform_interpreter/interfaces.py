"""What the interpreter asks of the ops of a script, and of the pass that runs it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from dimopt.dialects.transform.ops import NamedSequenceOp
from dimopt.ir import Attribute, Diagnostic, DimoptError, Location, Operation, Value
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.interfaces import Interface

Payload = Sequence[Operation | Attribute]
"""The ops that a handle stands for, or the attributes that a param does."""

# The models use the transforms, which the dialects may not import. So no op promises these
# interfaces; a model registers itself when this package, or a plug-in, is imported.
STEP = Interface("step", "steps", "op", "state")
"""`(op, state) -> Sequence[Payload] | None`: runs a step, and gives each result's payload."""
PATTERN_SET = Interface("pattern set", "steps", "op")
"""`(op) -> PatternSet`: the patterns that an op in the body of `apply_patterns` stands for."""


class Host(Protocol):
    """What a script needs from the pipeline around it."""

    @property
    def library(self) -> Mapping[str, NamedSequenceOp]:
        """The sequences that define those which the script only declares."""

    def emit(self, diagnostic: Diagnostic) -> None: ...

    def explain(self, location: Location, message: str, **details: object) -> None: ...

    def has_pass(self, name: str) -> bool: ...

    def make_pass(self, name: str, options: str) -> Callable[[Operation], None]:
        """A function that runs the pass on an op. Either may raise a `UsageError`."""


class SilenceableError(DimoptError):
    """A step did not apply, and `failures(suppress)` may go on. Any other error is definite."""


def silenceable(op: Operation, message: str, *notes: tuple[Operation | Value, str]) -> DimoptError:
    error = SilenceableError(op.location, message)
    for place, note in notes:
        error.with_note(place.location, note)
    return error


def unknown_step(op: Operation) -> DimoptError:
    known = [kind.name for interface in (STEP, PATTERN_SET) for kind in interface.models]
    hint = suggestion(op.name, [name for name in known if name != op.name], cutoff=0.93)
    return op.error(f"is not a transform op that dimopt can run{hint}")
