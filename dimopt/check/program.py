"""What the checker needs to know of a module before it runs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from dimopt.dialects.util.families import GlobalLike
from dimopt.ir import (
    AffineMap,
    ArrayAttr,
    Attribute,
    Block,
    CallLike,
    DenseArrayAttr,
    FunctionLike,
    IntegerAttr,
    LaunchLike,
    Operation,
    SymbolRefAttr,
    Value,
    functions_in,
    symbol_name,
)
from dimopt.ir.symbols import is_private

_NOT_CALLED_FROM_OUTSIDE = ("transform.", "gpu.")


class Program:
    """The module must not change while this is in use."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.functions = functions_in(module)
        public = [
            function
            for function in self.functions
            if function.is_public
            and not function.name.startswith(_NOT_CALLED_FROM_OUTSIDE)
            and not any(holder.name == "flow.executable" for holder in function.ancestors())
        ]
        counts = Counter(function.symbol for function in public)
        self.entries: dict[str, FunctionLike] = {
            _path(function) if counts[function.symbol] > 1 else function.symbol or "": function
            for function in public
        }
        """The public functions. Namesakes in different modules are told apart by their paths."""
        self._reached: dict[str, list[Operation]] = {}

    @cached_property
    def declarations(self) -> list[Operation]:
        """The ops beside the functions: globals, above all."""
        tables = {function.parent: None for function in self.functions}
        return [op for table in tables if table for op in table.ops if not op.regions]

    @cached_property
    def has_state(self) -> bool:
        """Whether a call may see what an earlier one did."""
        return any(
            op.is_mutable
            if isinstance(op, GlobalLike)
            else op.name == "memref.global" and "constant" not in op.attributes
            for op in self.declarations
        )

    def reached(self, name: str) -> list[Operation]:
        """The ops of an entry and of all that it calls, each callee's at its first call."""
        if name not in self._reached:
            self._reached[name] = list(_through_calls(self.entries[name]))
        return self._reached[name]

    def may_lose(self, name: str, survivors: Iterable[str]) -> bool:
        """Whether a pass may drop the entry: it is in a private symbol, or has a public wrapper."""
        function = self.entries[name]
        return any(map(is_private, function.ancestors())) or any(
            function in self.reached(other) for other in survivors
        )

    def globals_of(self, name: str) -> set[Attribute]:
        """The symbols that the entry refers to, other than by calling them."""
        ops = [op for op in self.reached(name) if not isinstance(op, CallLike)]
        return {
            each for op in ops for each in op.attributes.values() if type(each) is SymbolRefAttr
        }

    def mentions(self, name: str, op_name: str) -> bool:
        return any(op.name == op_name for op in self.reached(name))

    def landmarks(self, name: str) -> set[int]:
        """The integers that the entry mentions. Tile sizes and thresholds are among them."""
        attributes = {each for op in self.reached(name) for each in op.attributes.values()}
        return {number for attribute in attributes for number in _integers_in(attribute)}

    def fingerprint(self, name: str) -> Hashable:
        """Equal for two modules only if the entry and all that it uses are the same in both."""
        return _fingerprint(self.reached(name)), self._surroundings

    @cached_property
    def _surroundings(self) -> Hashable:
        initializers = [function for function in self.functions if function.symbol is None]
        if self.has_state or initializers:
            return hash(_fingerprint(self.module.walk()))
        return hash(_fingerprint(self.declarations))


def _path(function: FunctionLike) -> str:
    names = [symbol_name(op) for op in (function, *function.ancestors())]
    return "::".join(filter(None, reversed(names)))


def _through_calls(entry: FunctionLike) -> Iterator[Operation]:
    seen, pending = {entry}, entry.walk()[::-1]
    while pending:
        yield (op := pending.pop())
        callee = op.launched() if isinstance(op, LaunchLike) else None
        callee = op.target() if isinstance(op, CallLike) else callee
        if callee and callee not in seen:
            seen.add(callee)
            pending += reversed(callee.walk())


def _integers_in(attribute: Attribute) -> Iterator[int]:
    if isinstance(attribute, IntegerAttr):
        yield attribute.value
    elif isinstance(attribute, DenseArrayAttr):
        yield from (number for number in attribute.values if isinstance(number, int))
    elif isinstance(attribute, ArrayAttr):
        for item in attribute.items:
            yield from _integers_in(item)
    elif isinstance(attribute, AffineMap):
        words = str(attribute)[:400].translate(_PUNCTUATION).split()
        yield from (int(word) for word in words if word.isdecimal())


_PUNCTUATION = str.maketrans("()<>[],-", " " * 8)


def _fingerprint(ops: Iterable[Operation]) -> Hashable:
    numbers: dict[Value | Block, int] = {}

    def number(thing: Value | Block) -> int:
        return numbers.setdefault(thing, len(numbers))

    return tuple(
        (
            op.name,
            op.segments,
            op.parent and number(op.parent),
            *op.attributes.items(),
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
