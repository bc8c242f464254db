"""What a pass is, how it declares options, and what it is given while it runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from dimopt.ir import Diagnostic, FunctionLike, Location, Operation, UsageError, functions_in
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.registry import all_ops, find_op

T = TypeVar("T")


class WrongValueError(ValueError):
    """An option's parser was not given what it needs, which is, say, "a positive integer"."""

    def __init__(self, needed: str, text: str, hint: str = "") -> None:
        super().__init__(f"needs {needed}, got '{text}'{hint}")


def flag(text: str) -> bool:
    if text.lower() not in ("", "true", "1", "false", "0"):
        raise WrongValueError("true or false", text)
    return text.lower() in ("", "true", "1")


def integer_in(least: int | None, most: int | None, needed: str) -> Callable[[str], int]:
    """A parser of the integers in a closed range, which `needed` describes."""

    def parse(text: str) -> int:
        try:
            value = int(text)
        except ValueError:
            raise WrongValueError(needed, text) from None
        if (least is not None and value < least) or (most is not None and value > most):
            raise WrongValueError(needed, text)
        if abs(value) >> 63:
            raise WrongValueError(f"{needed} of at most 64 bits", text)
        return value

    return parse


integer = integer_in(None, None, "an integer")
non_negative = integer_in(0, None, "a non-negative integer")
positive = integer_in(1, None, "a positive integer")


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise WrongValueError(f"{', '.join(choices[:-1])} or {choices[-1]}", text)
        return text

    return parse


def op_name(text: str) -> str:
    """Today's name of an op, from its name in any era."""
    if kind := find_op(text):
        return kind.name
    raise WrongValueError("the name of an op", text, suggestion(text, all_ops()))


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
            except WrongValueError as problem:
                raise UsageError(f"{name} {problem}") from None
            except ValueError as problem:
                raise UsageError(f"{name} cannot be '{text}': {problem}") from None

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
