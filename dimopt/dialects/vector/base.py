"""What the vector ops share: their type rules, their combining kinds and the maskable interface."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from dimopt.ir import (
    EXECUTE,
    I1,
    PURE,
    UNTIL_MLIR19,
    ArrayAttr,
    Attribute,
    Constraint,
    DenseArrayAttr,
    Era,
    FloatType,
    IntegralType,
    Operation,
    Type,
    Value,
    VectorType,
    element_type,
)
from dimopt.ir.interned import Formatter
from dimopt.ir.operation import GenericForm
from dimopt.ir.traits import Trait
from dimopt.syntax import Parser, kinds


class Axis(NamedTuple):
    """One axis of a vector. If it is scalable, it has `size * vscale` elements."""

    size: int
    is_scalable: bool = False


def axes_of(type_: Type) -> list[Axis]:
    """A scalar has none."""
    if not isinstance(type_, VectorType):
        return []
    return [Axis(size or 0, at in type_.scalable_axes) for at, size in enumerate(type_.shape)]


def scalar_of(type_: Type) -> Type:
    """The element of a vector. Any other type, even a tensor, stands for itself."""
    return type_.element if isinstance(type_, VectorType) else type_


def vector_of(axes: Iterable[Axis], element: Type) -> VectorType:
    listed = [*axes]
    scalable = [at for at, axis in enumerate(listed) if axis.is_scalable]
    return VectorType([axis.size for axis in listed], element, scalable)


def vector_or_scalar(axes: Sequence[Axis], element: Type) -> Type:
    return vector_of(axes, element) if axes else element


def minor_bits(type_: Type) -> int:
    """The bits in a scalar, or in one innermost row of a vector."""
    element = element_type(type_)
    width = element.width if isinstance(element, IntegralType | FloatType) else 0
    return width * (axes_of(type_) or [Axis(1)])[-1].size


def mask_like(type_: VectorType) -> VectorType:
    return type_.with_element(I1)


def vectors_that(
    description: str, accepts: Callable[[VectorType], object]
) -> Constraint[VectorType]:
    return Constraint(
        description, lambda type_: isinstance(type_, VectorType) and bool(accepts(type_))
    )


RANKED_VECTOR = vectors_that("vector of rank 1 or more", lambda type_: type_.rank)
FLAT_VECTOR = vectors_that("vector of rank 1", lambda type_: type_.rank == 1)
FIXED_VECTOR = vectors_that("fixed-length vector", lambda type_: not type_.scalable_axes)
MASK = vectors_that("vector of 1-bit signless integer values", lambda type_: type_.element is I1)
INTEGERS = kinds.ListOf(kinds.INT64)


class AngledChoice(kinds.DialectChoice):
    """One of some keywords, written `<word>`."""

    def read(self, parser: Parser) -> Attribute:
        if not parser.accept("<"):
            return parser.attribute()
        word = parser.keyword(*self.keywords)
        parser.expect(">")
        return self.encode(word)

    def to_text(self, attribute: Attribute, show: Formatter) -> str:
        return f"<{self.decode(attribute)}>"


COMBINING_KIND = AngledChoice(
    "#vector.kind<{}>",
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf",
)


def combiner_name(kind: str, element: Type) -> str | None:
    """The arith op that a combining kind stands for, if it applies to such elements."""
    if isinstance(element, FloatType):
        suffixed = f"{kind}f" if kind in ("add", "mul") else kind
        return f"arith.{suffixed}" if suffixed.endswith("f") else None
    if isinstance(element, IntegralType) and not kind.endswith("f"):
        return f"arith.{kind}" if kind.endswith("i") else f"arith.{kind}i"
    return None


class VectorOp(Operation):
    """Computes its results from its operands alone."""

    traits: ClassVar[tuple[Trait, ...]] = (PURE,)
    promises = {EXECUTE}
    has_only_type_rules = True

    def verify_element(self, *values: Value) -> None:
        """Checks that each value has the elements of the first result."""
        wanted = scalar_of(self.results[0].type)
        for value in values:
            if scalar_of(value.type) is not wanted:
                raise self.error(
                    f"needs the element type of '{value.type}' to be that of its result, '{wanted}'"
                )

    def verify_result(self, wanted: Type) -> None:
        if self.results[0].type is not wanted:
            raise self.error(
                f"expected result type to be '{wanted}', but got '{self.results[0].type}'"
            )


class ListsIntegers(VectorOp):
    """Has an array of integers, which the generic form of mlir-opt 19 writes as a plain list."""

    listed_key: ClassVar[str]

    def adopt_generic(self) -> None:
        written = self.attributes.get(self.listed_key)
        if isinstance(written, ArrayAttr) and INTEGERS.accepts(written):
            self.attributes[self.listed_key] = DenseArrayAttr(INTEGERS.decode(written))
            self.eras = UNTIL_MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        array = form.inherent[self.listed_key]
        if era & UNTIL_MLIR19 and isinstance(array, DenseArrayAttr):
            form.inherent[self.listed_key] = INTEGERS.encode(array.values)


class Maskable(Operation):
    """An op that a `vector.mask` may hold."""

    takes_passthru: ClassVar[bool] = False

    @property
    def mask_type(self) -> VectorType:
        """The type of the mask that fits it."""
        raise NotImplementedError
