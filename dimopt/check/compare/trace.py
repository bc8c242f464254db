"""Records every value that a run computes, and which values each was computed from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import prod

from dimopt.check.run.coverage import is_control_flow
from dimopt.interp import Buffer, Frame, LimitError, Listener, Tensor
from dimopt.interp.buffers import Allocation
from dimopt.ir import Block, CallLike, Effect, FunctionLike, Operation, ReturnLike, Value
from dimopt.ir.structure import structure_of

_MOST_EVENTS = 300_000


@dataclass(eq=False)
class Event:
    """One result of one execution of an op, or one write to memory."""

    op: Operation
    operands: list[Event | None]
    """What made each operand, and then each value that its body reads. None for an input."""
    inputs: list[object]
    """The contents of those."""
    contents: Tensor | None
    order: int
    result: int = 0
    """Which of the op's results it is."""

    @cached_property
    def size(self) -> int:
        return prod(self.contents.shape) if self.contents else 0


class Trace(Listener):
    """A value keeps its event as it passes through branches, loops and calls."""

    tolerates_speculation = True

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.results: list[Event | None] = []
        """What made each result of the outermost call."""
        self.writes: list[Event] = []
        self.last_runs: dict[Operation, Event] = {}
        """Each op as it was last begun, which it may not have survived."""
        self._by_identity: dict[int, Event] = {}
        self._last_writes: dict[Allocation, Event] = {}
        self._captured: dict[Operation, list[Value]] = {}

    def on_block(self, block: Block, frame: Frame) -> None:
        self._note_results(block.first, frame)

    def before_op(self, op: Operation, frame: Frame) -> None:
        if frame.lanes is None and not frame.counters:
            inputs = frame.all([*op.operands, *self._captured_by(op)])
            self.last_runs[op] = Event(
                op, [*map(self._source, inputs)], inputs, None, len(self.events)
            )

    def after_op(self, op: Operation, frame: Frame) -> None:
        if frame.lanes is not None or frame.counters or op not in self.last_runs:
            return
        begun = self.last_runs[op]
        inner = self.events[begun.order :]
        for at, contents in enumerate(frame.all(op.results)):
            if isinstance(contents, Tensor) and id(contents) not in self._by_identity:
                self._by_identity[id(contents)] = self._add(begun, inner, contents, at)
        if not op.results and not inner and Effect.WRITE in op.effects():
            self._note_writes(begun, frame)
        self._note_results(op.next, frame)

    def _note_writes(self, begun: Event, frame: Frame) -> None:
        structure = structure_of(begun.op)
        targets = frame.all(structure.outputs if structure else begun.op.operands)
        buffers = [each for each in targets if isinstance(each, Buffer)]
        for buffer in buffers:
            event = self._add(begun, [], buffer.read() if structure else None)
            self._last_writes[buffer.allocation] = event
            self.writes.append(event)
        if not buffers:
            self.writes.append(self._add(begun, [], None))

    def _note_results(self, op: Operation | None, frame: Frame) -> None:
        if isinstance(op, ReturnLike) and frame.depth == 1:
            self.results = [*map(self._source, frame.all(op.operands))]

    def _add(self, begun: Event, inner: list[Event], contents: Tensor | None, at: int = 0) -> Event:
        if len(self.events) > _MOST_EVENTS:
            raise LimitError("computes too many values to record")
        event = Event(
            begun.op, [*begun.operands, *inner], begun.inputs, contents, len(self.events), at
        )
        self.events.append(event)
        return event

    def _source(self, contents: object) -> Event | None:
        if isinstance(contents, Buffer):
            return self._last_writes.get(contents.allocation)
        return self._by_identity.get(id(contents))

    def _captured_by(self, op: Operation) -> list[Value]:
        """The values from outside that the body of a structured op uses, once for each use."""
        if op not in self._captured:
            body = op.walk()[1:] if has_body(op) else []
            used = (value for inner in body for value in inner.operands)
            self._captured[op] = [each for each in used if not op.contains(each.block.owner)]
        return self._captured[op]


def has_body(op: Operation) -> bool:
    """Whether its regions say what it does to each element, so that it runs as a whole."""
    return bool(op.regions) and not (is_control_flow(op) or isinstance(op, FunctionLike | CallLike))
