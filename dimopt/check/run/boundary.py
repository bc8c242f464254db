"""Watches the buffers that cross between a function and its caller."""

from __future__ import annotations

from collections.abc import Mapping

from dimopt.dialects.hal.abi import TensorAliasOp
from dimopt.dialects.memref.allocations import AllocaOp
from dimopt.interp import Buffer, Frame, Listener, Tensor
from dimopt.interp.buffers import Allocation
from dimopt.ir import Block, FunctionLike, Operation, ReturnLike


class Boundary(Listener):
    """A listener for one call of `function`. It also passes one buffer as two arguments."""

    tolerates_speculation = True

    def __init__(
        self,
        function: FunctionLike,
        aliased: tuple[int, int] | None,
        global_buffers: Mapping[str, Buffer],
    ) -> None:
        self._function = function
        self._aliased = aliased
        self._owners = {each.allocation: f"is part of @{at}" for at, each in global_buffers.items()}
        self._arguments: dict[int, Allocation] = {}
        self.memory: dict[str, str] = {}
        """For each buffer among the arguments and results, what a caller may do with it."""
        self.storage: dict[int, Tensor] = {}
        """What was put into each argument that gives storage for a result."""

    def on_block(self, block: Block, frame: Frame) -> None:
        if block.parent is not self._function.code or frame.depth != 1:
            return
        if block is self._function.code.entry:
            self._enter(block, frame)
        if isinstance(block.first, ReturnLike):
            self._leave(block.first, frame)

    def after_op(self, op: Operation, frame: Frame) -> None:
        if isinstance(op, AllocaOp):
            self._owners[frame.buffer(op.memref).allocation] = "is on the stack"
        elif isinstance(op, TensorAliasOp) and (
            origin := getattr(frame[op.storage], "origin", None)
        ):
            self.storage[origin.position] = frame[op.result]
        if isinstance(op.next, ReturnLike) and frame.depth == 1:
            self._leave(op.next, frame)

    def _enter(self, entry: Block, frame: Frame) -> None:
        if self._aliased:
            first, second = (entry.arguments[at] for at in self._aliased)
            frame.values[second] = frame[first]
        for at, contents in reversed([*enumerate(frame.all(entry.arguments))]):
            if isinstance(contents, Buffer):
                self._arguments[at] = contents.allocation
                self._owners[contents.allocation] = f"is part of argument {at}"

    def _leave(self, end: Operation, frame: Frame) -> None:
        results = frame.all(end.operands)
        returned = [each.allocation for each in results if isinstance(each, Buffer)]
        for at, allocation in self._arguments.items():
            self.memory[f"argument {at}"] = "is freed" if allocation.is_freed else "is not freed"
            # Its contents are read as an output, which is no fault of the function.
            allocation.is_freed &= allocation in returned
        for at, contents in enumerate(results):
            if isinstance(contents, Buffer):
                owner = self._owners.get(contents.allocation, "is a new buffer")
                self.memory[f"result {at}"] = (
                    "is read-only" if contents.allocation.is_constant else owner
                )
                self._owners.setdefault(contents.allocation, f"is part of result {at}")
