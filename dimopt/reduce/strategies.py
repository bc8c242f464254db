"""The ways to make a module smaller. Each lists its parts, and takes any run of them away."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from dimopt.analysis.shapes import Place
from dimopt.dialects.func.base import NamedFunction
from dimopt.interp import Array
from dimopt.ir import (
    CONSTANT,
    SYMBOL_TABLE,
    TERMINATOR,
    Attribute,
    Block,
    BlockArgument,
    CallLike,
    ComplexType,
    DenseAttr,
    DenseResourceAttr,
    FunctionLike,
    IntegralType,
    LoopLike,
    Operation,
    ShapedType,
    Value,
)
from dimopt.reduce.candidates import Candidate
from dimopt.reduce.editor import Editor, open_functions
from dimopt.rewrite import Rewriter, constant_attribute
from dimopt.transforms.specialize import specialize
from dimopt.transforms.symbol_uses import referenced_symbols


class Strategy(Protocol):
    @property
    def name(self) -> str:
        """What the progress display says that it is doing."""

    def count(self, candidate: Candidate) -> int: ...

    def without(self, base: Candidate, contents: Mapping[Value, Array], run: slice) -> Candidate:
        """Raises a `DimoptError` if that leaves no valid module."""


@dataclass(frozen=True)
class Edit:
    """A strategy that edits the IR. `parts` must list those of a copy in the same order."""

    name: str
    parts: Callable[[Operation], Sequence[Any]]
    apply: Callable[[Editor, Sequence[Any]], None]

    def count(self, candidate: Candidate) -> int:
        return len(self.parts(candidate.module))

    def without(self, base: Candidate, contents: Mapping[Value, Array], run: slice) -> Candidate:
        editor = Editor(base, contents)
        self.apply(editor, self.parts(editor.module)[run])
        return editor.finish()


def _is_symbol(op: Operation) -> bool:
    is_in_table = op.parent_op is not None and SYMBOL_TABLE in op.parent_op.traits
    return is_in_table and not op.results and TERMINATOR not in op.traits


def _symbols(module: Operation) -> list[Operation]:
    return [op for op in module.walk() if _is_symbol(op)]


def _remove_symbols(editor: Editor, symbols: Sequence[Operation]) -> None:
    """Those that something else still names stay. A function that loses its callers is public."""
    names = {op: [*referenced_symbols(op)] for op in editor.module.walk()}
    doomed = {op for symbol in symbols for op in symbol.walk()}
    while needed := {each for op in names if op not in doomed for each in names[op]} & doomed:
        doomed -= {op for symbol in needed for op in (*symbol.walk(), *symbol.ancestors())}
    for symbol in reversed(symbols):
        if symbol in doomed:
            editor.erase(symbol)
    still_named = {each for op in names if not editor.is_erased(op) for each in names[op]}
    for callee in {each for op in doomed for each in names[op]} - doomed - still_named:
        if isinstance(callee, NamedFunction) and not callee.is_declaration:
            Rewriter.before(callee).update(callee, sym_visibility=None)


def _statements(module: Operation, *, are_nested: bool) -> list[Operation]:
    """The ops directly in a function, or all the others. Constants go when their users do."""
    return [
        op
        for op in module.walk()[1:]
        if not (_is_symbol(op) or TERMINATOR in op.traits or (CONSTANT in op.traits and op.is_used))
        and isinstance(op.parent_op, FunctionLike) != are_nested
    ]


def _cut_out(editor: Editor, ops: Sequence[Operation]) -> None:
    """What the ops gave becomes arguments, and what they took becomes results.

    So any set of ops can be cut out, and each op that is left still meets the same values.
    """
    used: list[Value] = []
    for op in reversed(ops):
        editor.stop_returning(op)
        stand_ins = [
            editor.new_argument(op, result) or editor.new_constant(op, result)
            if result.users
            else None
            for result in op.results
        ]
        if all(new or not old.users for old, new in zip(op.results, stand_ins, strict=True)):
            used += editor.replace(op, stand_ins)
    editor.keep_in_sight(reversed(used))


def _results(module: Operation) -> list[tuple[NamedFunction, int]]:
    functions = open_functions(module)
    return [(each, at) for each in functions for at in range(len(each.function_type.results))]


def _drop_results(editor: Editor, results: Sequence[tuple[NamedFunction, int]]) -> None:
    for function, position in reversed(results):
        editor.drop_results(function, [position])


def _unused_arguments(module: Operation) -> list[BlockArgument]:
    functions = open_functions(module)
    return [value for each in functions for value in each.code.entry.arguments if not value.users]


def _drop_arguments(editor: Editor, arguments: Sequence[BlockArgument]) -> None:
    for argument in arguments:
        editor.drop_argument(argument)


def _bypasses(module: Operation) -> list[tuple[Operation, int]]:
    """Each op of one result, with each operand that could stand for that result."""
    return [
        (op, position)
        for op in module.walk()
        if len(op.results) == 1 and op.is_used
        for position, operand in enumerate(op.operands)
        if operand.type is op.results[0].type
    ]


def _bypass(editor: Editor, bypasses: Sequence[tuple[Operation, int]]) -> None:
    for op, position in bypasses:
        if not editor.is_erased(op):
            editor.replace(op, [op.operands[position]])


def _computed(module: Operation) -> list[Operation]:
    ops = module.walk()
    return [op for op in ops if len(op.results) == 1 and op.is_used and CONSTANT not in op.traits]


def _make_constant(editor: Editor, ops: Sequence[Operation]) -> None:
    for op in reversed(ops):
        if constant := editor.new_constant(op, op.results[0]):
            editor.replace(op, [constant])


def _bodies(module: Operation) -> list[tuple[Operation, Block]]:
    """Each call, loop and conditional, with each block that could be run once in its place."""
    bodies = []
    for op in module.walk():
        callee = op.target() if isinstance(op, CallLike) else None
        for region in [callee.code] if callee else () if _is_symbol(op) else op.regions:
            last = region.entry.last if len(region.blocks) == 1 else None
            is_ended = last and TERMINATOR in last.traits and TERMINATOR not in op.traits
            if last and is_ended and last.operand_types == op.result_types:
                bodies.append((op, region.entry))
    return bodies


def _first_arguments(op: Operation, block: Block) -> list[Value] | None:
    """What the block is first entered with, if the op's operands say that."""
    values = [*op.arguments] if isinstance(op, CallLike) else []
    if isinstance(op, LoopLike):
        bounds = op.loop_bounds or ()
        starts = [each.lower for each in bounds] or [0] * len(op.induction_vars)
        values = [*map(Rewriter.before(op).index, starts), *op.initial_values]
    fits = [value.type for value in values] == [each.type for each in block.arguments]
    return values if fits else None


