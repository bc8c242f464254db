"""A module that is ready to be called, and how arrays become its arguments and come back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

import numpy as np

from dimopt.interp.arguments import Signature, as_tensor, bind_argument
from dimopt.interp.bindings import Binding, BindingUse, Dispatch
from dimopt.interp.buffers import Buffer
from dimopt.interp.errors import CannotRunError, RunError
from dimopt.interp.frame import Frame
from dimopt.interp.globals import Snapshot
from dimopt.interp.grids import each_workgroup, stated_grid
from dimopt.interp.limits import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS, Budget
from dimopt.interp.listeners import Listener, hooks_of
from dimopt.interp.machine import HANDLE, Machine, Provider
from dimopt.interp.tensors import Tensor, Typed
from dimopt.interp.transcript import Transcript
from dimopt.ir import EXECUTE, Block, FunctionLike, Operation, UsageError, functions_in
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.limits import make_room_for_nesting


class Instance:
    """One module's run-time state. Its globals last from call to call.

    The IR must not change while the instance is in use.

    - `ordered`: reduce in the order of the source, so that results can be compared by bits.
    - `vectorize`: if False, run each loop nest one iteration at a time, as a reference.
    - `provider`: gives the data of elided resources and of external parameters.
    - `listeners`: are told of each op, block, branch and value. `listening` adds more for a while.
    - `vscale`: the factor by which each scalable axis of a vector is multiplied.
    - `output`: gets what the program prints, as it prints it. `transcript` has that in any case.
    """

    def __init__(
        self,
        module: Operation,
        *,
        ordered: bool = False,
        vectorize: bool = True,
        max_memory: int = DEFAULT_MAX_MEMORY,
        max_steps: int = DEFAULT_MAX_STEPS,
        provider: Provider | None = None,
        listeners: Iterable[Listener] = (),
        vscale: int = 1,
        output: TextIO | None = None,
    ) -> None:
        make_room_for_nesting()
        self.module = module
        self._machine = Machine(
            Budget(max_memory, max_steps),
            ordered=ordered,
            vectorize=vectorize,
            provider=provider,
            vscale=vscale,
        )
        self._output = output
        self._set_listeners([*listeners])
        self._initialized: dict[Block, RunError | None] = {}
        """Each symbol table whose initializers have run, with the error that stopped them."""

    @property
    def budget(self) -> Budget:
        """The limits, which may be changed between calls, and the steps that the last call left."""
        return self._machine.budget

    @property
    def transcript(self) -> Transcript:
        """What the last call printed, even if it then failed."""
        return self._machine.transcript

    @contextmanager
    def listening(self, *listeners: Listener) -> Iterator[None]:
        """Adds listeners, after those that are there already, until the `with` block ends."""
        outer = self._listeners
        self._set_listeners([*outer, *listeners])
        try:
            yield
        finally:
            self._set_listeners(outer)

    def _set_listeners(self, listeners: Sequence[Listener]) -> None:
        self._listeners = listeners
        self._machine.listeners = hooks_of(listeners)

    def run_parallel_loops(self, *, backwards: bool) -> None:
        """Sets the order of their iterations, on which only a program with a race depends."""
        self._machine.runs_backwards = backwards

    def snapshot(self) -> Snapshot:
        """The globals as they are now. `initialize` first, or `restore` undoes the initializers."""
        return Snapshot(self._machine.globals.values())

    def restore(self, snapshot: Snapshot) -> None:
        """Puts the globals back. A snapshot can be restored any number of times."""
        snapshot.restore(self._machine.globals.values())

    def read_global(self, declaration: Operation) -> Any:
        """What the global holds now: a `Tensor`, a `Buffer` or an opaque object."""
        with np.errstate(all="ignore"):
            return Frame(self._machine).declare(declaration).value

    def function(self, name: str | None = None) -> FunctionLike:
        """By its name, however deeply nested. With none: `main`, or the only public function."""
        functions = [function for function in functions_in(self.module) if function.symbol]
        names = [function.symbol or "" for function in functions]
        wanted = "main" if name is None else name.removeprefix("@")
        if wanted in names:
            namesakes = [function for function in functions if function.symbol == wanted]
            return min(namesakes, key=lambda function: len([*function.ancestors()]))
        if name is not None:
            raise UsageError(f"there is no function '{wanted}'{suggestion(wanted, names)}")
        candidates = [function for function in functions if function.is_public] or functions
        if len(candidates) != 1:
            choice = f"choose one of {', '.join(names[:20])}" if names else "the file has none"
            raise UsageError(f"which function is to be run? {choice}")
        return candidates[0]

    def call(
        self,
        function: FunctionLike | str | None,
        inputs: Sequence[Any] = (),
        constants: Sequence[int] = (),
        workgroups: Sequence[int] | None = None,
        former_uses: Sequence[BindingUse] = (),
    ) -> list[Tensor]:
        """The results, then the memref arguments' contents, then the writable bindings'.

        `inputs` are arrays, numbers or `Tensor`s: the arguments that take data, and then the
        bindings. They are never changed. A dispatch is run once for each of its `workgroups`,
        which by default are those that the file states, or else just one.
        """
        if not isinstance(function, FunctionLike):
            function = self.function(function)
        machine = self._machine
        machine.budget.steps_left = machine.budget.max_steps
        machine.transcript = Transcript(self._output)
        try:
            with np.errstate(all="ignore"):
                return self._call(Signature(function, former_uses), inputs, constants, workgroups)
        except RunError as error:
            error.locate(function)
            raise
        finally:
            machine.dispatch, machine.ids = None, {}

    def _call(
        self,
        signature: Signature,
        inputs: Sequence[Any],
        constants: Sequence[int],
        workgroups: Sequence[int] | None,
    ) -> list[Tensor]:
        machine, function = self._machine, signature.function
        places = signature.place_bindings(len(inputs))
        given = dict(zip(signature.data_arguments, inputs, strict=False))
        arguments = [
            bind_argument(each, given[each], machine) if each in given else HANDLE
            for each in function.code.entry.arguments
        ]
        bindings = {
            number: Binding(place, as_tensor(inputs[len(given) + place]))
            for number, place in places.items()
        }
        frame = Frame(machine)
        self.initialize(function)
        machine.dispatch = Dispatch(constants, bindings)
        results: list[Any] = []
        for _ in each_workgroup(machine, workgroups or stated_grid(function, frame)):
            results = frame.call(function, arguments)
        results += [argument for argument in arguments if isinstance(argument, Buffer)]
        results += [bindings[number].contents() for number in signature.writable_bindings]
        return [_exported(result) for result in results if result is not HANDLE]

    @np.errstate(all="ignore")
    def initialize(self, function: FunctionLike) -> None:
        """Declares the globals beside `function` and runs the initializers, in order, once."""
        table = function.parent
        if table is None or table in self._initialized:
            if table and (failure := self._initialized[table]):
                raise failure
            return
        self._initialized[table] = None
        frame = Frame(self._machine)
        for op in table.ops:
            try:
                if isinstance(op, FunctionLike):
                    if op.symbol is None:
                        frame.call(op, ())
                elif "sym_name" in op.attributes and EXECUTE.of(op):
                    frame.declare(op)
            except RunError as error:
                error.locate(op)
                self._initialized[table] = error  # No later call may see half of the globals set.
                raise


def _exported(result: Any) -> Tensor:
    if not isinstance(result, Tensor | Buffer):
        raise CannotRunError("returns a value that is not made of numbers")
    return Typed(result.read(), result.element if isinstance(result, Tensor) else None)
