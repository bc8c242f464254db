"""Makes a mutant fit to run, so that a check of its meaning has numbers to compare."""

from __future__ import annotations

from dimopt.dialects.func.base import NamedFunction
from dimopt.interp import CannotRunError, dtype_of
from dimopt.ir import (
    DimoptError,
    FunctionType,
    Operation,
    UnknownOp,
    Value,
    element_type,
    functions_in,
    verify,
)
from dimopt.ir.symbols import symbol_references


def harnessed(root: Operation) -> Operation | None:
    """A copy whose functions take what they made up, and return what they left unused.

    None if that changes nothing, or would not be valid.
    """
    copy = root.clone()
    mentioned = {
        name for op in copy.walk() for reference in symbol_references(op) for name in reference.path
    }
    changes = [
        _harness(function)
        for function in functions_in(copy)
        if isinstance(function, NamedFunction)
        and function.name in ("func.func", "util.func")
        and function.symbol not in mentioned
        and len(function.returns()) == 1
    ]
    if not any(changes):
        return None
    try:
        verify(copy)
    except DimoptError:
        return None
    return copy


def _harness(function: NamedFunction) -> bool:
    entry, (end,) = function.code.entry, function.returns()
    foreign = [op for op in function.walk() if _is_foreign(op)]
    for op in foreign:
        for result in op.results:
            result.replace_uses(entry.add_argument(result.type))
        op.erase()
    unused = [value for op in entry.ops for value in op.results if not value.users]
    end.set_operands([*filter(_is_data, [*end.operands, *unused])])
    for argument in reversed([*entry.arguments]):
        if not (argument.users or _is_data(argument)):
            entry.erase_argument(argument.index)
    type_ = FunctionType([each.type for each in entry.arguments], end.operand_types)
    if type_ is function.function_type:
        return bool(foreign)
    function.update(function_type=type_, arg_attrs=None, res_attrs=None)
    function.attributes.pop("tied_operands", None)
    return True


def _is_foreign(op: Operation) -> bool:
    """Whether nothing says what it computes. `edit_op` makes values up with casts of nothing."""
    if isinstance(op, UnknownOp):
        return op.next is not None and not op.regions
    return op.name == "builtin.unrealized_conversion_cast" and not op.operands


def _is_data(value: Value) -> bool:
    try:
        dtype_of(element_type(value.type))
    except CannotRunError:
        return False
    return True
