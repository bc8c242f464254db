"""A module on its way to being small, with the inputs that show its fault."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from math import prod
from typing import Any

from dimopt.check import Call
from dimopt.check.program import Program
from dimopt.interp import Array, Buffer, Instance, Provider, RunError, Tensor, ValueListener
from dimopt.ir import (
    CONSTANT,
    FloatType,
    IntegralType,
    Operation,
    ShapedType,
    Source,
    Type,
    UsageError,
    Value,
    verify,
)
from dimopt.syntax import PrintOptions, print_op, read_module

_MOST_RECORDED_BYTES = 1 << 30
# A `?` counts as larger than any size that would be written out in its place.
_DYNAMIC_SIZE = 1 << 32


class Candidate:
    """The module is always read from the text, so the two cannot disagree."""

    def __init__(self, text: str, witness: Call | None = None, name: str = "before.mlir") -> None:
        """Raises a `DimoptError` if the text is not valid."""
        self.text = text
        self.module: Operation = read_module(Source(name, text))
        verify(self.module)
        self.witness = witness
        """A call that shows the fault, or that did so before the last edit."""

    @staticmethod
    def of(module: Operation, witness: Call | None = None) -> Candidate:
        verify(module)
        return Candidate(print_op(module, PrintOptions()), witness)

    @cached_property
    def ops(self) -> list[Operation]:
        return self.module.walk()[1:]

    @cached_property
    def types(self) -> set[Type]:
        blocks = [block for op in self.ops for region in op.regions for block in region.blocks]
        values = [result for op in self.ops for result in op.results]
        return {value.type for value in values + [a for block in blocks for a in block.arguments]}

    @cached_property
    def size(self) -> tuple[int, int, int]:
        """What each step makes less: the ops that compute, or else the elements, or the text."""
        shapes = [type_.shape for type_ in self.types if isinstance(type_, ShapedType)]
        elements = sum(prod(_DYNAMIC_SIZE if n is None else n for n in shape) for shape in shapes)
        return sum(CONSTANT not in op.traits for op in self.ops), elements, len(self.text)

    def record_values(self, provider: Provider | None) -> dict[Value, Array]:
        """What each value first holds when the witness runs, for as many as there is room for."""
        contents: dict[Value, Array] = {}
        room = _MOST_RECORDED_BYTES

        def record(value: Value, found: Any) -> None:
            nonlocal room
            if value not in contents and room > 0 and isinstance(found, Tensor | Buffer):
                data = found.read().data
                if isinstance(value.type, IntegralType | FloatType):
                    data = data.reshape(-1)[:1].reshape(())  # A loop nest shows many at once.
                contents[value], room = data, room - data.nbytes

        if self.witness is not None:
            entries = Program(self.module).entries
            instance = Instance(self.module, provider=provider)
            with suppress(RunError, UsageError):
                for call in self.witness.history[:-1]:
                    instance.call(entries[call.function], call.inputs, call.constants)
                with instance.listening(ValueListener(record)):
                    call = self.witness
                    instance.call(entries[call.function], call.inputs, call.constants)
        return contents
