"""The declarations in an op class's body: its operands, results, attributes and regions.

Each becomes a property of that name. The `__get__` methods exist only to tell mypy its type.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, overload

from dimopt.ir.attributes import Attribute
from dimopt.ir.blocks import Block, Region
from dimopt.ir.constraints import Constraint, as_constraint
from dimopt.ir.eras import ANY_ERA, Era
from dimopt.ir.types import Type
from dimopt.ir.values import Value

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    T = TypeVar("T", bound=Type, default=Type)
else:
    from typing import TypeVar

    T = TypeVar("T")

V = TypeVar("V")


class Field:
    name = ""
    is_variadic = False  # Any number.
    is_optional = False  # None or one.

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


class ValueField(Field, Generic[T]):
    """An operand or result. Its type is `rule` itself, an instance of it, or what it accepts.

    With `like`, its type is that of another field, passed through `via` if that is given. A
    format need not spell a type that is fixed or that follows from another.
    """

    @overload
    def __init__(
        self, rule: type[T] | Constraint[T], *, like: str = "", via: Callable[[Any], Type] = ...
    ) -> None: ...
    @overload
    def __init__(self, rule: T) -> None: ...
    @overload
    def __init__(self, *, like: str = "", via: Callable[[Any], Type] = ...) -> None: ...
    def __init__(
        self, rule: Any = None, *, like: str = "", via: Callable[[Any], Type] | None = None
    ) -> None:
        self.constraint = None if rule is None else as_constraint(rule)
        self.fixed_type = rule if isinstance(rule, Type) else None
        self.like = like
        self.via = via


class OperandField(ValueField[T]):
    pass


class ResultField(ValueField[T]):
    pass


class Operand(OperandField[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Value[T]: ...


class OptionalOperand(OperandField[T]):
    is_optional = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Value[T] | None: ...


class Operands(OperandField[T]):
    is_variadic = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> tuple[Value[T], ...]: ...


class Result(ResultField[T]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Value[T]: ...


class OptionalResult(ResultField[T]):
    is_optional = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Value[T] | None: ...


class Results(ResultField[T]):
    is_variadic = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> tuple[Value[T], ...]: ...


class RegionField(Field):
    """By default a region has exactly one block.

    `implicit_terminator` names the op that the reader adds to a block that lacks a terminator,
    and that the printer leaves out when it has no operands.
    """

    def __init__(
        self, *, may_be_empty: bool = False, may_branch: bool = False, implicit_terminator: str = ""
    ) -> None:
        self.may_be_empty = may_be_empty
        self.may_branch = may_branch
        self.implicit_terminator = implicit_terminator


class Body(RegionField):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Region: ...


class Bodies(RegionField):
    is_variadic = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> tuple[Region, ...]: ...


class SuccessorField(Field):
    pass


class Successor(SuccessorField):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> Block: ...


class Successors(SuccessorField):
    is_variadic = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> tuple[Block, ...]: ...


class AttrCodec(Generic[V]):
    """Which attributes a field takes, and the plain Python value that stands for each."""

    description = "any attribute"

    def accepts(self, attribute: Attribute) -> bool:
        raise NotImplementedError

    def decode(self, attribute: Any) -> V:
        raise NotImplementedError

    def encode(self, value: V) -> Attribute | None:
        """None means that the attribute is left out."""
        raise NotImplementedError


class AttrField(Field, Generic[V]):
    """An inherent attribute, stored under `key` (by default, the field's name).

    One that equals its `default` is not stored. Only the eras `known_in` can write it.
    """

    def __init__(
        self,
        kind: AttrCodec[V],
        key: str = "",
        *,
        default: V | None = None,
        known_in: Era = ANY_ERA,
    ) -> None:
        if not isinstance(kind, AttrCodec):
            raise TypeError(
                f"an attribute needs a kind from dimopt.syntax.kinds, such as INT64, got {kind!r}"
            )
        self.kind = kind
        self.key = key
        self.default = default
        self.default_attribute = None if default is None else kind.encode(default)
        self.known_in = known_in

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.key = self.key or name

    @property
    def is_required(self) -> bool:
        return not self.is_optional and self.default is None


class Attr(AttrField[V]):
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> V: ...


class OptionalAttr(AttrField[V]):
    is_optional = True
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: type) -> V | None: ...
