"""Gives each dim of a shape, or each dynamic dim of a tensor, a variable of its own."""

from __future__ import annotations

from dimopt.dialects.flow.ops import TensorTieShapeOp
from dimopt.dialects.shapex.ops import MakeRankedShapeOp, RankedDimOp, RankedShapeType
from dimopt.dialects.tensor import build
from dimopt.dialects.util.base import GlobalLike
from dimopt.dialects.util.ops import GlobalOp, InitializerOp, ReturnOp
from dimopt.ir import (
    INDEX,
    Block,
    IntegerAttr,
    Operation,
    Region,
    TensorType,
    Value,
    attribute_type,
)
from dimopt.ir.symbols import fresh_symbol_name
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.symbol_uses import may_write
from dimopt.transforms.variable_accesses import Accesses, find_accesses, wrap_initializer

Dims = dict[int, GlobalLike]
"""The new variables, by axis."""


def plan_expansions(root: Operation) -> list[Accesses]:
    """The variables to expand. Raises, before anything is changed, if one of them cannot be."""
    plans = find_accesses(root, filter(_has_dims, root.find(GlobalLike)))
    for plan in plans:
        plan.require_known("expand")
        variable = plan.variable
        if isinstance(variable.global_type, RankedShapeType) and variable.initial_value:
            reason = f"the sizes in its initial value {variable.initial_value} cannot be read"
            raise plan.refusal("expand", variable, reason)
    return plans


def _has_dims(variable: GlobalLike) -> bool:
    type_ = variable.global_type
    if isinstance(type_, TensorType):
        is_dynamic = isinstance(variable, GlobalOp) and bool(type_.dynamic_axes)
        return is_dynamic and not is_writable_from_outside(variable)
    return isinstance(type_, RankedShapeType)


def is_writable_from_outside(variable: GlobalLike) -> bool:
    """Such a write to a tensor would not update the variables that hold its dims."""
    return variable.is_mutable and variable.sym_visibility != "private"


def expand(plan: Accesses) -> Dims:
    type_ = plan.variable.global_type
    if isinstance(type_, RankedShapeType):
        return _expand_shape(plan, type_)
    assert isinstance(type_, TensorType)
    return _expand_tensor(plan, type_)


def _declare(
    builder: Builder, variable: GlobalLike, suffix: str, size: int | None, *, is_mutable: bool
) -> GlobalLike:
    """A dim that could be written from outside the module still can be."""
    return builder.insert(
        variable.create(
            sym_name=fresh_symbol_name(variable.block, variable.sym_name + suffix),
            sym_visibility=variable.sym_visibility if is_mutable else "private",
            global_type=INDEX,
            is_mutable=is_mutable,
            initial_value=None if size is None else IntegerAttr(size, INDEX),
        )
    )


def _expand_shape(plan: Accesses, type_: RankedShapeType) -> Dims:
    """The variable goes, and its dims take its place."""
    variable, builder = plan.variable, Builder.before(plan.variable)
    dims = {
        axis: _declare(builder, variable, f"_d{axis}", size or 0, is_mutable=size is None)
        for axis, size in enumerate(type_.shape)
    }
    dynamic = {axis: dims[axis] for axis in type_.dynamic_axes}
    for load in plan.loads:
        rewriter = Rewriter.before(load)
        sizes = [rewriter.insert(dim.load()).result for dim in dynamic.values()]
        made = rewriter.insert(MakeRankedShapeOp.create(dynamic_dimensions=sizes, shape=type_))
        rewriter.replace(load, made.results)
    for store in plan.stores:
        _store_shape(Builder.before(store), store.value, dynamic)
        Rewriter.before(store).erase(store)
    for address in plan.addresses:
        Rewriter.before(address).erase(address)
    if variable.initializer is not None and (dynamic or may_write(variable)):
        _hand_over_initializer(variable, dynamic)
    Rewriter.before(variable).erase(variable)
    return dims


def _ranked_dim(builder: Builder, shape: Value, axis: int) -> Value:
    return builder.insert(RankedDimOp.create(shape=shape, index=axis, result=INDEX)).result


def _store_shape(builder: Builder, shape: Value, dims: Dims) -> None:
    for axis, dim in dims.items():
        builder.insert(dim.store(_ranked_dim(builder, shape, axis)))


def _hand_over_initializer(variable: GlobalLike, dynamic: Dims) -> None:
    """The function must still run just once, so the last dim's initializer stores the others.

    With no dynamic dim, a variable is added only to have it run.
    """
    earlier = dict(dynamic)
    if earlier:
        axis, heir = earlier.popitem()
    else:
        heir = _declare(Builder.before(variable), variable, "_effects", None, is_mutable=False)

    def last_size(body: Builder, shape: Value) -> Value:
        _store_shape(body, shape, earlier)
        return _ranked_dim(body, shape, axis) if dynamic else body.constant(0)

    name = wrap_initializer(variable, f"{heir.sym_name}_init", INDEX, last_size)
    Rewriter.before(heir).update(heir, init=name, initial_value=None)


def _expand_tensor(plan: Accesses, type_: TensorType) -> Dims:
    """The global stays, and its dims are kept in step with it."""
    variable, builder = plan.variable, Builder.after(plan.variable)
    first_type = attribute_type(variable.initial_value) if variable.initial_value else None
    first_shape = first_type.shape if isinstance(first_type, TensorType) else type_.shape
    dims = {
        axis: _declare(
            builder, variable, f"__d{axis}", first_shape[axis], is_mutable=variable.is_mutable
        )
        for axis in type_.dynamic_axes
    }
    unsized = {axis: dim for axis, dim in dims.items() if dim.initial_value is None}
    if variable.initial_value and unsized:
        body = builder.at(Block())
        builder.insert(InitializerOp.create(body=Region(body.block)))
        _store_sizes(body, body.insert(variable.load()).result, unsized)
        body.insert(ReturnOp.create())
    for load in plan.loads:
        _tie(load.result, dims)
    for store in plan.stores:
        _store_sizes(Builder.after(store), store.value, dims)
    return dims


def _tie(tensor: Value, dims: Dims) -> None:
    builder = Rewriter.after_definition(tensor)
    sizes = [builder.insert(dim.load()).result for dim in dims.values()]
    tie = builder.insert(TensorTieShapeOp.create(operand=tensor, dynamic_dims=sizes))
    builder.replace_uses(tensor, tie.result, lambda user: user is not tie)


def _store_sizes(builder: Builder, tensor: Value, dims: Dims) -> None:
    for axis, dim in dims.items():
        builder.insert(dim.store(builder.index(build.dim(builder, tensor, axis))))
