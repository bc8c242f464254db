"""The operation: the unit of the IR, and the base class that dialects declare theirs with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from dimopt.ir.attributes import Attribute
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import NOWHERE, DimoptError, Location
from dimopt.ir.eras import ANY_ERA, SINCE_MLIR19, Era, Style
from dimopt.ir.fields import AttrField, Field
from dimopt.ir.numerics import Numerics
from dimopt.ir.registry import register_op
from dimopt.ir.schema import Schema, as_sequence, is_flexible
from dimopt.ir.traits import CONSTANT, NO_EFFECT, PURE, RECURSIVE_EFFECTS, Effect, Trait
from dimopt.ir.types import Type
from dimopt.ir.values import Value

if TYPE_CHECKING:
    from dimopt.ir.interfaces import Interface

OpT = TypeVar("OpT", bound="Operation")


class GenericForm(NamedTuple):
    """The parts of an op's generic form that can differ by era."""

    inherent: dict[str, Attribute]
    discardable: dict[str, Attribute]
    regions: list[Region]
    closers: list[Operation]
    """Detached terminators to print at the end of its blocks."""


class Operation:
    """A subclass with a `name` is a registered op; one without is a family's base."""

    __slots__ = (
        "attributes",
        "eras",
        "location",
        "next",
        "operands",
        "order",
        "parent",
        "previous",
        "regions",
        "results",
        "segments",
        "successors",
    )

    name = ""
    schema: ClassVar[Schema] = Schema({})
    syntax: ClassVar[str | Mapping[Era, str]] = ""
    """The format string, or one for each set of eras. With none, the op has only a generic form."""
    traits: ClassVar[tuple[Trait, ...]] = ()
    promises: ClassVar[Collection[Interface]] = ()
    """The interfaces that it has, besides those that its bases promise."""
    numerics: ClassVar[Numerics] = Numerics.NONE
    """What it does with numbers, before any `fastmath` field adds to that."""
    known_in: ClassVar[Era] = ANY_ERA
    former_names: ClassVar[Mapping[str, Era]] = {}
    """Its names in the eras where it was not called `name`."""
    has_properties_in: ClassVar[Era] = SINCE_MLIR19
    """The eras whose generic form puts its declared attributes in `<{...}>`."""
    parents: ClassVar[tuple[str, ...]] = ()
    """The ops that may directly hold it, if that is restricted."""
    default_dialect: ClassVar[str] = ""
    """The dialect whose prefix is left out in its regions."""
    size_lists: ClassVar[Mapping[str, str]] = {}
    """For a shaped operand or result, the operand field with a size for each `?` of its type."""
    result_name: ClassVar[str] = ""
    """What its single result is called in print, in place of a number."""

    has_only_type_rules = False
    """Whether `verify` looks at just types and attributes, so one op can vouch for its like."""

    formatter: ClassVar[Callable[[Any], str]] = repr
    """What `str` calls. The printer, which is in a later layer, puts itself here."""

    order: int

    def __init_subclass__(cls, name: str = "") -> None:
        own = {key: field for key, field in vars(cls).items() if isinstance(field, Field)}
        schemas = [base.schema for base in cls.__bases__ if issubclass(base, Operation)]
        if own or len(schemas) > 1:
            if clashes := own.keys() & vars(Operation).keys():
                raise TypeError(f"{cls.__name__} may not call a field {min(clashes)!r}")
            inherited = {key: field for each in schemas for key, field in each.fields.items()}
            cls.schema = Schema(inherited | own)
            for key, getter in cls.schema.getters().items():
                setattr(cls, key, property(getter))
        if name:
            cls.name = name
            register_op(cls)

    def __init__(
        self,
        operands: Sequence[Value] = (),
        result_types: Sequence[Type] = (),
        attributes: dict[str, Attribute] | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        segments: tuple[int, ...] = (),
        location: Location = NOWHERE,
    ) -> None:
        """Takes the flat lists of the generic form. `create` takes fields by name."""
        self.operands = tuple(operands)
        for value in operands:
            users = value.users
            users[self] = users.get(self, 0) + 1
        self.results: tuple[Value, ...]
        if len(result_types) == 1:
            self.results = (Value(result_types[0], self, 0),)
        else:
            self.results = tuple([Value(t, self, i) for i, t in enumerate(result_types)])
        self.attributes = {} if attributes is None else attributes
        self.regions = tuple(regions)
        for region in regions:
            region.parent = self
        self.successors = tuple(successors)
        self.segments = segments
        self.location = location
        self.eras = ANY_ERA  # Those that spell it as it was written.
        self.parent: Block | None = None
        self.previous: Operation | None = None
        self.next: Operation | None = None

    @classmethod
    def create(cls, **given: Any) -> Self:
        """A detached op from its fields: values, result types, plain attribute values, regions.

        What is optional or variadic may be left out, as may a result type that can be inferred.
        """
        schema = cls.schema
        if unknown := given.keys() - schema.fields.keys():
            listed = ", ".join(schema.fields)
            raise TypeError(f"{cls.name} has no field {min(unknown)!r}; it has {listed}")
        groups = [as_sequence(field, given.get(field.name)) for field in schema.operands]
        result_types: list[Type] = []
        for result in schema.results:
            types = given.get(result.name, result.fixed_type)
            if types is None and result.like:
                types = _type_of(given[result.like])
                types = result.via(types) if result.via else types
            elif types is None and not is_flexible(result):
                types = _type_of_operand_like(schema, result.name, given)
            result_types += as_sequence(result, types)
        op = cls(
            [value for group in groups for value in group],
            result_types,
            None,
            [
                region
                for field in schema.regions
                for region in as_sequence(
                    field, given.get(field.name, None if field.is_variadic else Region())
                )
            ],
            [each for field in schema.successors for each in as_sequence(field, given[field.name])],
            tuple(map(len, groups)) if schema.has_segments else (),
        )
        op.update(**{f.name: given[f.name] for f in schema.attributes.values() if f.name in given})
        return op

    def update(self, **changes: Any) -> None:
        """Sets attribute and operand fields in place. None removes an optional one."""
        schema = self.schema
        if any(field.name in changes for field in schema.operands):
            groups = [
                as_sequence(field, changes.pop(field.name, getattr(self, field.name)))
                for field in schema.operands
            ]
            self.set_operands([value for group in groups for value in group])
            self.segments = tuple(map(len, groups)) if schema.has_segments else ()
        for name, value in changes.items():
            field = schema.fields[name]
            assert isinstance(field, AttrField)
            attribute = None if value is None else field.kind.encode(value)
            if attribute is None or attribute is field.default_attribute:
                self.attributes.pop(field.key, None)
            else:
                self.attributes[field.key] = attribute

    def clone(self, mapping: dict[Value, Value] | None = None) -> Self:
        """A detached deep copy. `mapping` redirects operands, and gains the copied values."""
        from dimopt.ir.cloning import clone_op

        return clone_op(self, {} if mapping is None else mapping)

    def inherit(self, original: Self) -> None:
        """Takes over the state that the generic form does not show, as part of being cloned."""
        self.eras = original.eras

    # What an op class may override.

    def verify(self) -> None:
        """Raises `self.error(...)` if a rule is broken. Its declared fields are already checked."""

    def verify_regions(self) -> None:
        """The rules that look at the ops inside it, which are verified by now."""

    def verify_symbols(self) -> None:
        """The rules about symbols that it refers to, checked when all ops are verified."""

    def effects(self) -> Effect:
        """Its own effects on memory. An op that says nothing may do anything."""
        traits = self.traits
        if PURE in traits or CONSTANT in traits or RECURSIVE_EFFECTS in traits:
            return NO_EFFECT
        return Effect.ANY

    def may_trap(self) -> bool:
        """Whether, with no effect on memory, it may still stop the program or never end."""
        return False

    def chosen_operands(self) -> Sequence[int]:
        """The operand numbers among which it selects, ignoring poison in those not selected."""
        return ()

    def result_names(self) -> Sequence[str]:
        """Names for the leading results in print; an empty one continues the group before it."""
        return (self.result_name,) if self.result_name else ()

    def argument_names(self, region: Region) -> Sequence[str]:
        """Names for the leading arguments of a region's entry block in print."""
        return ()

    def adopt_generic(self) -> None:
        """Called once it is read in generic form, to put another era's parts in today's shape."""

    def older_reading(self) -> dict[str, Attribute]:
        """What the attributes just read in generic form stand for, if mlir19 wrote them."""
        return {}

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        """Edits what is about to be printed in generic form, to suit `era`."""

    # Operands and place.

    def set_operands(self, values: Sequence[Value]) -> None:
        for old in self.operands:
            old.users.pop(self, None)
        self.operands = tuple(values)
        for value in values:
            value.users[self] = value.users.get(self, 0) + 1

    def set_operand(self, index: int, value: Value) -> None:
        self.set_operands((*self.operands[:index], value, *self.operands[index + 1 :]))

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple([value.type for value in self.operands])

    @property
    def result_types(self) -> tuple[Type, ...]:
        return tuple([value.type for value in self.results])

    @property
    def is_used(self) -> bool:
        results = self.results
        return bool(results[0].users) if len(results) == 1 else any(r.users for r in results)

    @property
    def discardable_attributes(self) -> dict[str, Attribute]:
        """Those that the op's class does not declare."""
        inherent = self.schema.attributes
        return {key: value for key, value in self.attributes.items() if key not in inherent}

    @property
    def block(self) -> Block:
        """The block that holds it, which must exist."""
        assert self.parent
        return self.parent

    @property
    def parent_op(self) -> Operation | None:
        block = self.parent
        return block.parent.parent if block and block.parent else None

    def ancestors(self) -> Iterator[Operation]:
        """The ops around it, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def enclosing(self, kind: type[OpT]) -> OpT | None:
        return next((op for op in self.ancestors() if isinstance(op, kind)), None)

    def contains(self, other: Operation) -> bool:
        """Whether `other` is this op or is nested in it."""
        return other is self or self in other.ancestors()

    def is_before(self, other: Operation) -> bool:
        """Whether it comes earlier than `other`, which is in the same block."""
        return self.block.order_of(self) < self.block.order_of(other)

    def walk(self) -> list[Operation]:
        """A snapshot of this op and all that are nested in it, in the order of the text."""
        ops: list[Operation] = [self]
        _collect(self, ops)
        return ops

    def find(self, kind: type[OpT]) -> list[OpT]:
        """The ops of `walk` that are instances of `kind`."""
        return [op for op in self.walk() if isinstance(op, kind)]

    def detach(self) -> Self:
        """Takes it out of its block, with its operands and uses intact."""
        if self.parent is not None:
            self.parent.unlink(self)
        return self

    def erase(self) -> None:
        """Removes it for good. Nothing outside it may still use its results."""
        for op in self.walk() if self.regions else (self,):
            for value in op.operands:
                value.users.pop(op, None)
            op.operands = ()
        assert not self.is_used, f"{self.name} is erased while in use"
        self.detach()

    def error(self, message: str) -> DimoptError:
        """An error to raise, located at this op and worded as MLIR's are."""
        return DimoptError(self.location, f"'{self.name}' op {message}")

    def __str__(self) -> str:
        return Operation.formatter(self)

    def __repr__(self) -> str:
        return f"<{self.name} at {self.location}>"


