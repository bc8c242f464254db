"""Promised interfaces: what an engine may ask of an op without knowing its dialect.

An op, or a base of its family, lists interfaces in `promises`. Each one's model lives in a
file beside that class, which is imported on the first request.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from dimopt.ir.operation import Operation
from dimopt.ir.registry import load_installed_plugins

Model = Callable[..., Any]
ModelT = TypeVar("ModelT", bound=Model)

DEFERRED: dict[tuple[str, str], str] = {}
"""For a file of models and the name of an op, the file that has more of that op's models."""


def defer_models(module: str, **op_names: str) -> None:
    """Lets `module` leave models to files beside it, which a run imports only if it needs them.

    Each keyword names such a file, and lists all the ops that it has models for.
    """
    package = module.rpartition(".")[0]
    for file, names in op_names.items():
        for name in names.split():
            DEFERRED[module, name] = f"{package}.{file}"


class Interface:
    def __init__(self, name: str, file: str, *parameters: str) -> None:
        """`file` is the module that holds a dialect's models, which take `parameters`."""
        self.name = name
        self.file = file
        self.parameters = parameters
        self.models: dict[type[Operation], list[Model]] = {}
        self._resolved: dict[type[Operation], tuple[Model, ...]] = {}

    def model(self, *kinds: type[Operation]) -> Callable[[ModelT], ModelT]:
        """Registers the decorated function or class for these ops, or these families of ops."""

        def register(model: ModelT) -> ModelT:
            if self.parameters and not getattr(model, "__module__", "").startswith("dimopt."):
                self._check_signature(model)
            for kind in kinds:
                self.models.setdefault(kind, []).append(model)
            self._resolved.clear()
            return model

        return register

    def _check_signature(self, model: Model) -> None:
        """Refuses a plug-in's model now, or its first call would look like a fault of dimopt's."""
        from inspect import signature

        try:
            signature(model).bind(*self.parameters)
        except TypeError:
            wanted = f"({', '.join(self.parameters)})"
            raise TypeError(f"a model of the {self.name} interface must take {wanted}") from None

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
            if not models and (files := self.promised_files(kind)):
                raise op.error(
                    f"promises the {self.name} interface, but "
                    f"{files[0].replace('.', '/')}.py has no model for it; register one with "
                    f"@{self.name.upper()}.model({kind.__name__})"
                )
            self._resolved[kind] = models
        return models

    def promised_files(self, kind: type[Operation]) -> list[str]:
        """The modules that should hold its models: one beside each class that makes the promise."""
        return [
            ".".join([*base.__module__.split(".")[:-1], self.file])
            for base in kind.__mro__
            if self in vars(base).get("promises", ())
        ]

    def load(self, kind: type[Operation]) -> tuple[Model, ...]:
        load_installed_plugins()
        for module in self.promised_files(kind):
            try:
                import_module(module)
            except ModuleNotFoundError as missing:
                if missing.name != module:
                    raise
            if deferred := DEFERRED.get((module, kind.name)):
                import_module(deferred)
        return tuple(model for base in kind.__mro__ for model in self.models.get(base, ()))

    def __repr__(self) -> str:
        return self.name


CONVERT = Interface("convert", "convert", "op", "era")
"""Rewrites the op, if `era` cannot express it as it is."""
FOLD = Interface("fold", "patterns", "op")
"""Returns existing values or constants for its results. See `rewrite.folding`."""
PATTERNS = Interface("patterns", "patterns")
"""Any number of `(op, rewriter) -> Outcome` for `canonicalize`. See `rewrite.patterns`."""
FACTS = Interface("facts", "facts", "op", "known")
"""States ranges and congruences of its integers and axes. See `analysis`."""
BOUNDS = Interface("bounds", "bounds", "op", "quantity", "known")
"""States linear constraints on its integers and axes. See `analysis`."""
SHAPES = Interface("shapes", "shapes", "op", "walker")
"""Gives its integers, elements and regions as symbolic sizes. See `analysis`."""
STRUCTURE = Interface("structure", "structure", "op")
"""Returns a `Structure`, which shows the op as a loop nest. See `ir.structure`."""
BLOCKING = Interface("blocking", "blocking", "op")
"""Returns a `BlockingModel`: its dim groups, and its blocked form. See `interfaces.blocking`."""
PADDING = Interface("padding", "padding", "op", "padder")
"""Builds the op over padded tensors. See `interfaces.padding`."""
TILING = Interface("tiling", "tiling", "op", "source")
"""Returns a `TilingModel`, which computes a slice of its result. See `dialects.tensor.tileable`."""
EXECUTE = Interface("execute", "execute", "op", "frame")
"""Returns the run-time values of its results. See `interp.Frame`."""

INTERFACES = (
    CONVERT,
    FOLD,
    PATTERNS,
    FACTS,
    BOUNDS,
    SHAPES,
    STRUCTURE,
    BLOCKING,
    PADDING,
    TILING,
    EXECUTE,
)
