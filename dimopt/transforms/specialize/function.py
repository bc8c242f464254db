"""Carries known sizes through a function and the functions that it calls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from dimopt.analysis.facts import is_tracked
from dimopt.analysis.shapes import ComputedSizes, Place
from dimopt.analysis.shapes.keys import Key, elements_of, keys_of
from dimopt.ir import (
    CONSTANT,
    ISOLATED,
    CallLike,
    DenseAttr,
    FunctionLike,
    FunctionType,
    IntegerAttr,
    IntegralType,
    MemRefType,
    Operation,
    TensorType,
    Type,
    Value,
    element_type,
)
from dimopt.ir.constraints import is_signless
from dimopt.ir.queries import count_dynamic_axes
from dimopt.ir.symbols import fresh_symbol_name, is_private
from dimopt.rewrite import Rewriter
from dimopt.rewrite.driver import apply_patterns
from dimopt.transforms.specialize.retype import cast_operands, change_type, retype
from dimopt.transforms.symbol_uses import referenced_symbols

_MAX_COPIES = 64
"""Of one called function. Calls with yet other sizes go to the original, through casts."""
_MAX_CALL_DEPTH = 20


def specialize(function: FunctionLike, sizes: Mapping[Place, int]) -> None:
    """Changes a function in place, for callers that are sure to pass these sizes.

    Every integer, small integer tensor and axis that follows from them becomes a constant, and the
    signature changes with the types. Called functions are copied for the sizes that they get. The
    sizes are not checked, and the function's own callers are left as they are.
    """
    arguments = function.code.entry.arguments
    specializer = _Specializer()
    specializer.run(function, {place.key(arguments): size for place, size in sizes.items()})
    specializer.erase_replaced_callees()


def private_copy(function: FunctionLike, suffix: str) -> FunctionLike:
    """Inserts a copy under a new name, ahead of the function."""
    rewriter = Rewriter.before(function)
    copy = function.clone()
    name = fresh_symbol_name(function.block, f"{function.symbol}_{suffix}")
    rewriter.update(copy, sym_name=name, sym_visibility="private")
    return rewriter.insert(copy)


class _Specializer:
    def __init__(self) -> None:
        self._open: list[FunctionLike] = []
        self._copies: dict[tuple[FunctionLike, tuple[int | None, ...]], FunctionLike] = {}
        self._copy_counts: Counter[FunctionLike] = Counter()

    def run(self, function: FunctionLike, given: Mapping[Key, int]) -> None:
        sizes = ComputedSizes(function, given)
        ops = _ops_of(function)
        values = [*_arguments_of(function), *(v for op in ops for v in _defined_by(op))]
        types = {v: new for v in values if (new := _static_type(v, sizes)) is not v.type}
        calls = {op: self._callee_for(op, sizes) for op in ops if isinstance(op, CallLike)}
        for value in values:
            _fold(value, sizes)
        retype(function, types)
        for call, callee in calls.items():
            _redirect(call, callee)
        _update_signature(function)
        apply_patterns(function)

    def _callee_for(self, call: CallLike, sizes: ComputedSizes) -> FunctionLike | None:
        """The function to call: a copy for these arguments, if that has fewer `?`."""
        callee = call.target()
        if callee is None or callee.is_declaration or callee in self._open:
            return callee
        parameters = callee.code.entry.arguments
        passed = tuple(
            key if isinstance(key, int) else sizes.constant(key)
            for key in keys_of(call.arguments, parameters)
        )
        if copy := self._copies.get((callee, passed)):
            return copy
        is_too_much = self._copy_counts[callee] >= _MAX_COPIES or len(self._open) > _MAX_CALL_DEPTH
        if is_too_much or not count_dynamic_axes(callee):
            return callee
        if all(size is None for size in passed):
            return callee
        copy = self._copies[callee, passed] = private_copy(callee, "static")
        self._copy_counts[callee] += 1
        pairs = zip(keys_of(copy.code.entry.arguments), passed, strict=True)
        given = {key: size for key, size in pairs if size is not None and not isinstance(key, int)}
        self._open.append(callee)
        self.run(copy, given)
        self._open.pop()
        return copy

    def erase_replaced_callees(self) -> None:
        """Erases the private functions that were copied, if nothing else refers to them now."""
        replaced = {callee for callee in self._copy_counts if is_private(callee)}
        table = next(iter(replaced)).block if replaced else None
        pending = [op for op in table.ops if op not in replaced] if table else []
        for holder in pending:
            for symbol in (each for op in holder.walk() for each in referenced_symbols(op)):
                if symbol in replaced:
                    replaced.remove(symbol)
                    pending.append(symbol)
        for callee in replaced:
            Rewriter.before(callee).erase(callee)


def _ops_of(holder: Operation) -> list[Operation]:
    """Those inside it, but not inside another isolated op."""
    found = []
    for op in (op for region in holder.regions for block in region.blocks for op in block.ops):
        found += [op, *_ops_of(op)] if op.regions and ISOLATED not in op.traits else [op]
    return found


def _arguments_of(op: Operation) -> list[Value]:
    return [each for region in op.regions for block in region.blocks for each in block.arguments]


def _defined_by(op: Operation) -> list[Value]:
    return [*op.results, *_arguments_of(op)]


def _static_type(value: Value, sizes: ComputedSizes) -> Type:
    type_ = value.type
    if not isinstance(type_, TensorType | MemRefType) or not type_.dynamic_axes:
        return type_
    shape = [*type_.shape]
    for axis in type_.dynamic_axes:
        size = sizes.constant((value, axis))
        shape[axis] = size if size is not None and 0 <= size < 1 << 63 else None
    return type_.with_shape(tuple(shape))


def _fold(value: Value, sizes: ComputedSizes) -> None:
    """Replaces an integer, or a small tensor of them, by its value if that is known."""
    keys: list[Key] = [value] if is_tracked(value.type) else [*elements_of(value)]
    if not keys or not value.users or (value.op and CONSTANT in value.op.traits):
        return
    element, known = element_type(value.type), map(sizes.constant, keys)
    assert isinstance(element, IntegralType)
    scalars = [IntegerAttr(number, element) for number in known if number is not None]
    if len(scalars) == len(keys) and is_signless(element):
        rewriter = Rewriter.after_definition(value)
        folded = (
            DenseAttr.of(scalars, value.type) if isinstance(value.type, TensorType) else scalars[0]
        )
        rewriter.replace_uses(value, rewriter.materialize(folded))


def _redirect(call: CallLike, callee: FunctionLike | None) -> None:
    if callee is None:
        return
    Rewriter.before(call).update(call, callee=callee.symbol)
    first = len(call.operands) - len(call.arguments)
    cast_operands(call, dict(enumerate(callee.function_type.inputs, first)))
    for result, type_ in zip(call.results, callee.function_type.results, strict=True):
        change_type(result, type_)


def _update_signature(function: FunctionLike) -> None:
    """A result becomes static if all the returns agree."""
    ends, results = function.returns(), [*function.function_type.results]
    for index in range(len(results)):
        if len(types := {end.operands[index].type for end in ends}) == 1:
            results[index] = types.pop()
    for end in ends:
        cast_operands(end, dict(enumerate(results)))
    inputs = [argument.type for argument in function.code.entry.arguments]
    Rewriter.before(function).update(function, function_type=FunctionType(inputs, results))
