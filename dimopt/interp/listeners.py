"""Listeners, which are told what the interpreter does while it does it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dimopt.interp.frame import Frame
from dimopt.interp.machine import Hooks
from dimopt.ir import Block, Operation, Value


class Listener:
    """Override the hooks that you need; the others cost nothing. A hook may raise a `RunError`.

    The body of a loop nest runs for many iterations at once. There a scalar's `Tensor` has an axis
    for each loop, and `frame.lanes` is the mask of the iterations that reach the op. The ops that
    a reduction applies all at once, such as the multiply and the add of a matmul, are not reported.
    Nor is a poison value, or an op that takes or gives one.
    """

    tolerates_speculation = False
    """Whether the interpreter may run the body of a reduction ahead, on accumulators that turn out
    to be out of date. That makes a long arg-max much quicker."""

    def before_op(self, op: Operation, frame: Frame) -> None:
        """Called for every op but a terminator. `frame[operand]` gives its operands."""

    def after_op(self, op: Operation, frame: Frame) -> None:
        """Called when the op has run. `frame` holds both its operands and its results."""

    def on_block(self, block: Block, frame: Frame) -> None:
        """Called when control enters a block, once its arguments are bound."""

    def on_branch(self, terminator: Operation, successor: Block, frame: Frame) -> None:
        """Called when a terminator has chosen its successor."""

    def on_value(self, value: Value, contents: Any) -> None:
        """Called with each result and block argument: a `Tensor`, a `Buffer` or an opaque object.

        In a loop nest, the iterations that do not reach the value are marked as undefined.
        """


class ValueListener(Listener):
    """Calls a function with each value and its contents."""

    def __init__(self, callback: Callable[[Value, Any], object]) -> None:
        self._callback = callback

    def on_value(self, value: Value, contents: Any) -> None:
        self._callback(value, contents)


def hooks_of(listeners: Sequence[Listener]) -> Hooks:
    def overrides(hook: str) -> list[Callable[..., None]]:
        default = getattr(Listener, hook)
        own = [each for each in listeners if getattr(type(each), hook) is not default]
        return [getattr(each, hook) for each in own]

    return Hooks(
        before_op=overrides("before_op"),
        after_op=overrides("after_op"),
        on_block=overrides("on_block"),
        on_branch=overrides("on_branch"),
        on_value=overrides("on_value"),
        tolerates_speculation=all(each.tolerates_speculation for each in listeners),
    )
