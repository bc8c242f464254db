"""Tests the facts analysis against the values of real runs."""

from __future__ import annotations

from typing import Any

import numpy as np

from dimopt.analysis.facts import Facts, is_tracked
from dimopt.analysis.lattice import IntFacts
from dimopt.interp import Buffer, Frame, Listener, Tensor
from dimopt.ir import Block, Operation, ShapedType, Value
from dimopt.ir.poison import propagates_poison


class FactsAudit(Listener):
    """Facts promise nothing of a run that traps, so read `breach` only if it ended."""

    def __init__(self, module: Operation) -> None:
        self._module = module
        self._facts = Facts(module)
        self._claims: dict[Value, list[tuple[int | None, IntFacts]]] = {}
        self._unconfirmed: dict[Operation, str] = {}
        """Breaches inside ops without effects. They count only if the op does not give poison."""
        self.breach = ""

    def before_op(self, op: Operation, frame: Frame) -> None:
        self._unconfirmed.pop(op, None)

    def after_op(self, op: Operation, frame: Frame) -> None:
        if op in self._unconfirmed:
            self._report(op.block, self._unconfirmed.pop(op))

    def _report(self, block: Block, breach: str) -> None:
        if propagates_poison(block.owner):
            self._unconfirmed.setdefault(block.owner, breach)
        else:
            self.breach = self.breach or breach

    def on_value(self, value: Value, contents: Any) -> None:
        claims = self._claims.get(value)
        if claims is None:
            claims = self._claims[value] = self._claims_about(value)
        if self.breach or not isinstance(contents, Tensor | Buffer):
            return
        for axis, facts in claims:
            for number in _numbers(contents, axis):
                if not facts.contains(number):
                    self._report(
                        value.block,
                        f"a fact is wrong: {_describe(value, axis)} is said to be {facts}, "
                        f"but is {number}",
                    )
                    return

    def _claims_about(self, value: Value) -> list[tuple[int | None, IntFacts]]:
        region = value.block.parent
        if not (region and region.parent and self._module.contains(region.parent)):
            return []  # It is in the implicit body of a named op.
        if isinstance(value.type, ShapedType):
            return [(axis, self._facts.axis(value, axis)) for axis in value.type.dynamic_axes]
        return [(None, self._facts[value])] if is_tracked(value.type) else []


def _numbers(contents: Tensor | Buffer, axis: int | None) -> list[int]:
    if axis is not None:
        return [contents.shape[axis]]
    assert isinstance(contents, Tensor)
    if contents.undefined is None and not contents.shape:
        return [int(contents.data)]
    return [*map(int, np.unique(contents.data[~contents.mask]))]


def _describe(value: Value, axis: int | None) -> str:
    whole = f"{'result' if value.op else 'argument'} {value.index} of '{value.owner.name}'"
    return f"{'' if axis is None else f'axis {axis} of '}{whole} at {value.location}"
