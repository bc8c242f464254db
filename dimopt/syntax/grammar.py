"""Runs Lark's tables for `grammar.lark` over tokens, and puts refusals in MLIR's words."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache
from typing import TYPE_CHECKING, Any

from dimopt.ir.diagnostics import DimoptError
from dimopt.syntax.tables import Rule, load_tables

if TYPE_CHECKING:
    from dimopt.syntax.cursor import Cursor

# The first of these terminals that the grammar would have accepted names what was expected.
_EXPECTATIONS = {
    "DENSE": "attribute value",
    "WHOLE_ATTRIBUTE": "attribute value",
    "CALLSITE": "location instance",
    "VARIABLE": "affine expression",
    "TYPE": "non-function type",
    "WHOLE_TYPE": "non-function type",
    "CUSTOM_OPS": "operation name in quotes",
    "VALUE": "SSA operand",
    "BLOCK": "block name",
    "NAME": "bare identifier",
    "SYMBOL": "symbol reference",
    "INTEGER": "integer value",
}


class Token:
    """A terminal with its value, and the place of its first word."""

    __slots__ = ("cursor", "position", "type", "value")

    def __init__(self, terminal: str, value: Any, position: int, cursor: Cursor) -> None:
        self.type = terminal
        self.value = value
        self.position = position
        self.cursor = cursor

    def error(self, message: str) -> DimoptError:
        return self.cursor.error(message, self.position)


@cache
def _actions() -> dict[str, Callable[[list[Any]], Any] | None]:
    """By name. A rule that is spliced into others has none."""
    from dimopt.syntax.actions import Actions

    actions = Actions()
    return {rule[3]: getattr(actions, rule[3], None) for rule in load_tables().rules}


class Parse:
    """One run of the grammar from a start rule."""

    def __init__(self, start: str) -> None:
        self._tables = load_tables()
        first, self._last = self._tables.first_and_last[start]
        self._stack = [first]
        self._values: list[Any] = []
        self.accepted: Container[str] = self._tables.states[first]
        """The terminals that may come next."""

    def feed(self, token: Token) -> Any:
        """Feeding `$END` gives the start rule's value."""
        states, stack, terminal = self._tables.states, self._stack, token.type
        while (step := states[stack[-1]].get(terminal)) is not None:
            if step >= 0:
                stack.append(step)
                self._values.append(token)
                self.accepted = states[step]
                return None
            self._reduce(self._tables.rules[~step])
            if stack[-1] == self._last and terminal == "$END":
                return self._values[-1]
        raise token.error(f"expected {self._expectation()}")

    def _reduce(self, rule: Rule) -> None:
        name, length, picks, action_name, lone_child_replaces = rule
        stack, values = self._stack, self._values
        start = len(values) - length
        children: list[Any] = []
        for pick in picks:
            if pick is None:
                children.append(None)
            elif not pick[1]:
                children.append(values[start + pick[0]])
            elif children:
                children += values[start + pick[0]]
            else:
                children = values[start + pick[0]]  # Copying it would make long lists quadratic.
        del values[start:], stack[start + 1 :]
        if lone_child_replaces and len(children) == 1:
            values.append(children[0])
        else:
            action = _actions()[action_name]
            values.append(action(children) if action else children)
        stack.append(self._tables.states[stack[-1]][name])

    def _would_take(self, terminal: str) -> bool:
        """Exact, where `accepted` also has what the table allows only in another context."""
        states, stack = self._tables.states, list(self._stack)
        while (step := states[stack[-1]].get(terminal)) is not None and step < 0:
            name, length, *_ = self._tables.rules[~step]
            del stack[len(stack) - length :]
            stack.append(states[stack[-1]][name])
        return step is not None

    def _expectation(self) -> str:
        accepted = set(filter(self._would_take, self._tables.states[self._stack[-1]]))
        for terminal, description in _EXPECTATIONS.items():
            if terminal in accepted:
                return description
        words = [word for word, terminal in self._tables.literals.items() if terminal in accepted]
        closers = [word for word in words if word in ",)]}>"]
        if ":" in words and not closers:
            return "':'"
        return " or ".join(f"'{word}'" for word in sorted(closers or words)) or "nothing more"
