"""Runs calls on one module, each from the state of the globals that it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from dimopt.check.options import CheckOptions, Effort
from dimopt.check.program import Program, is_mutable
from dimopt.check.run.boundary import Boundary
from dimopt.check.run.calls import Call
from dimopt.check.run.coverage import Decision, RunCoverage, decisions_in
from dimopt.check.run.grids import counts_for
from dimopt.check.run.missing_data import Weights
from dimopt.check.run.undefined import FastMathPoison, NoOverlappingOperands, UniqueIndices
from dimopt.dialects.hal.abi import TensorAliasOp
from dimopt.interp import (
    Buffer,
    CannotRunError,
    Instance,
    Listener,
    RunError,
    Signature,
    Snapshot,
    Tensor,
    Trap,
    dtype_of,
)
from dimopt.ir import (
    FunctionLike,
    MemRefType,
    Operation,
    ShapedType,
    UnrankedMemRefType,
    UsageError,
)
from dimopt.ir.symbols import is_private

# With a tensor this large, summing in source order would take too long.
_LARGE_TENSOR = 1 << 22
_ELEMENTS_PER_STEP = 1000


class SignatureMismatch(Trap):
    """The function does not take the inputs of the call."""


@dataclass
class Execution:
    """All that the caller of a function can see, and what the run covered."""

    outputs: dict[str, Tensor] = field(default_factory=dict)
    """By their names, such as `result 0`, `argument 1`, `binding 2` and `global @g`."""
    memory: dict[str, str] = field(default_factory=dict)
    """For the outputs that are buffers, whose memory they are and whether it is still there."""
    printed: str = ""
    """The text that was printed, with `{}` for each number. The numbers are among the outputs."""
    error: RunError | None = None
    steps: int = 0
    state: Snapshot | None = None
    coverage: RunCoverage | None = None
    wrong_fact: str = ""


class Runner:
    def __init__(self, program: Program, options: CheckOptions, weights: Weights) -> None:
        self.program = program
        self.options = options
        self.weights = weights
        self.guard: Listener | None = None
        """Raises a `Trap` to refuse an input."""
        self.steps = 0
        """Taken by all its runs together."""
        self._instances: dict[int, Instance] = {}
        self._executions: WeakKeyDictionary[Call, Execution] = WeakKeyDictionary()
        self._fresh: Snapshot | None = None

    def execution(self, call: Call, effort: Effort | None = None) -> Execution:
        """The outcome of `call` with its coverage. It is kept for as long as the call is."""
        if (known := self._executions.get(call)) is not None:
            return known
        coverage, audit = RunCoverage(self.decisions), self._audit
        if audit:
            audit.breach = ""
        execution = self.run(call, coverage, *filter(None, [audit]), effort=effort)
        execution.coverage = coverage
        if execution.error is None or isinstance(execution.error, Trap):
            execution.wrong_fact = audit.breach if audit and not execution.error else ""
            self._executions[call] = execution
        return execution

    def run(self, call: Call, *listeners: Listener, effort: Effort | None = None) -> Execution:
        """Runs `call` anew. The listeners hear nothing of the calls before it."""
        if call.previous and call.previous not in self._executions:
            # In order, so that a long history needs no deep recursion.
            for earlier in call.previous.history:
                if self.execution(earlier).error:
                    break
        known = self._executions.get(call.previous) if call.previous else None
        state = known.state if known else None
        if call.previous and state is None and self.program.has_state:
            return Execution(error=CannotRunError("an earlier call did not end"))
        return self._run(call, state, listeners, effort)

    def replay(self, call: Call, *listeners: Listener) -> Execution:
        """Runs the whole history of `call` anew, with the listeners."""
        execution = Execution()
        for each in call.history:
            if not execution.error:
                execution = self._run(each, execution.state, listeners, None)
        return execution

    @cached_property
    def decisions(self) -> dict[Operation, list[Decision]]:
        return decisions_in(self._ops)

    def arguments(self, call: Call) -> list[Any]:
        """The inputs, and fresh buffers for results that bufferization turned into arguments."""
        function = self.program.entries[call.function]
        extra = [] if call.binding_uses else function.function_type.inputs[len(call.inputs) :]
        buffers = [t for t in extra if isinstance(t, MemRefType) and t.static_shape is not None]
        blanks = [Tensor.poison(t.static_shape or (), dtype_of(t.element)) for t in buffers]
        return [*call.inputs, *blanks]

    def _run(
        self,
        call: Call,
        state: Snapshot | None,
        listeners: Sequence[Listener],
        effort: Effort | None,
    ) -> Execution:
        execution, instance = Execution(), self._instance(call.vscale)
        budget, effort = instance.budget, effort or self.options.effort
        budget.max_memory = effort.max_memory
        budget.max_steps = budget.steps_left = effort.max_steps
        try:
            self._enter(instance, state, self.program.entries[call.function])
            self._call(instance, call, listeners, execution)
        except RunError as error:
            execution.error = error.with_traceback(None)  # Its frames hold tensors.
        except UsageError as error:
            execution.error = SignatureMismatch(str(error))
        finally:  # A listener may end the run with an exception of its own.
            elements = call.size + sum(each.data.size for each in execution.outputs.values())
            execution.steps = (
                effort.max_steps - max(budget.steps_left, 0) + elements // _ELEMENTS_PER_STEP
            )
            self.steps += execution.steps
        return execution

    def _instance(self, vscale: int) -> Instance:
        if vscale not in self._instances:
            self._instances[vscale] = Instance(
                self.program.module,
                ordered=not self._is_large(),
                provider=self.weights,
                vscale=vscale,
            )
        return self._instances[vscale]

    def _enter(self, instance: Instance, state: Snapshot | None, function: FunctionLike) -> None:
        if self.program.has_state and self._fresh is None:
            for each in self.program.entries.values():
                instance.initialize(each)
            self._fresh = instance.snapshot()
        instance.initialize(function)
        if self._fresh:
            instance.restore(state or self._fresh)

    def _call(
        self, instance: Instance, call: Call, listeners: Sequence[Listener], execution: Execution
    ) -> None:
        function = self.program.entries[call.function]
        boundary = self._boundary(instance, call)
        overlaps = NoOverlappingOperands() if call.aliased else None
        own = filter(None, [boundary, overlaps, *self._promises, self.guard])
        grid = counts_for(function, call.grid)
        instance.run_parallel_loops(backwards=call.runs_backwards)
        with instance.listening(*own, *listeners):
            outputs = instance.call(
                function, self.arguments(call), call.constants, grid, call.binding_uses
            )
        execution.outputs = dict(
            zip(_output_names(function, call, len(outputs)), outputs, strict=True)
        )
        execution.printed = instance.transcript.template
        numbers = instance.transcript.numbers().items()
        execution.outputs |= {f"the printed {name} numbers": each for name, each in numbers}
        if boundary:
            execution.memory = boundary.memory
            execution.outputs |= {f"storage {at}": each for at, each in boundary.storage.items()}
        for name, declaration in self._public_globals.items():
            if isinstance(contents := instance.read_global(declaration), Tensor | Buffer):
                execution.outputs[f"global @{name}"] = contents.read()
        if self._fresh:
            execution.state = instance.snapshot()

    def _boundary(self, instance: Instance, call: Call) -> Boundary | None:
        function = self.program.entries[call.function]
        types = (*function.function_type.inputs, *function.function_type.results)
        if not self._has_output_storage and not any(map(_is_memref, types)):
            return None
        mutable = {at: op for at, op in self.program.globals.items() if is_mutable(op)}
        contents = {at: instance.read_global(op) for at, op in mutable.items()}
        buffers = {at: each for at, each in contents.items() if isinstance(each, Buffer)}
        return Boundary(function, call.aliased, buffers)

    @cached_property
    def _ops(self) -> list[Operation]:
        return self.program.module.walk()

    @cached_property
    def _has_output_storage(self) -> bool:
        return any(isinstance(op, TensorAliasOp) for op in self._ops)

    @cached_property
    def _public_globals(self) -> dict[str, Operation]:
        """Those that are not merely declared, to be defined in another file."""
        return {
            name: op
            for name, op in self.program.globals.items()
            if not is_private(op) and _has_own_value(op)
        }

    @cached_property
    def _promises(self) -> list[Listener]:
        return [x for x in (FastMathPoison(self._ops), UniqueIndices(self._ops)) if x.ops]

    @cached_property
    def _audit(self) -> Any:
        if not self.options.check_facts:
            return None
        from dimopt.check.run.facts import FactsAudit

        return FactsAudit(self.program.module)

    def _is_large(self) -> bool:
        types = {type_ for op in self._ops for type_ in op.operand_types}
        counts = (type_.element_count or 0 for type_ in types if isinstance(type_, ShapedType))
        return max(counts, default=0) >= _LARGE_TENSOR


def _is_memref(type_: object) -> bool:
    return isinstance(type_, MemRefType | UnrankedMemRefType)


def _has_own_value(declaration: Operation) -> bool:
    value = getattr(declaration, "initial_value", None)
    return value is not None or not _is_memref(getattr(declaration, "type", None))


def _output_names(function: FunctionLike, call: Call, count: int) -> list[str]:
    """`Instance.call` gives the results, then the memref arguments, then the writable bindings."""
    signature = Signature(function, call.binding_uses)
    given, added = (
        signature.data_arguments[: len(call.inputs)],
        signature.data_arguments[len(call.inputs) :],
    )
    arguments = [f"argument {each.index}" for each in given if _is_memref(each.type)]
    bindings = [f"binding {number}" for number in signature.writable_bindings]
    results = [f"result {at}" for at in range(count - len(arguments) - len(bindings))]
    returned = len(results) - len(added)
    return [*results[:returned], *arguments, *results[returned:], *bindings]
