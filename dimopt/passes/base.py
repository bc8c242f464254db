"""What a pass is, how it declares options, and what it is given while it runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from dimopt.ir import Diagnostic, FunctionLike, Location, Operation, UsageError, functions_in
from dimopt.ir.diagnostics import suggestion

T = TypeVar("T")


def flag(text: str) -> bool:
    if text.lower() not in ("", "true", "1", "false", "0"):
        raise ValueError("it takes true or false")
    return text.lower() in ("", "true", "1")


def integer(text: str) -> int:
    try:
        value = int(text)
    except ValueError:
        raise ValueError("it takes an integer") from None
    if abs(value) >> 63:
        raise ValueError("it takes an integer of at most 64 bits")
    return value


def positive(text: str) -> int:
    if (number := integer(text)) < 1:
        raise ValueError("it must be at least 1")
    return number


def words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(",") if word.strip())


def integers(text: str) -> tuple[int, ...]:
    return tuple(map(integer, words(text)))


class Option(Generic[T]):
    """`max_factor = Option(integer, 0, "...")` is `max-factor=N`. `parse` raises ValueError."""

    def __init__(self, parse: Callable[[str], T], default: T, description: str) -> None:
        self.parse = parse
        self.default = default
        self.description = description

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name.rstrip("_").replace("_", "-")

    def __get__(self, instance: Pass, owner: type) -> T:
        value: T = instance.settings.get(self.name, self.default)
        return value


class Context:
    """Shared by the passes of one run."""

    def __init__(self, emit: Callable[[Diagnostic], None], explains: bool = False) -> None:
        self.emit = emit
        """Reports a diagnostic and goes on. After an error, the run stops once the pass ends."""
        self.explains = explains
        self.pass_name = ""
        self.explanations: list[tuple[Diagnostic, dict[str, object]]] = []
        self.statistics: Counter[str] = Counter()
        """How often each kind of rewrite was made."""
        self.conclusions: list[str] = []
        """What the passes achieved, in a line each, for a pass that runs others to pass on."""
        self.shared: dict[str, Any] = {}
        """What one pass leaves for a later one, such as a preloaded library."""

    def explain(self, location: Location, message: str, **details: object) -> None:
        """A remark for `--explain`. `details` must suit JSON, and show in `--explain=json`."""
        if self.explains:
            remark = Diagnostic("remark", location, message)
            self.explanations.append((remark, {"pass": self.pass_name, **details}))

    def conclude(self, location: Location, message: str, **details: object) -> None:
        """Explains what a pass achieved as a whole."""
        self.conclusions.append(message)
        self.explain(location, message, **details)

    def count(self, anchor: Operation, hits: Mapping[str, int]) -> None:
        """Adds to the statistics, and explains them as one remark."""
        self.statistics.update(hits)
        if self.explains:
            listed = ", ".join(f"{name} x{count}" for name, count in sorted(hits.items()))
            self.explain(anchor.location, f"{self.pass_name}: {listed or 'no change'}", counts=hits)


class Pass:
    """The first line of a subclass's docstring is its summary in `--list-passes`."""

    keeps_meaning: ClassVar[bool] = True
    """False for a pass whose output `--check-each` cannot compare with its input."""

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        self.settings: dict[str, Any] = {}
        options = self.options()
        for name, text in (settings or {}).items():
            if name not in options:
                known = f"; its options are {', '.join(options)}" if options else "; it has none"
                raise UsageError(f"no option '{name}'{suggestion(name, options) or known}")
            try:
                self.settings[name] = options[name].parse(text)
            except ValueError as problem:
                raise UsageError(f"'{text}' is no value for '{name}': {problem}") from None

    @classmethod
    def options(cls) -> dict[str, Option[Any]]:
        members = [member for base in reversed(cls.__mro__) for member in vars(base).values()]
        return {member.name: member for member in members if isinstance(member, Option)}

    def targets(self, anchors: Sequence[Operation]) -> Sequence[Operation]:
        """What it runs on, given the ops at its place in the pipeline."""
        return anchors

    def run(self, targets: Sequence[Any], context: Context) -> None:
        """Override this to share work among the targets, or else `run_on`."""
        for target in targets:
            self.run_on(target, context)

    def run_on(self, op: Any, context: Context) -> None:
        raise NotImplementedError


class FunctionPass(Pass):
    """Runs on each function with a body at or under its place, however deeply nested."""

    def targets(self, anchors: Sequence[Operation]) -> Sequence[FunctionLike]:
        return [function for anchor in anchors for function in functions_in(anchor)]


class ModulePass(Pass):
    """Runs on a symbol table as a whole."""

    def targets(self, anchors: Sequence[Operation]) -> Sequence[Operation]:
        for anchor in anchors:
            if isinstance(anchor, FunctionLike):
                raise UsageError(f"it runs on a module, and cannot be nested in '{anchor.name}'")
        return anchors


class EntryPass(ModulePass):
    """Runs on a module, and changes the function that computes its model."""

    function = Option(
        str, "", "The function's name. By default `main`, or else the only public one."
    )
