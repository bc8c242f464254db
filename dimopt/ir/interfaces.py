"""Promised interfaces: what an engine may ask of an op without knowing its dialect.

An op lists the interfaces it has in `promises`. Each one's model lives in a file of the dialect's
package, which is imported on the first request.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from dimopt.ir.operation import Operation
from dimopt.ir.registry import load_installed_plugins

Model = Callable[..., Any]
ModelT = TypeVar("ModelT", bound=Model)


class Interface:
    def __init__(self, name: str, file: str) -> None:
        self.name = name
        self.file = file
        self.models: dict[type[Operation], list[Model]] = {}
        self._resolved: dict[type[Operation], tuple[Model, ...]] = {}

    def model(self, *kinds: type[Operation]) -> Callable[[ModelT], ModelT]:
        """Registers the decorated function or class for these ops, or these families of ops."""

        def register(model: ModelT) -> ModelT:
            for kind in kinds:
                self.models.setdefault(kind, []).append(model)
            self._resolved.clear()
            return model

        return register

    def of(self, op: Operation) -> Model | None:
        """The op's most specific model. With no promise and no model, None: assume nothing."""
        models = self._resolved.get(type(op))
        if models is None:
            models = self.all_of(op)
        return models[0] if models else None

    def all_of(self, op: Operation) -> tuple[Model, ...]:
        """Each model of the op's class, and then those of its bases."""
        kind = type(op)
        models = self._resolved.get(kind)
        if models is None:
            models = self.load(kind)
            if not models and self in kind.promises:
                raise op.error(
                    f"promises the {self.name} interface, but "
                    f"{self.module_for(kind).replace('.', '/')}.py has no model for it"
                )
            self._resolved[kind] = models
        return models

    def module_for(self, kind: type[Operation]) -> str:
        """The module that should hold the model: a sibling of the one that defines the op."""
        package = kind.__module__.rpartition(".")[0]
        return f"{package}.{self.file}" if package else self.file

    def load(self, kind: type[Operation]) -> tuple[Model, ...]:
        load_installed_plugins()
        if find_spec(module := self.module_for(kind)):
            import_module(module)
        return tuple(model for base in kind.__mro__ for model in self.models.get(base, ()))

    def __repr__(self) -> str:
        return self.name


CONVERT = Interface("convert", "convert")
"""`(op, era) -> None`: rewrites the op in place of what `era` cannot spell."""
FOLD = Interface("fold", "patterns")
"""`(op) -> Folded`: existing values or constants for its results. See `rewrite.folding`."""
PATTERNS = Interface("patterns", "patterns")
"""Any number of `(op, rewriter) -> Outcome` for `canonicalize`. See `rewrite.patterns`."""
FACTS = Interface("facts", "facts")
"""Ranges and congruences of its integers and axes. See `analysis`."""
BOUNDS = Interface("bounds", "bounds")
"""Linear constraints on its integers and axes. See `analysis`."""
STRUCTURE = Interface("structure", "structure")
"""`(op) -> Structure`: the op as a loop nest. See `ir.structure`."""
EXECUTE = Interface("execute", "execute")
"""What it computes. See `interp`."""

INTERFACES = (CONVERT, FOLD, PATTERNS, FACTS, BOUNDS, STRUCTURE, EXECUTE)