def _inline(editor: Editor, bodies: Sequence[tuple[Operation, Block]]) -> None:
    for op, block in reversed(bodies):
        holder = block.owner
        if (
            editor.is_erased(op)
            or editor.is_erased(holder)
            or (holder is not op and holder.contains(op))
        ):
            continue
        if (arguments := _first_arguments(op, block)) is not None:
            copies: dict[Value, Value] = dict(zip(block.arguments, arguments, strict=True))
            for inner in block.ops[:-1]:
                Rewriter.before(op).clone(inner, copies)
            editor.replace(op, [copies.get(value, value) for value in block.terminator.operands])
            if holder is not op:
                _remove_symbols(editor, [holder])


def _is_weight(attribute: Attribute) -> bool:
    is_listed = isinstance(attribute, DenseAttr) and not attribute.is_splat
    return is_listed or isinstance(attribute, DenseResourceAttr)


def _weights(module: Operation) -> list[Operation]:
    """The constants and globals that list their elements."""
    holders = [op for op in module.walk() if CONSTANT in op.traits or _is_symbol(op)]
    return [op for op in holders if any(map(_is_weight, op.attributes.values()))]


def _pass_weights_in(editor: Editor, ops: Sequence[Operation]) -> None:
    for op in ops:
        if op.is_used and (argument := editor.new_argument(op, op.results[0])):
            editor.replace(op, [argument])


def _make_splats(editor: Editor, ops: Sequence[Operation]) -> None:
    for op in ops:
        for key, weight in [*op.attributes.items()]:
            if isinstance(weight, DenseAttr | DenseResourceAttr) and not isinstance(
                weight.type.element, ComplexType
            ):
                Rewriter.before(op).set_attribute(op, key, constant_attribute(1, weight.type))


def _dynamic_places(module: Operation) -> list[tuple[NamedFunction, Place]]:
    places: list[tuple[NamedFunction, Place]] = []
    for function in open_functions(module):
        for argument in function.code.entry.arguments:
            type_ = argument.type
            axes: Sequence[int | None] = type_.dynamic_axes if isinstance(type_, ShapedType) else ()
            axes = [None] if isinstance(type_, IntegralType) and argument.users else axes
            places += [(function, Place(argument.index, axis)) for axis in axes]
    return places


def _fix_sizes(editor: Editor, places: Sequence[tuple[NamedFunction, Place]]) -> None:
    """Gives each `?` and each integer argument the value that it has in the witness."""
    sizes: dict[NamedFunction, dict[Place, int]] = {}
    for function, place in places:
        data = editor.contents.get(function.code.entry.arguments[place.argument])
        if data is not None:
            size = int(data) if place.axis is None else data.shape[place.axis]
            sizes.setdefault(function, {})[place] = size
    for function, fixed in sizes.items():
        specialize(function, fixed)


def _attributes(module: Operation) -> list[tuple[Operation, str]]:
    """Those that an op can do without."""
    return [
        (op, key)
        for op in module.walk()
        for key in op.attributes
        if key not in op.schema.attributes or op.schema.attributes[key].is_optional
    ]


def _drop_attributes(editor: Editor, attributes: Sequence[tuple[Operation, str]]) -> None:
    for op, key in attributes:
        Rewriter(editor.module.regions[0].entry, None, op.location).set_attribute(op, key, None)


# The boldest come first.
EDITS = (
    Edit("removing functions", _symbols, _remove_symbols),
    Edit("removing results", _results, _drop_results),
    Edit("cutting out ops", partial(_statements, are_nested=False), _cut_out),
    Edit("removing results", _results, _drop_results),
    Edit("removing functions", _symbols, _remove_symbols),
    Edit("inlining", _bodies, _inline),
    Edit("bypassing ops", _bypasses, _bypass),
    Edit("cutting out nested ops", partial(_statements, are_nested=True), _cut_out),
    Edit("making constants", _computed, _make_constant),
    Edit("passing weights in", _weights, _pass_weights_in),
    Edit("replacing weights", _weights, _make_splats),
    Edit("fixing sizes", _dynamic_places, _fix_sizes),
    Edit("removing arguments", _unused_arguments, _drop_arguments),
    Edit("removing attributes", _attributes, _drop_attributes),
)
