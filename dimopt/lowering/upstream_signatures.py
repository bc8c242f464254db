"""From IREE's functions on buffer views and fences to `func.func` on plain tensors."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeVar

from dimopt.dialects.func import ops as func
from dimopt.dialects.func.base import DirectCall, NamedFunction
from dimopt.dialects.hal import ops as hal
from dimopt.dialects.hal.types import BUFFER_VIEW, FENCE
from dimopt.dialects.util.ops import NullOp
from dimopt.dialects.util.types import DEVICE
from dimopt.ir import (
    DictionaryAttr,
    FunctionType,
    Operation,
    TensorType,
    Type,
    Value,
    is_dead,
    lookup_symbol,
    shapes_compatible,
)
from dimopt.ir.symbols import symbol_references
from dimopt.lowering.upstream_attributes import is_iree_name, upstream_attributes
from dimopt.rewrite import Rewriter

T = TypeVar("T")

_ASYNC = "$async"


def is_for_scheduling(type_: Type) -> bool:
    """Fences and devices, which mean nothing where everything runs in order on one CPU."""
    return type_ in (FENCE, DEVICE)


def host_functions(root: Operation) -> list[NamedFunction]:
    """Kernels and transform scripts are functions too, but stay what they are."""
    functions = root.find(NamedFunction)
    return [each for each in functions if isinstance(each, func.FuncOp) or is_iree_name(each.name)]


def _kept(items: Sequence[T], types: Sequence[Type]) -> list[T]:
    return [item for item, type_ in zip(items, types, strict=True) if not is_for_scheduling(type_)]


def _crossings(root: Operation) -> dict[Value, list[Value]]:
    """For each buffer view, those that it becomes or comes from across a call or a return."""
    pairs: list[tuple[Value, Value]] = []
    for function in host_functions(root):
        for other in (returns := function.returns())[1:]:
            pairs += zip(returns[0].operands, other.operands, strict=True)
    for call in root.find(DirectCall):
        callee = lookup_symbol(call, call.callee)
        if isinstance(callee, NamedFunction) and not callee.is_declaration:
            pairs += zip(call.operands, callee.body.entry.arguments, strict=True)
            for first in callee.returns()[:1]:
                pairs += zip(call.results, first.operands, strict=True)
    linked: dict[Value, list[Value]] = defaultdict(list)
    for a, b in pairs:
        if a.type is BUFFER_VIEW:
            linked[a].append(b)
            linked[b].append(a)
    return linked


def retype_buffer_views(root: Operation) -> None:
    """Gives each buffer view the type of a tensor that it is imported as or exported from."""
    linked = _crossings(root)
    ends: list[tuple[Operation, Value, TensorType]] = []
    ends += [(op, op.source, op.target.type) for op in root.find(hal.TensorImportOp)]
    ends += [(op, op.target, op.source.type) for op in root.find(hal.TensorExportOp)]
    for op, view, type_ in ends:
        held, pending = view.type, [view]
        if isinstance(held, TensorType) and not (
            held.element is type_.element and shapes_compatible(held.shape, type_.shape)
        ):
            raise op.error(f"has no upstream form: its buffer also holds a '{held}'")
        while pending:
            if (value := pending.pop()).type is BUFFER_VIEW:
                Rewriter.before(op).set_type(value, type_)
                pending += linked[value]


def drop_scheduling_arguments(root: Operation) -> None:
    """Calls and returns stop passing fences and devices, and become those of `func`."""
    for call in root.find(DirectCall):
        rewriter, types = Rewriter.before(call), call.result_types
        new = func.CallOp(_kept(call.operands, call.operand_types), _kept(types, types))
        new.update(callee=call.callee, no_inline="no_inline" in call.attributes)
        new.attributes |= call.discardable_attributes
        for old, result in zip(
            _kept(call.results, types), rewriter.insert(new).results, strict=True
        ):
            rewriter.replace_uses(old, result)
        for result in [result for result in call.results if result.users]:
            rewriter.replace_uses(result, rewriter.insert(NullOp.create(result=result.type)).result)
        rewriter.erase(call)
    for function in host_functions(root):
        for op in function.returns():
            rewriter = Rewriter.before(op)
            rewriter.insert(func.ReturnOp(_kept(op.operands, op.operand_types)))
            rewriter.erase(op)


def _kept_attributes(
    listed: Sequence[DictionaryAttr] | None, types: Sequence[Type]
) -> list[DictionaryAttr] | None:
    if not listed:
        return None
    kept = [upstream_attributes(dict(each.entries)) for each in _kept(listed, types)]
    return [*map(DictionaryAttr, kept)] if any(kept) else None


def to_plain_function(function: NamedFunction) -> None:
    """Its signature follows its arguments and returns, which have been retyped by now."""
    old, blocks = function.function_type, function.body.blocks
    inputs, results = _kept(old.inputs, old.inputs), _kept(old.results, old.results)
    if blocks:
        for argument in blocks[0].arguments[::-1]:
            if is_for_scheduling(argument.type) and not argument.users:
                Rewriter.before(function).erase_arguments(blocks[0], [argument.index])
        inputs = [argument.type for argument in blocks[0].arguments]
        results = next((list(op.operand_types) for op in function.returns()), results)
    new = func.FuncOp.create(
        sym_name=function.sym_name,
        function_type=FunctionType(inputs, results),
        sym_visibility=None if function.sym_visibility == "public" else function.sym_visibility,
        arg_attrs=_kept_attributes(function.arg_attrs, old.inputs),
        res_attrs=_kept_attributes(function.res_attrs, old.results),
        no_inline="no_inline" in function.attributes,
        body=function.body.take(),
    )
    new.attributes = function.discardable_attributes | new.attributes
    Rewriter.before(function).insert(new)
    Rewriter.before(function).erase(function)


def merge_wrappers(root: Operation) -> None:
    """Merges `@f` with `@f$async`, if it only passes on its arguments and is the only caller."""
    mentions = Counter(ref.path[-1] for op in root.walk() for ref in symbol_references(op))
    for wrapper in root.find(func.FuncOp):
        match [op for block in wrapper.body.blocks for op in block.ops if not is_dead(op)]:
            case [func.CallOp() as call, func.ReturnOp() as end] if (
                call.callee == wrapper.sym_name + _ASYNC
                and mentions[call.callee] == 1
                and call.operands == tuple(wrapper.body.entry.arguments)
                and end.operands == call.results
            ):
                callee = lookup_symbol(call, call.callee)
                if isinstance(callee, func.FuncOp) and not callee.is_declaration:
                    Rewriter.before(wrapper).erase(wrapper)
                    place = Rewriter.after(callee)
                    place.update(
                        callee, sym_name=wrapper.sym_name, sym_visibility=wrapper.sym_visibility
                    )
                    place.move(callee)  # The table indexes a symbol as it is inserted.
