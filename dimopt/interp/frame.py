"""The walker: runs the ops of one call, and gives their models the values of their operands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from dimopt.interp.buffers import Buffer
from dimopt.interp.dtypes import Array
from dimopt.interp.errors import (
    CannotRunError,
    Divergence,
    LimitError,
    Origin,
    RunError,
    Size,
    SizeMismatch,
    Trap,
)
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.limits import MAX_CALL_DEPTH, STEPS_TO_MAKE_AN_ARRAY
from dimopt.interp.machine import Machine
from dimopt.interp.plans import PlannedOp, may_run_once_for_all, model_of, plan_block, takes_lanes
from dimopt.interp.poison import Poison
from dimopt.interp.tensors import Tensor, either, format_shape
from dimopt.ir import (
    Block,
    ContainerType,
    FunctionLike,
    Operation,
    OpFoldResult,
    Region,
    ShapedType,
    Value,
    VectorType,
    lookup_symbol,
)
from dimopt.ir.poison import propagates_poison, strict_operands

ALL_LANES: Array = np.ones((), bool)


class Frame:
    """The values of one call.

    A model is `(op, frame) -> result`: one run-time value, or a list for any other number of
    results, or None. A branch's model gives the block to go to and its arguments.

    A model raises a `Trap` if its op is misused. If the op has no effects, the frame turns that
    into `Poison` results. A model meets `Poison` only among the values that its op forwards.
    """

    def __init__(self, machine: Machine, caller: Frame | None = None) -> None:
        self.machine = machine
        self.budget = machine.budget
        self.values: dict[Value, Any] = {}
        self.depth: int = caller.depth + 1 if caller else 0
        self.lanes: Array | None = caller.lanes if caller else None
        """While many iterations run at once, the mask of those that really reach this op."""
        self.counters: Sequence[Tensor] = ()
        """Those of the innermost loop nest."""
        self._has_poison = False

    # Operands.

    def __getitem__(self, value: Value) -> Any:
        found = self.values[value]
        if type(found) is Poison:
            raise found.trap_in(self.lanes)
        return found

    def all(self, values: Iterable[Value]) -> list[Any]:
        """Unlike the other accessors, this gives `Poison` as it is, to be forwarded."""
        return [self.values[value] for value in values]

    def tensor(self, value: Value) -> Tensor:
        """A tensor or a scalar, or a copy of what a memref holds now."""
        found = self.values[value]
        return found if isinstance(found, Tensor) else self.buffer(value).read()

    def buffer(self, value: Value) -> Buffer:
        found = self[value]
        if not isinstance(found, Buffer):
            raise Trap(f"uses a '{value.type}' that refers to nothing")
        return found

    def shaped(self, value: Value) -> Tensor | Buffer:
        found = self.values[value]
        return found if isinstance(found, Tensor) else self.buffer(value)

    def defined(self, value: Tensor, role: str) -> Array:
        """The elements of a value that decides what happens next, and so must be defined."""
        if value.undefined is not None and self.offender(value.undefined) is not None:
            raise Trap(f"uses an undefined value as {role}")
        return value.data

    def integer(self, entry: OpFoldResult, role: str = "a size or an index") -> int:
        return entry if isinstance(entry, int) else self.number(self[entry], role)

    def number(self, scalar: Tensor, role: str) -> int:
        """An integer that must be the same in every lane."""
        data = self.defined(scalar, role)
        if data.size != 1:
            raise Divergence
        return int(data.item())

    def integers(self, entries: Iterable[OpFoldResult]) -> list[int]:
        return [each if isinstance(each, int) else self.integer(each) for each in entries]

    def offender(self, is_bad: Any, *arrays: Any) -> list[Any] | None:
        """What each array holds at the first bad element that is really reached, if any is."""
        if self.lanes is not None and self.lanes is not ALL_LANES:
            is_bad = is_bad & self.lanes
        if not np.count_nonzero(is_bad):
            return None
        is_bad, *spread = np.broadcast_arrays(is_bad, *arrays)
        return [array.item(int(is_bad.argmax())) for array in spread]

    def size(self, value: OpFoldResult, axis: int | None = None) -> Size:
        """An axis of a shaped value, or an integer, with where it comes from."""
        if isinstance(value, int):
            return Size(value)
        found = self.values[value]
        if axis is None:
            return Size(self.integer(value), value, None, found.origin)
        origin = found.origin and found.origin._replace(axis=axis)
        return Size(found.shape[axis], value, axis, origin)

    def origins(self, value: Value) -> list[Origin]:
        """The inputs that a scalar was computed from, as far as this call shows."""
        pending, seen, origins = [value], {value}, set()
        while pending:
            current = pending.pop()
            if origin := getattr(self.values.get(current), "origin", None):
                origins.add(origin)
            elif current.op is not None:
                pending += (fresh := set(current.op.operands) - seen)
                seen |= fresh
        return sorted(origins, key=str)

    def storage(self, user: Operation, *path: str) -> GlobalStorage:
        """The storage of the global that `user` names."""
        declaration = lookup_symbol(user, *path)
        if declaration is None:
            raise CannotRunError(f"cannot be run: the file does not define @{path[-1]}")
        return self.declare(declaration)

    def declare(self, declaration: Operation) -> GlobalStorage:
        declared = self.machine.globals
        if declaration not in declared:
            declared[declaration] = model_of(declaration)(declaration, self)
        return declared[declaration]

    # Running.

    def call(self, function: FunctionLike, arguments: Sequence[Any]) -> list[Any]:
        if function.is_declaration:
            raise CannotRunError(f"cannot be run: @{function.symbol} has no body")
        if self.depth >= MAX_CALL_DEPTH:
            raise LimitError(f"nests calls more than {MAX_CALL_DEPTH} deep")
        return Frame(self.machine, self).run_region(function.code, arguments)

    def run_region(self, region: Region, arguments: Sequence[Any] = ()) -> list[Any]:
        return self.run_block(region.entry, arguments)

    def run_block(self, block: Block, arguments: Sequence[Any] = ()) -> list[Any]:
        """Follows branches from `block` on, and gives the operands of the last terminator."""
        plans, overhead = self.machine.plans, self.budget.overhead
        while True:
            steps, terminator = plans.get(block) or plans.setdefault(block, plan_block(block))
            self.enter(block, block.arguments, arguments)
            self.run_steps(steps)
            if terminator is None:
                return []
            if self._has_poison and self._takes_poison(terminator):
                self._use_operands(terminator)
            if not terminator.successors:
                return [self.values[value] for value in terminator.operands]
            try:
                self.budget.spend(1)
                self.budget.spend_overhead(overhead)
                block, arguments = model_of(terminator)(terminator, self)
                for hook in self.machine.listeners.on_branch:
                    hook(terminator, block, self)
            except RunError as error:
                error.locate(terminator)
                raise

    def enter(self, block: Block, arguments: Sequence[Value], contents: Sequence[Any]) -> None:
        """Binds `arguments`, which are the block's or some of them, and tells the listeners."""
        self.bind(arguments, contents)
        for hook in self.machine.listeners.on_block:
            hook(block, self)

    def bind(self, values: Sequence[Value], contents: Sequence[Any]) -> None:
        if values:
            self.values.update(zip(values, contents, strict=True))
        if self.machine.listeners.on_value:
            self._show(values)

    def run_steps(self, steps: Sequence[PlannedOp]) -> None:
        self.budget.spend(len(steps) + 1)
        values, listeners = self.values, self.machine.listeners
        for step in steps:
            op, model, shaped, dying = step
            try:
                if self.lanes is not None and not takes_lanes(step):
                    self._require_uniform(op)
                is_poisoned = self._has_poison and self._takes_poison(op)
                for hook in () if is_poisoned else listeners.before_op:
                    hook(op, self)
                try:
                    if is_poisoned:
                        self._use_operands(op)
                    outcome = model(op, self)
                    if type(outcome) is list:
                        values.update(zip(op.results, outcome, strict=True))
                    elif outcome is not None:
                        values[op.results[0]] = outcome
                    for result in shaped:
                        self.budget.overhead += STEPS_TO_MAKE_AN_ARRAY
                        self._check_shape(result)
                except Trap as trap:
                    self._defer(trap, op)
                    is_poisoned = True
                if listeners.on_value:
                    self._show(op.results)
                if not (is_poisoned or (self._has_poison and self._holds_poison(op.results))):
                    for hook in listeners.after_op:
                        hook(op, self)
            except RunError as error:
                error.locate(op)
                raise
            except (MemoryError, RecursionError) as error:
                resource = "memory" if isinstance(error, MemoryError) else "stack"
                failure = LimitError(f"needs more {resource} than this machine gives")
                failure.locate(op)
                raise failure from None
            for value in dying:
                del values[value]

    def _holds_poison(self, values: Iterable[Value]) -> bool:
        return any(type(self.values[value]) is Poison for value in values)

    def _takes_poison(self, op: Operation) -> bool:
        return self._holds_poison(op.operands) or (
            bool(op.regions) and self._holds_poison(strict_operands(op))
        )

    def _use_operands(self, op: Operation) -> None:
        """Raises the cause of the first strict operand that is poison."""
        for operand in strict_operands(op):
            if type(found := self.values[operand]) is Poison:
                raise found.trap_in(self.lanes)

    def _defer(self, trap: Trap, op: Operation) -> None:
        """Makes the op's results poison, or else raises the trap."""
        if trap.op is None:
            trap.is_deferrable = not op.may_trap()
        trap.locate(op)
        if not (trap.is_deferrable and propagates_poison(op)):
            raise trap
        self.values.update(dict.fromkeys(op.results, Poison(trap.with_traceback(None), self.lanes)))
        self._has_poison = True

    @contextmanager
    def iterating(self, counters: Sequence[Tensor], lanes: Array | None) -> Iterator[None]:
        """Sets the loop counters and the lanes for the bodies that are run meanwhile."""
        saved = self.counters, self.lanes
        self.counters, self.lanes = counters, lanes
        try:
            yield
        finally:
            self.counters, self.lanes = saved

    def in_any_order(self, ranges: Sequence[range]) -> Sequence[range]:
        """The ranges of a parallel loop, in the direction in which this run takes them."""
        return [each[::-1] for each in ranges] if self.machine.runs_backwards else ranges

    def _require_uniform(self, op: Operation) -> None:
        varies = any(
            isinstance(found := self.values[operand], Tensor)
            and found.shape
            and not isinstance(operand.type, ContainerType)
            for operand in op.operands
        )
        if varies or self.lanes is not ALL_LANES or not may_run_once_for_all(op):
            raise Divergence

    def _check_shape(self, result: Value) -> None:
        assert isinstance(result.type, ShapedType)
        wanted = result.type.shape
        if isinstance(result.type, VectorType) and result.type.scalable_axes:
            wanted = self.machine.vector_shape(result.type)
        if type(found := self.values[result]) is np.ndarray:
            raise CannotRunError("cannot be run: its model must wrap the numpy array in a Tensor")
        shape = getattr(found, "shape", wanted)
        if shape == wanted:
            return
        wrong = [
            (axis, fixed)
            for axis, (size, fixed) in enumerate(zip(shape, wanted, strict=False))
            if fixed is not None and size != fixed
        ]
        if wrong or len(shape) != len(wanted):
            message = f"gives a value of shape {format_shape(shape)} the type '{result.type}'"
            if len(shape) != len(wanted):
                raise Trap(message)
            raise SizeMismatch(message, self.size(result, wrong[0][0]), Size(wrong[0][1]))

    def _show(self, values: Sequence[Value]) -> None:
        for value in values:
            found = self.values[value]
            if type(found) is Poison:
                continue
            is_scalar = isinstance(found, Tensor) and not isinstance(value.type, ContainerType)
            if is_scalar and self.lanes is not None and self.lanes is not ALL_LANES:
                found = Tensor(found.data, either([found.undefined, ~self.lanes]))
            for hook in self.machine.listeners.on_value:
                hook(value, found)
