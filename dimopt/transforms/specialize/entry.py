"""Fixes named dims of a public function, and has it refuse other sizes."""

from __future__ import annotations

from collections.abc import Mapping

from dimopt.analysis.shapes import Dim, Place, Shapes, find_dims, find_followers
from dimopt.analysis.shapes.wording import format_values
from dimopt.dialects.hal.abi import BufferViewDimOp
from dimopt.dialects.hal.types import BUFFER_VIEW
from dimopt.ir import (
    I64,
    ArrayAttr,
    CallLike,
    DenseArrayAttr,
    DimoptError,
    FunctionLike,
    Operation,
    ShapedType,
    Value,
)
from dimopt.ir.discardable import SPECIALIZED
from dimopt.rewrite import PatternSet, Rewriter
from dimopt.rewrite.driver import apply_patterns
from dimopt.transforms.runtime_checks import require_comparison
from dimopt.transforms.specialize.function import private_copy, specialize


def places_for(shapes: Shapes, sizes: Mapping[str, int]) -> dict[Place, int]:
    """The size at each dynamic place that these sizes of dims decide.

    That includes the dims for which the program then allows only one size, and the followers of
    those that are given. A size for which the function cannot return is a located error.
    """
    dims, chosen = find_dims(shapes, sizes), dict(sizes)
    chosen |= {dim.name: dim.min for dim in shapes.dims if dim.is_fixed and dim not in dims}
    for name, leader in find_followers(shapes).items():
        if name not in chosen and leader.name in chosen:
            chosen[name] = chosen[leader.name]
    given: dict[Place, int] = {}
    for dim in shapes.dims:
        if dim.name in chosen:
            _check_allowed(shapes, dim, chosen[dim.name])
            given |= dict.fromkeys(dim.places, chosen[dim.name])
    fixed = Shapes(shapes.function, given)
    if op := fixed.conflict:
        listed = ", ".join(f"{name} = {size}" for name, size in chosen.items())
        raise op.error(f"cannot run with {listed}")
    for place, size in fixed.inputs.items():
        is_dynamic = place in shapes.inputs and shapes.inputs[place].constant is None
        if is_dynamic and size.constant is not None:
            given[place] = size.constant
    return given


def _check_allowed(shapes: Shapes, dim: Dim, size: int) -> None:
    for values, op in dim.causes:
        if not values.contains(size):
            raise DimoptError(
                op.location,
                f"{dim.name} ({dim.places[0]}) cannot be {size}, because of this '{op.name}'; "
                f"it must be {format_values(dim.values)}",
            )
    if not dim.values.contains(size):
        raise shapes.function.error(
            f"has no size {size} for {dim.name}, which is {format_values(dim.values)}"
        )


def specialize_entry(function: FunctionLike, sizes: Mapping[Place, int]) -> None:
    """`specialize`, for a function that anyone may call. Any other size stops the run."""
    for place in sizes:
        type_ = function.function_type.inputs[place.argument]
        if place.axis is not None and not (isinstance(type_, ShapedType) or type_ is BUFFER_VIEW):
            raise function.error(f"cannot check the size of {place}, which is a '{type_}'")
    ops = function.block.owner.walk()
    calls = [op for op in ops if isinstance(op, CallLike) and op.target() is function]
    from_wrapper = [call for call in calls if _is_from_wrapper(call, function)]
    if others := [call for call in calls if call not in from_wrapper]:
        _keep_general_copy(function, others)
    specialize(function, sizes)
    _check_at_entry(function, sizes)
    for each in (function, *(call.block.owner for call in from_wrapper)):
        _mark(each, sizes)


def _is_from_wrapper(call: CallLike, function: FunctionLike) -> bool:
    """Whether IREE's `@f` makes the call, to pass its buffer views on to `@f$async`."""
    caller, types = call.parent_op, (*call.operand_types, *call.result_types)
    is_named_so = isinstance(caller, FunctionLike) and f"{caller.symbol}$async" == function.symbol
    return is_named_so and not any(isinstance(type_, ShapedType) for type_ in types)


def _check_at_entry(function: FunctionLike, sizes: Mapping[Place, int]) -> None:
    """A tensor's type checks its size. A buffer view or an integer needs a comparison."""
    entry = function.code.entry
    rewriter = Rewriter(entry, entry.first, function.location)
    for place, size in sorted(sizes.items()):
        value: Value = entry.arguments[place.argument]
        if isinstance(value.type, ShapedType):
            continue
        if place.axis is not None:
            read = BufferViewDimOp.create(buffer_view=value, index=place.axis)
            value = rewriter.insert(read).result
        message = f"{place} must be {size}, the size that the function is specialized for"
        require_comparison(rewriter, "eq", value, size, message)
    apply_patterns(function, PatternSet("merge-constants", []))


def _mark(function: Operation, sizes: Mapping[Place, int]) -> None:
    old = function.attributes.get(SPECIALIZED)
    items = [*(old.items if isinstance(old, ArrayAttr) else ())]
    for (argument, axis), size in sorted(sizes.items()):
        items.append(DenseArrayAttr((argument, -1 if axis is None else axis, size), I64))
    fixed_sizes = ArrayAttr(tuple(dict.fromkeys(items)))
    Rewriter.before(function).set_attribute(function, SPECIALIZED, fixed_sizes)


def _keep_general_copy(function: FunctionLike, calls: list[CallLike]) -> None:
    """Other callers may pass any size, so they get a copy of the function as it is."""
    copy = private_copy(function, "dynamic")
    inside = [op for op in copy.walk() if isinstance(op, CallLike) and op.target() is function]
    for call in calls + inside:
        Rewriter.before(call).update(call, callee=copy.symbol)
