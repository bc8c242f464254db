"""Gives values types with more static sizes, and keeps every op valid while doing so.

All types change at once, and each op then drops the sizes that its types now say. An op that
cannot take the new types keeps its old ones, with casts around it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from dimopt.dialects.tensor.build import cast
from dimopt.dialects.tensor.retyping import with_constants
from dimopt.dialects.tensor.sized import may_have_same_shape
from dimopt.ir import (
    TERMINATOR,
    CallLike,
    DimoptError,
    FunctionLike,
    Operation,
    RegionBranch,
    ReturnLike,
    ShapedType,
    Type,
    TypeAttr,
    UnknownOp,
    Value,
    join_mixed,
    split_mixed,
)
from dimopt.ir.verifier import verify_own_rules
from dimopt.rewrite import Rewriter


def retype(function: FunctionLike, types: Mapping[Value, Type]) -> None:
    """Calls and returns get the new types too; the caller makes the signatures match."""
    old = {value: value.type for value in types}
    ops = function.walk()[1:]
    for value, type_ in types.items():
        Rewriter.after_definition(value).set_type(value, type_)
    for op in ops:
        if isinstance(op, CallLike | ReturnLike):
            continue
        if op.successors:
            _restore_operands(op, old)
        elif TERMINATOR not in op.traits and any(value in old for value in _values_of(op)):
            _adapt(op, old)


def change_type(value: Value, type_: Type) -> None:
    """Changes the type at the definition. The users get a cast to the type that they know."""
    known, users = value.type, set(value.users)
    rewriter = Rewriter.after_definition(value)
    rewriter.set_type(value, type_)
    if users:
        rewriter.replace_uses(value, cast(rewriter, value, known), users.__contains__)


def cast_operands(op: Operation, types: Mapping[int, Type]) -> None:
    """Casts the operands at these positions, where they have other types."""
    operands = [_cast(value, types.get(at, value.type)) for at, value in enumerate(op.operands)]
    Rewriter.before(op).set_operands(op, operands)


def _cast(value: Value, type_: Type) -> Value:
    """It goes next to the definition, as some regions, such as a mask's, have no room for it."""
    if value.type is type_:
        return value
    rewriter = Rewriter.after_definition(value)
    if isinstance(type_, ShapedType) and not may_have_same_shape(value.type, type_):
        # Code that these sizes never reach may contradict them, and must still verify.
        value = cast(rewriter, value, type_.with_shape((None,) * type_.rank))
    return cast(rewriter, value, type_)


def _terminators(op: Operation) -> list[Operation]:
    ends = (block.last for region in op.regions for block in region.blocks)
    return [end for end in ends if end and TERMINATOR in end.traits and not end.successors]


def _defined_by(op: Operation) -> list[Value]:
    return [*op.results, *(each for r in op.regions for b in r.blocks for each in b.arguments)]


def _values_of(op: Operation) -> list[Value]:
    """All whose types the op's rules can look at."""
    if not op.regions:
        return [*op.operands, *op.results]
    yielded = (value for end in _terminators(op) for value in end.operands)
    return [*op.operands, *_defined_by(op), *yielded]


def _adapt(op: Operation, old: dict[Value, Type]) -> None:
    # Nothing tells whether an unknown op is valid under other types.
    if not isinstance(op, UnknownOp) and _takes_new_types(op, old):
        return
    for user in (op, *_terminators(op)):
        _restore_operands(user, old)
    for value in _defined_by(op):
        if value in old:
            users = set(value.users)
            change_type(value, old[value])
            # The cast takes the value's place among those whose type has changed.
            old.update((user.results[0], value.type) for user in value.users.keys() - users)


def _takes_new_types(op: Operation, old: dict[Value, Type]) -> bool:
    rewriter = Rewriter.before(op)
    if isinstance(op, RegionBranch):
        _match_carried_types(op, old)
    changes = _size_fields(op, old)
    undo = {name: getattr(op, name) for name in changes}
    rewriter.update(op, **changes)
    try:
        for each in (op, *_terminators(op)):
            verify_own_rules(each)
    except DimoptError:
        rewriter.update(op, **undo)
        return False
    return True


def _match_carried_types(op: RegionBranch, old: dict[Value, Type]) -> None:
    """What flows into a loop or out of a branch gets the type of the values that it becomes."""
    wanted: dict[Operation, dict[int, Type]] = {}
    for sources, targets in op.carried_values():
        for user, index in sources:
            wanted.setdefault(user, {})[index] = targets[0].type
    for user, types in wanted.items():
        before = user.operands
        cast_operands(user, types)
        for source, passed in zip(before, user.operands, strict=True):
            if passed is not source:
                old[passed] = old.get(source, source.type)


def _restore_operands(op: Operation, old: Mapping[Value, Type]) -> None:
    cast_operands(op, {at: old[value] for at, value in enumerate(op.operands) if value in old})


def _size_fields(op: Operation, old: Mapping[Value, Type]) -> dict[str, Any]:
    """The fields that list sizes, as they must be under the new types."""
    changes: dict[str, Any] = {}
    for name, listed in op.size_lists.items():
        value = getattr(op, name)
        if isinstance(before := old.get(value), ShapedType):
            sizes = zip(before.dynamic_axes, getattr(op, listed), strict=False)
            changes[listed] = [size for axis, size in sizes if value.type.shape[axis] is None]
            for field in op.schema.attributes.values():
                if op.attributes.get(field.key) is TypeAttr(before):
                    changes[field.name] = value.type
    for name in (operands.name for operands in op.schema.operands):
        if (static := f"static_{name}") in op.schema.fields:
            entries = with_constants(join_mixed(getattr(op, static), getattr(op, name)))
            changes[static], changes[name] = split_mixed(entries)
    return changes