def _collect(holder: Operation, ops: list[Operation]) -> None:
    for region in holder.regions:
        for block in region.blocks:
            op = block.first
            while op is not None:
                ops.append(op)
                if op.regions:
                    _collect(op, ops)
                op = op.next


def _type_of(given: Any) -> Any:
    if isinstance(given, Value):
        return given.type
    return given if isinstance(given, Type) else [_type_of(each) for each in given]


def _type_of_operand_like(schema: Schema, result: str, given: Mapping[str, Any]) -> Type | None:
    fields = [field for field in schema.operands if field.like == result and not field.via]
    alike = (given.get(field.name) for field in fields)
    return next((value.type for value in alike if isinstance(value, Value)), None)


class UnknownOp(Operation):
    """An op that no dialect here defines. It is kept as it came, and may have any effect."""

    properties: Attribute | None = None

    def inherit(self, original: Self) -> None:
        self.name = original.name
        self.properties = original.properties


class VerbatimOp(UnknownOp):
    """An unknown op in custom form and all that follows it in its region, kept as text."""

    pieces: Sequence[str | int] = ()
    """The text, with the number of an operand in place of each value that is defined ahead."""

    def inherit(self, original: Self) -> None:
        super().inherit(original)
        self.pieces = original.pieces


class RootOp(Operation):
    """An op that can stand for a whole file, and so remembers how the file was written."""

    style: Style | None = None

    def inherit(self, original: Self) -> None:
        super().inherit(original)
        self.style = original.style and original.style.copy()


def style_of(op: Operation) -> Style:
    """The style of the file that holds `op`."""
    root = [op, *op.ancestors()][-1]
    if not isinstance(root, RootOp):
        return Style()
    root.style = root.style or Style()
    return root.style
