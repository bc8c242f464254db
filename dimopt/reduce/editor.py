"""The edits that strategies are made of, on a copy of a module."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from dimopt.check import Call
from dimopt.check.program import Program
from dimopt.dialects.func.base import NamedFunction
from dimopt.interp import Array, Signature
from dimopt.ir import (
    CONSTANT,
    ISOLATED,
    BlockArgument,
    ComplexType,
    DictionaryAttr,
    FloatType,
    FunctionType,
    IntegralType,
    Operation,
    TensorType,
    Value,
    VectorType,
    element_type,
    is_dead,
)
from dimopt.reduce.candidates import Candidate
from dimopt.rewrite import Rewriter
from dimopt.transforms.symbol_uses import referenced_symbols

# These attributes of a function name its arguments by their positions.
_BY_POSITION = ("tied_operands", "dimopt.specialized")


def open_functions(module: Operation) -> list[NamedFunction]:
    """The entries that nothing in the module refers to, whose signatures are free to change."""
    named = {symbol for op in module.walk() for symbol in referenced_symbols(op)}
    entries = Program(module).entries.values()
    return [each for each in entries if isinstance(each, NamedFunction) and each not in named]


class Editor:
    """`finish` removes what the edits left unused. Code that was dead before may be the fault."""

    def __init__(self, base: Candidate, contents: Mapping[Value, Array]) -> None:
        """`contents` are the values of `base` in the run that shows its fault."""
        copies: dict[Value, Value] = {}
        self.module = base.module.clone(copies)
        self.contents = {
            copy: contents[value] for value, copy in copies.items() if value in contents
        }
        self._base = base
        self._open = open_functions(self.module)
        self._released: list[Value] = []
        self._erased: set[Operation] = set()

    def is_erased(self, op: Operation) -> bool:
        return op in self._erased

    def erase(self, op: Operation) -> list[Value]:
        """Gives the values that it used."""
        ops = op.walk()
        used = [value for each in ops for value in each.operands]
        self._erased.update(ops)
        self._released += used
        Rewriter.before(op).erase(op)
        return used

    def replace(self, op: Operation, values: Sequence[Value | None]) -> list[Value]:
        """Erases the op. `values` stand in for its results, and may be None for unused ones."""
        for result, value in zip(op.results, values, strict=True):
            if value is not None:
                Rewriter.before(op).replace_uses(result, value)
                self._released.append(value)
        return self.erase(op)

    def new_constant(self, op: Operation, like: Value) -> Value | None:
        """A constant before `op` of the type of `like`: its first element if known, or else 1."""
        type_, element = like.type, element_type(like.type)
        is_static = isinstance(type_, TensorType | VectorType) and not type_.dynamic_axes
        if not isinstance(element, IntegralType | FloatType) or not (is_static or type_ is element):
            return None
        data = self.contents.get(like)
        return Rewriter.before(op).constant(
            data.item(0) if data is not None and data.size else 1, type_
        )

    def new_argument(self, op: Operation, like: Value) -> Value | None:
        """An argument of the function around `op`, to which the witness passes what `like` held."""
        function = self._function_around(op)
        if function is None:
            return None
        argument = function.code.entry.add_argument(like.type)
        if like in self.contents:
            self.contents[argument] = self.contents[like]
        listed = function.arg_attrs and [*function.arg_attrs, DictionaryAttr({})]
        self._update_signature(function, listed)
        return argument

    def drop_argument(self, argument: BlockArgument) -> None:
        function = argument.block.owner
        assert isinstance(function, NamedFunction)
        kept = [each for at, each in enumerate(function.arg_attrs or ()) if at != argument.index]
        Rewriter.before(function).erase_arguments(argument.block, [argument.index])
        self._update_signature(function, kept or None)

    def drop_results(self, function: NamedFunction, positions: Collection[int]) -> None:
        for exit_ in function.returns():
            self._released += exit_.operands
            kept = [value for at, value in enumerate(exit_.operands) if at not in positions]
            Rewriter.before(exit_).set_operands(exit_, kept)
        self._update_signature(function, function.arg_attrs, results_changed=True)

    def stop_returning(self, op: Operation) -> None:
        """Drops the results of the function that are results of `op`."""
        function = self._function_around(op)
        if function and len(exits := function.returns()) == 1:
            positions = [at for at, value in enumerate(exits[0].operands) if value.op is op]
            if positions:
                self.drop_results(function, positions)

    def keep_in_sight(self, values: Iterable[Value]) -> None:
        """Makes results of the function out of the computed numbers that nothing uses any more."""
        for value in values:
            op = value.op
            is_data = isinstance(element_type(value.type), IntegralType | FloatType | ComplexType)
            if not is_data or value.users or not op or op in self._erased or CONSTANT in op.traits:
                continue
            function = self._function_around(op)
            exits = function.returns() if function else []
            if function and len(exits) == 1 and op.block in (function.code.entry, exits[0].block):
                Rewriter.before(op).set_operands(exits[0], [*exits[0].operands, value])
                self._update_signature(function, function.arg_attrs, results_changed=True)

    def finish(self) -> Candidate:
        """Raises a `DimoptError` if the edits have left the module invalid."""
        while self._released:
            value = self._released.pop()
            if isinstance(value, BlockArgument):
                functions = [each for each in self._open if each not in self._erased]
                if not value.users and any(value in f.code.entry.arguments for f in functions):
                    self.drop_argument(value)
            elif value.op and value.op not in self._erased and is_dead(value.op):
                self.erase(value.op)
        return Candidate.of(self.module, self._witness())

    def _function_around(self, op: Operation) -> NamedFunction | None:
        scope = next((each for each in op.ancestors() if ISOLATED in each.traits), None)
        return next((each for each in self._open if each is scope), None)

    def _update_signature(
        self,
        function: NamedFunction,
        arg_attrs: Sequence[DictionaryAttr] | None,
        results_changed: bool = False,
    ) -> None:
        inputs = [argument.type for argument in function.code.entry.arguments]
        exits, rewriter = function.returns(), Rewriter.before(function)
        results = exits[0].operand_types if exits else function.function_type.results
        rewriter.update(function, function_type=FunctionType(inputs, results), arg_attrs=arg_attrs)
        for key in _BY_POSITION:
            rewriter.set_attribute(function, key, None)
        if results_changed:
            rewriter.update(function, res_attrs=None)

    def _witness(self) -> Call | None:
        """The call in which each value that is left holds what it held before."""
        old = self._base.witness
        if old is None:
            return None
        entries = Program(self.module).entries
        for name in sorted(entries, key=lambda name: name != old.function):
            arguments = Signature(entries[name]).data_arguments
            if all(argument in self.contents for argument in arguments):
                inputs = [self.contents[argument] for argument in arguments]
                if name != old.function:
                    return Call(name, inputs)
                count = len(Signature(Program(self._base.module).entries[name]).data_arguments)
                # Earlier calls and shared buffers go by positions, which may have changed.
                same = len(inputs) == count and all(c.function in entries for c in old.history)
                call = old if same else replace(old, previous=None, aliased=None)
                return replace(call, inputs=[*inputs, *old.inputs[count:]])
        return None
