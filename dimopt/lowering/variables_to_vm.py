"""Lowers the integer variables of `flow` and `hal` to the globals of IREE's virtual machine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from dimopt.dialects.arith import casts as arith
from dimopt.dialects.builtin.ops import UnrealizedConversionCastOp
from dimopt.dialects.util.base import GlobalLike, IndirectLoad, IndirectStore
from dimopt.dialects.util.convert import change_kind
from dimopt.dialects.util.variables import VariableLike
from dimopt.dialects.vm.ops import GlobalAddressOp, GlobalI32Op, GlobalI64Op, VMGlobal
from dimopt.ir import (
    I1,
    INDEX,
    Era,
    FunctionLike,
    IntegerAttr,
    IntegerType,
    IntegralType,
    Operation,
    Type,
    Value,
    constant_int,
    lookup_symbol,
)
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.runtime_checks import require_comparison
from dimopt.transforms.variable_accesses import Accesses, find_accesses, wrap_initializer


def vm_class_for(variable: GlobalLike, index_bits: int) -> type[VMGlobal] | None:
    """The narrowest global that holds it; None if it is no integer variable of `flow` or `hal`."""
    type_ = variable.global_type
    is_lowered = isinstance(variable, VariableLike) and not isinstance(variable, VMGlobal)
    if not is_lowered or not isinstance(type_, IntegralType) or not 0 < type_.width <= 64:
        return None
    return GlobalI32Op if (index_bits if type_ is INDEX else type_.width) <= 32 else GlobalI64Op


def plan_lowerings(root: Operation, index_bits: int) -> dict[Accesses, type[VMGlobal]]:
    """Raises, before anything is changed, if a variable cannot be lowered."""
    kinds = {v: kind for v in root.find(GlobalLike) if (kind := vm_class_for(v, index_bits))}
    plans = {plan: kinds[plan.variable] for plan in find_accesses(root, kinds)}
    for plan, kind in plans.items():
        variable, stored = plan.variable, kind.stored_type
        # A pointer whose type does not change can go anywhere.
        plan.require_known("lower", may_escape=variable.global_type is stored)
        if variable.initial_value and not isinstance(variable.initial_value, IntegerAttr):
            raise plan.refusal("lower", variable, "its initial value is not a number")
        for op, number in _constants_given(plan) if variable.global_type is INDEX else ():
            if stored.signed(number) != number:
                reason = f"{number} does not fit in {stored}; use index-bits=64"
                raise plan.refusal("lower", op, reason)
    return plans


def _constants_given(plan: Accesses) -> Iterator[tuple[Operation, int]]:
    variable = plan.variable
    if isinstance(variable.initial_value, IntegerAttr):
        yield variable, variable.initial_value.value
    function = lookup_symbol(variable, variable.initializer) if variable.initializer else None
    returns = function.returns() if isinstance(function, FunctionLike) else []
    for op in (*returns, *plan.stores):
        if (number := constant_int(op.operands[0])) is not None:
            yield op, number


def lower(plan: Accesses, kind: type[VMGlobal]) -> None:
    variable, stored = plan.variable, kind.stored_type
    lowered = kind(attributes=dict(variable.attributes), location=variable.location)
    lowered.eras = Era.Y2021
    lowered.update(global_type=stored)
    if isinstance(first := variable.initial_value, IntegerAttr):
        number = first.unsigned if _is_unsigned(first.type) else first.value
        lowered.update(initial_value=IntegerAttr(number, stored))
    if variable.initializer is not None and variable.global_type is not stored:
        name = f"{variable.sym_name}_init"
        lowered.update(
            init=wrap_initializer(variable, name, stored, partial(_narrow, variable, to=stored))
        )
    for load in plan.loads:
        rewriter = Rewriter.before(load)
        loaded = rewriter.insert(lowered.load()).result
        rewriter.replace(load, [_cast(rewriter, loaded, load.result.type)])
    for store in plan.stores:
        builder = Builder.before(store)
        builder.insert(lowered.store(_narrow(variable, builder, store.value, stored)))
        Rewriter.before(store).erase(store)
    for address in plan.addresses:
        if address.is_used:
            address.attributes["global"] = address.attributes.pop("variable")
            change_kind(address, GlobalAddressOp)
        else:
            Rewriter.before(address).erase(address)
    builder = Builder.after(variable)
    Rewriter.before(variable).erase(variable)
    builder.insert(lowered)


def lower_indirect_accesses(root: Operation) -> None:
    """Those that are left go through pointers that escaped, whose types did not change."""
    kinds = {kind.stored_type: kind for kind in (GlobalI32Op, GlobalI64Op)}
    for op in root.walk():
        if isinstance(op, IndirectLoad | IndirectStore) and op.known_in is Era.Y2021:
            held = op.pointer.type.target
            if isinstance(held, IntegerType) and (kind := kinds.get(held)):
                is_load = isinstance(op, IndirectLoad)
                change_kind(op, kind.indirect_load_op if is_load else kind.indirect_store_op)


def _is_unsigned(type_: IntegralType) -> bool:
    return type_ is I1 or type_.signedness == "u"


def _narrow(variable: GlobalLike, builder: Builder, value: Value, to: IntegerType) -> Value:
    """The value as the variable will hold it. An `index` that does not fit stops the run."""
    cast = _cast(builder, value, to)
    if value.type is INDEX and to.width < INDEX.width and constant_int(value) is None:
        message = f"the index stored to @{variable.sym_name} must fit in {to.width} bits"
        require_comparison(builder, "eq", _cast(builder, cast, INDEX), value, message)
    return cast


def _cast(builder: Builder, value: Value, to: Type) -> Value:
    """`arith` takes only signless integers, so a sign is dropped first or put on last."""
    source = value.type
    assert isinstance(source, IntegralType)
    assert isinstance(to, IntegralType)
    steps: list[tuple[type[Operation], Type]] = []
    if INDEX in (source, to):
        steps.append((arith.IndexCastOp, to))
    else:
        extend = arith.ExtUIOp if _is_unsigned(source) else arith.ExtSIOp
        steps.append((UnrealizedConversionCastOp, IntegerType(source.width)))
        steps.append((extend if source.width < to.width else arith.TruncIOp, IntegerType(to.width)))
        steps.append((UnrealizedConversionCastOp, to))
    for kind, type_ in steps:
        if value.type is not type_:
            value = builder.insert(kind([value], [type_])).results[0]
    return value
