"""Named sets of types, for declaring what an operand or a result may be."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from dimopt.ir.types import (
    I1,
    ContainerType,
    FloatType,
    IntegerType,
    IntegralType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)

T_co = TypeVar("T_co", bound=Type, covariant=True)


class Constraint(Generic[T_co]):
    """`description` completes "operand #0 must be ...". The parameter is what mypy may assume."""

    def __init__(self, description: str, accepts: Callable[[Type], bool]) -> None:
        self.description = description
        self.accepts = accepts


_DESCRIPTIONS: dict[type, str] = {
    TensorType: "ranked tensor of any type values",
    MemRefType: "memref of any type values",
    VectorType: "vector of any type values",
    ShapedType: "ranked shaped type",
    IntegerType: "integer",
    IntegralType: "integer or index",
    FloatType: "floating-point",
}


def as_constraint(rule: Constraint[Type] | type[Type] | Type) -> Constraint[Type]:
    if isinstance(rule, Constraint):
        return rule
    if isinstance(rule, Type):
        return Constraint(str(rule), lambda type_: type_ is rule)
    return Constraint(_DESCRIPTIONS.get(rule, rule.__name__), lambda type_: isinstance(type_, rule))


def scalar_or_container(description: str, accepts: Callable[[Type], bool]) -> Constraint[Type]:
    """A scalar that `accepts` allows, or a tensor or vector of them."""
    containers = (TensorType, UnrankedTensorType, VectorType)
    return Constraint(
        description,
        lambda type_: accepts(type_.element if isinstance(type_, containers) else type_),
    )


def is_signless(type_: Type) -> bool:
    """Whether it is `index` or an integer with no `s` or `u`."""
    return isinstance(type_, IntegralType) and not type_.signedness


SIGNLESS: Constraint[IntegralType] = Constraint("signless integer or index", is_signless)
INTEGER_LIKE = scalar_or_container("signless-integer-like", is_signless)
FIXED_INTEGER_LIKE = scalar_or_container(
    "signless-fixed-width-integer-like",
    lambda type_: isinstance(type_, IntegerType) and not type_.signedness,
)
FLOAT_LIKE = scalar_or_container("floating-point-like", lambda type_: isinstance(type_, FloatType))
BOOL_LIKE = scalar_or_container("bool-like", lambda type_: type_ is I1)
ANY_TENSOR: Constraint[ContainerType] = Constraint(
    "tensor of any type values", lambda type_: isinstance(type_, TensorType | UnrankedTensorType)
)
ANY_MEMREF: Constraint[ContainerType] = Constraint(
    "ranked or unranked memref of any type values",
    lambda type_: isinstance(type_, MemRefType | UnrankedMemRefType),
)
TENSOR_OR_MEMREF: Constraint[ShapedType] = Constraint(
    "ranked tensor or memref", lambda type_: isinstance(type_, TensorType | MemRefType)
)
