"""The `canonicalize` pass."""

from __future__ import annotations

from dimopt.ir import Diagnostic, Operation
from dimopt.passes.base import Context, Option, Pass, flag, integer_in, one_of, words
from dimopt.rewrite import CANONICALIZATION, Miss, Pattern, PatternSet
from dimopt.rewrite.builder import NO_LISTENER
from dimopt.rewrite.driver import DriverConfig, MissListener, apply_patterns


def _limit(text: str) -> int | None:
    number = integer_in(-1, None, "a count, or -1 for no limit")(text)
    return None if number == -1 else number


def _level(text: str) -> str:
    level = {"": "normal", "true": "normal", "false": "disabled"}.get(text, text)
    return one_of("disabled", "normal", "aggressive")(level)


def _names_or_all(text: str) -> tuple[str, ...]:
    return words(text) or ("all",)


class _MissLog(MissListener):
    """Keeps the last reason of each pattern for each op, for the ops or patterns in `names`."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = frozenset(names)
        self.reasons: dict[Operation, dict[str, Miss]] = {}

    def missed(self, op: Operation, pattern: Pattern, reason: Miss) -> None:
        if not self.names.isdisjoint(("all", op.name, pattern.name)):
            self.reasons.setdefault(op, {})[pattern.name] = reason

    def explain(self, root: Operation, context: Context) -> None:
        for op in root.walk():
            for name, reason in self.reasons.get(op, {}).items():
                message = f"{name} does not apply to '{op.name}': {reason}"
                context.explain(op.location, message, pattern=name, op=op.name, reason=str(reason))


class Canonicalize(Pass):
    """Folds constants, simplifies shapes and control flow, and removes dead code.

    Integer folds wrap at their width, and float folds round in their type. An op whose result would
    be undefined, such as a division by zero, is left alone. Equal constants are merged, and move to
    the top of their function.

    If patterns keep undoing each other, the pass stops with a warning that names them, and leaves
    valid IR. `--explain` counts how often each pattern applied, under the names that the options
    take.

    ```mlir
    func.func @main(%n: index) -> index {
      %c0 = arith.constant 0 : index
      %empty = tensor.empty(%n) : tensor<?x4xf32>
      %rows = tensor.dim %empty, %c0 : tensor<?x4xf32>
      %same = arith.addi %rows, %c0 : index
      return %same : index
    }
    ```
    """

    show_misses = Option[tuple[str, ...]](
        _names_or_all,
        (),
        "With --explain, say why patterns did not apply. It may list ops or patterns to show.",
    )
    disable_patterns = Option[tuple[str, ...]](
        words, (), "Leave out these patterns. Folds always apply."
    )
    enable_patterns = Option[tuple[str, ...]](words, (), "Apply only these patterns.")
    filter_dialects = Option[tuple[str, ...]](
        words, (), "Apply only the patterns on ops of these dialects."
    )
    max_iterations = Option[int | None](
        _limit, 10, "The most sweeps over a function. -1 sets no limit."
    )
    max_num_rewrites = Option[int | None](
        _limit, None, "The most rewrites in a sweep. By default, 50 for each op."
    )
    test_convergence = Option(flag, False, "Fail if a limit is reached.")
    top_down = Option(flag, True, "Visit the ops from first to last.")
    region_simplify = Option(_level, "normal", "With 'disabled', unreachable blocks are kept.")
    cse_between_iterations = Option(flag, False, "Merge equal ops after each sweep.")

    def run_on(self, op: Operation, context: Context) -> None:
        config = DriverConfig(
            self.max_iterations,
            self.max_num_rewrites,
            self.top_down,
            self.region_simplify != "disabled",
            self.cse_between_iterations,
        )
        patterns = PatternSet("canonicalize", [CANONICALIZATION], where=self._is_enabled)
        log = _MissLog(self.show_misses) if self.show_misses and context.explains else None
        result = apply_patterns(op, patterns, log or NO_LISTENER, config)
        context.count(op, result.hits)
        if log:
            log.explain(op, context)
        for stop in result.unconverged:
            if self.test_convergence:
                context.emit(Diagnostic("error", stop.scope.location, str(stop)))
            elif (self.max_iterations, self.max_num_rewrites) == (10, None):
                context.emit(Diagnostic("warning", stop.scope.location, str(stop)))
            else:  # The user set the limit.
                context.explain(stop.scope.location, str(stop))

    def _is_enabled(self, pattern: Pattern, op: Operation) -> bool:
        if self.filter_dialects and op.name.partition(".")[0] not in self.filter_dialects:
            return False
        is_chosen = not self.enable_patterns or pattern.name in self.enable_patterns
        return is_chosen and pattern.name not in self.disable_patterns
