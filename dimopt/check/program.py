"""What the checker needs to know of a module before it runs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from dimopt.dialects.memref.globals import GlobalOp as BufferGlobalOp
from dimopt.dialects.util.base import GlobalLike
from dimopt.interp import Signature
from dimopt.ir import (
    Attribute,
    Block,
    DenseResourceAttr,
    FunctionLike,
    Operation,
    SymbolRefAttr,
    Value,
    functions_in,
    lookup_symbol,
    symbol_name,
)
from dimopt.ir.symbols import is_private, symbol_references

_NOT_CALLED_FROM_OUTSIDE = ("transform.", "gpu.")


class Program:
    """A module and its entries: the functions that are run. It must not change while in use."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.functions = functions_in(module)
        self._reached: dict[Operation, list[Operation]] = {}
        self._symbol_keys: dict[Operation | None, int] = {}
        entries = [function for function in self.functions if self._is_entry(function)]
        counts = Counter(function.symbol for function in entries)
        self.entries: dict[str, FunctionLike] = {
            _path(function) if counts[function.symbol] > 1 else function.symbol or "": function
            for function in entries
        }
        """The public functions, and the private ones that nothing uses. Namesakes in different
        modules are told apart by their paths."""

    def _is_entry(self, function: FunctionLike) -> bool:
        if function.symbol is None or function.name.startswith(_NOT_CALLED_FROM_OUTSIDE):
            return False
        if any(holder.name == "flow.executable" for holder in function.ancestors()):
            return False  # Only a `flow.dispatch` can give it its arguments.
        if function.is_public and not any(map(is_private, function.ancestors())):
            return True
        return function not in self._used_functions

    @cached_property
    def _used_functions(self) -> set[FunctionLike]:
        users = [*self.functions, *self.declarations]
        return {
            callee
            for user in users
            for op in user.walk()
            for callee in _functions_named_by(op)
            if callee is not user
        }

    @cached_property
    def declarations(self) -> list[Operation]:
        """The ops beside the functions: globals, above all."""
        tables = {function.parent: None for function in self.functions}
        return [op for table in tables if table for op in table.ops if not op.regions]

    @cached_property
    def globals(self) -> dict[str, Operation]:
        kinds = GlobalLike | BufferGlobalOp
        return {_path(op): op for op in self.declarations if isinstance(op, kinds)}

    @cached_property
    def has_state(self) -> bool:
        """Whether a call may see what an earlier one did."""
        return any(map(is_mutable, self.globals.values()))

    @cached_property
    def initializers(self) -> list[FunctionLike]:
        return [function for function in self.functions if function.symbol is None]

    def reached(self, name: str) -> list[Operation]:
        """The ops of an entry and of all that it may run, each callee's after its first call."""
        entry = self.entries[name]
        if entry not in self._reached:
            self._reached[entry] = list(_through_calls(entry))
        return self._reached[entry]

    def may_lose(self, name: str, survivors: Iterable[str]) -> bool:
        """Whether a pass may drop the entry, because no caller outside can rely on it.

        That holds of IREE's `main$async` too: its fences go when its wrapper takes its place.
        """
        function = self.entries[name]
        if any(map(is_private, [function, *function.ancestors()])):
            return True
        takes_fences = len(Signature(function).data_arguments) < len(function.function_type.inputs)
        return takes_fences and any(function in self.reached(other) for other in survivors)

    def symbols_of(self, name: str) -> set[SymbolRefAttr]:
        return {symbol for op in self.reached(name) for symbol in symbol_references(op)}

    def fingerprint(self, name: str) -> Hashable:
        """Equal for two modules only if the entry and all that it uses are the same in both."""
        return _fingerprint(self.reached(name)), self._surroundings

    def symbols_key(self, op: Operation) -> Hashable:
        """Equal in two modules only if the functions and globals that the op names are."""
        targets = [lookup_symbol(op, each.path[0]) for each in symbol_references(op)]
        for target in filter(None, targets):
            if target not in self._symbol_keys:
                inner = (each for callee in functions_in(target) for each in _through_calls(callee))
                self._symbol_keys[target] = hash(_fingerprint([target, *inner]))
        return tuple(map(self._symbol_keys.get, targets))

    @cached_property
    def _surroundings(self) -> Hashable:
        if self.has_state or self.initializers:
            return hash(_fingerprint(self.module.walk()))
        one_of_each_table = {function.parent: function for function in self.functions}.values()
        return hash(_fingerprint(op for each in one_of_each_table for op in _beside(each)))


def is_mutable(declaration: Operation) -> bool:
    if isinstance(declaration, GlobalLike):
        return declaration.is_mutable
    return isinstance(declaration, BufferGlobalOp) and not declaration.constant


def attributes_key(op: Operation) -> Hashable:
    """The attributes, in a form that is equal between files. Each file has its own resources."""
    return frozenset((key, _portable(value)) for key, value in op.attributes.items())


def _portable(attribute: Attribute) -> Hashable:
    if isinstance(attribute, DenseResourceAttr):
        resource = attribute.resource
        return resource.literal or resource.name, attribute.type
    return attribute


def _path(symbol: Operation) -> str:
    names = [symbol_name(op) for op in (symbol, *symbol.ancestors()) if op.parent]
    return "::".join(filter(None, reversed(names)))


def _beside(function: FunctionLike) -> Iterator[Operation]:
    """The ops beside a dispatch and beside its module, such as the one that gives its grid."""
    for holder in (function, function.parent_op):
        for op in holder.block.ops if holder and holder.parent else ():
            yield from () if functions_in(op) else op.walk()


def _functions_named_by(op: Operation) -> Iterator[FunctionLike]:
    """A reference into an executable stands for all of its functions."""
    for reference in symbol_references(op):
        if target := lookup_symbol(op, reference.path[0]):
            yield from functions_in(target)


def _through_calls(entry: FunctionLike) -> Iterator[Operation]:
    seen, pending = {entry}, entry.walk()[::-1]
    while pending:
        yield (op := pending.pop())
        for callee in _functions_named_by(op) if op.attributes else ():
            if callee not in seen:
                seen.add(callee)
                pending += reversed(callee.walk())


def _fingerprint(ops: Iterable[Operation]) -> Hashable:
    numbers: dict[Value | Block, int] = {}

    def number(thing: Value | Block) -> int:
        return numbers.setdefault(thing, len(numbers))

    return tuple(
        (
            op.name,
            op.segments,
            op.parent and number(op.parent),
            attributes_key(op),
            *map(number, op.operands),
            *map(number, op.successors),
            *[(number(value), value.type) for value in op.results],
            *[
                (at, number(block), *[(number(each), each.type) for each in block.arguments])
                for at, region in enumerate(op.regions)
                for block in region.blocks
            ],
        )
        for op in ops
    )
