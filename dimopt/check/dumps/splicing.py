"""Reads a dump of one op, and puts it in its place in the module that the op is a part of."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from dimopt.check.dumps.logs import Dump
from dimopt.dialects.hal.executables import ExecutableEndOp, ExecutableOp, ExecutableVariantOp
from dimopt.dialects.hal.grids import takes_grid_from_outside
from dimopt.ir import (
    Block,
    DenseResourceAttr,
    DimoptError,
    FunctionLike,
    FunctionType,
    Operation,
    Region,
    SymbolRefAttr,
    UnknownOp,
    functions_in,
    lookup_symbol,
    symbol_name,
    verify,
)
from dimopt.ir.dense import Resource
from dimopt.ir.symbols import symbol_references
from dimopt.rewrite import Builder, Rewriter
from dimopt.syntax import read_module


class Unchecked(Exception):
    """The reason why a dump has to be stepped over."""

    @staticmethod
    def caused_by(error: DimoptError) -> Unchecked:
        """The advice after a semicolon is for someone who wants the op kept, not run."""
        return Unchecked(
            f"{error.diagnostic.location}: {error.diagnostic.message.partition(';')[0]}"
        )


def _resources_in(root: Operation) -> set[Resource]:
    attributes = (each for op in root.walk() for each in op.attributes.values())
    return {each.resource for each in attributes if isinstance(each, DenseResourceAttr)}


class Blobs:
    """The data of each resource so far. A dump of a function names them, but leaves them out."""

    def __init__(self, module: Operation) -> None:
        self._literals = {each.name: each.literal for each in _resources_in(module)}

    def complete(self, root: Operation) -> None:
        resources = sorted(_resources_in(root), key=lambda each: each.name)
        self._literals.update((each.name, each.literal) for each in resources if each.literal)
        for resource in resources:
            if resource.name not in self._literals:
                raise Unchecked(f"the dump leaves out the data of a constant ({resource.name})")
            resource.literal = self._literals[resource.name]


def _nested(op: Operation) -> Iterator[Operation]:
    return (each for region in op.regions for block in region.blocks for each in block.ops)


def _holders(op: Operation) -> Iterator[Operation]:
    """The ops that a pass can have run on: `op`, the functions in it, and all that lies between."""
    yield op
    if not isinstance(op, FunctionLike):
        for inner in _nested(op):
            yield from _holders(inner) if inner.regions else ()


def _outline(op: Operation, depth: int = 0) -> set[tuple[int, str]]:
    """The name of each function in `op`, and how deeply it is nested. It tells modules apart."""
    if isinstance(op, FunctionLike):
        return {(depth, op.symbol)} if op.symbol else set()
    return {each for inner in _nested(op) if inner.regions for each in _outline(inner, depth + 1)}


def function_names(op: Operation) -> set[str]:
    return {name for _, name in _outline(op)}


def _signatures(op: Operation) -> dict[str | None, FunctionType]:
    return {function.symbol: function.function_type for function in functions_in(op)}


def _symbols_used_by(root: Operation) -> set[SymbolRefAttr]:
    return {reference for op in root.walk() for reference in symbol_references(op)}


def unknown_holder(module: Operation) -> Operation | None:
    """An op that may be a function of a dialect that dimopt lacks."""
    return next((op for op in _holders(module) if isinstance(op, UnknownOp)), None)


class Fragment:
    """The op of one dump. Raises `Unchecked` if that cannot be read."""

    def __init__(self, dump: Dump, blobs: Blobs) -> None:
        if dump.has_failed:
            raise Unchecked("the pass failed")
        try:
            self.module: Operation = read_module(dump.source)
        except DimoptError as error:
            raise Unchecked.caused_by(error) from None
        ops = [*_nested(self.module)]
        if not (ops or dump.is_module):
            raise Unchecked("the dump is empty")
        self.op = self.module if dump.is_module or len(ops) > 1 else ops[0]
        self._functions = _outline(self.op)
        blobs.complete(self.module)

    def stands_alone_at(self, place: Operation) -> bool:
        """Whether it means the same there, even if the ops around `place` are out of date."""
        old, new = (_signatures(op) for op in (place, self.op))
        needs_grid = isinstance(self.op, FunctionLike) and takes_grid_from_outside(self.op)
        is_called_alike = all(old[name] is new[name] for name in old.keys() & new.keys())
        return self.is_self_contained and is_called_alike and not needs_grid

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether it defines every symbol that it mentions."""
        return all(
            lookup_symbol(op, reference.path[0])
            for op in self.op.walk()
            for reference in symbol_references(op)
        )

    def places_in(self, module: Operation) -> list[Operation]:
        """The ops that it can be a later form of. There are several if nothing tells them apart."""
        places = [op for op in _holders(module) if self._may_replace(op)]
        for likeness in (self._shared_functions, self._has_name_of, self._shared_symbols):
            if len(places) > 1:
                best = max(map(likeness, places))
                places = [op for op in places if likeness(op) == best]
        names = function_names(module)
        if not places and names and names <= function_names(self.op):
            return [module]  # The dumps so far have shown only a part of it.
        return places

    def _may_replace(self, op: Operation) -> bool:
        if isinstance(self.op, FunctionLike):
            return isinstance(op, FunctionLike) and self._has_name_of(op)
        is_alike = self._shared_functions(op) or (not self._functions and self._has_name_of(op))
        return op.name == self.op.name and bool(is_alike)

    def _shared_functions(self, op: Operation) -> int:
        return len(self._functions & _outline(op))

    def _has_name_of(self, op: Operation) -> bool:
        return symbol_name(op) == symbol_name(self.op)

    def _shared_symbols(self, op: Operation) -> int:
        """Initializers have no names, but each sets globals of its own."""
        return len(_symbols_used_by(self.op) & _symbols_used_by(op))

    def spliced_into(self, module: Operation, place: Operation) -> Operation:
        """A verified copy of `module` that has the fragment where `place` was."""
        if place is module:
            return self.alone()
        copy = module.clone()
        twin = copy.walk()[module.walk().index(place)]
        rewriter = Rewriter.before(twin)
        rewriter.insert(self.op.clone())
        rewriter.erase(twin)
        return _verified(copy)

    def alone(self) -> Operation:
        """A verified module that holds nothing else."""
        if isinstance(self.op, ExecutableVariantOp) and self.op.parent_op is self.module:
            body = Block()
            Builder.before(self.op).insert(ExecutableOp.create(sym_name="dump", body=Region(body)))
            body.insert(self.op.detach())
            body.insert(ExecutableEndOp.create())
        return _verified(self.module)


def _verified(module: Operation) -> Operation:
    try:
        verify(module)
    except DimoptError as error:
        raise Unchecked.caused_by(error) from None
    return module
