"""Named ops, whose name implies their maps and body; and of those, the elementwise ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from dimopt.dialects.linalg.base import LinalgOp, looped_element, looped_shape
from dimopt.dialects.linalg.directives import ARROW, INS, MEMOIZED_MAPS, OUTS
from dimopt.dialects.linalg.generic import InsAndOutsOp
from dimopt.dialects.linalg.scalars import (
    FUNCTIONS,
    ElementTypeError,
    Formula,
    arity,
)
from dimopt.ir import (
    CONVERT,
    SINCE_MLIR22,
    AffineMap,
    Attr,
    Block,
    Era,
    MemRefType,
    Operation,
    OptionalAttr,
    Region,
    TensorType,
    Type,
    verify,
)
from dimopt.ir.operation import GenericForm
from dimopt.ir.verify_fields import verify_signature
from dimopt.syntax import kinds

OpT = TypeVar("OpT", bound=Operation)

CAST = kinds.DialectChoice("#linalg.type_fn<{}>", "cast_signed cast_unsigned")
OPERANDS_AND_RESULTS = f"{INS} {OUTS} `` custom<LeadingAttrs>() {ARROW}"

# Steps that the eras spell differently, which are no sign of another computation.
_NEUTRAL_STEPS = {"arith.extf", "arith.truncf", "arith.convertf", "arith.constant", "0", "1"}


def define(base: type[OpT], mnemonic: str, **members: Any) -> type[OpT]:
    """Registers `linalg.<mnemonic>`, an op that differs from its family only in data."""
    title = f"{mnemonic.title().replace('_', '')}Op"
    members.setdefault("__doc__", base.__doc__)
    return type(
        title, (base,), {"__module__": base.__module__, **members}, name=f"linalg.{mnemonic}"
    )


class ImpliedBodyOp(LinalgOp):
    """It holds no region: the body is made when a pass or the generic form asks for it."""

    obeys_cast: ClassVar[bool] = True
    """False for the ops that upstream extends as signed, whatever their `cast` says."""
    _written_steps: set[str] | None = None

    @classmethod
    def compute(cls, formula: Formula, function: str) -> int:
        """Adds the op's steps to `formula`, and returns the value to yield."""
        return 0

    def scalar_function(self) -> str:
        """The member of `FUNCTIONS` that `compute` is given, for an op that has one."""
        return ""

    @property
    def casts_unsigned(self) -> bool:
        return self.obeys_cast and getattr(self, "cast", None) == "cast_unsigned"

    def formula(self) -> Formula:
        kind: type = type(self)
        return _formula(kind, self.scalar_function(), self.casts_unsigned, self.operand_types)

    def payload(self) -> Block:
        return self.formula().block(self.location)

    def verify(self) -> None:
        super().verify()
        try:
            formula = self.formula()
        except ElementTypeError as problem:
            raise self.error(str(problem)) from None
        written = self._written_steps
        if written is not None and written != {name for name, _ in formula.steps} - _NEUTRAL_STEPS:
            raise self.error("has a body that its name does not imply; use linalg.generic")

    def adopt_generic(self) -> None:
        self.attributes.pop(MEMOIZED_MAPS, None)
        if len(self.regions) == 1 and len(self.regions[0].blocks) == 1:
            self._verify_written_body(self.regions[0].entry)
            inner = self.walk()[1:]
            self._written_steps = {op.name for op in inner[:-1]} - _NEUTRAL_STEPS
            self.has_only_type_rules = False
            for op in inner:
                op.set_operands(())
            self.regions = ()

    def _verify_written_body(self, body: Block) -> None:
        """The generic form's region is about to be dropped, so the verifier will not see it."""
        self._verify_arguments(body)
        if body.last is None or body.last.name != "linalg.yield":
            raise self.error("expects regions to end with 'linalg.yield'")
        verify_signature(body.last)
        if body.last.operand_types != tuple(argument.type for argument in body.arguments[-1:]):
            raise body.last.error("must yield one value, of the output's element type")
        for op in body.ops:
            if op.regions or op.successors:
                raise op.error(f"is no part of what '{self.name}' computes")
            if any(v.op and v.op.parent is body and not v.op.is_before(op) for v in op.operands):
                raise op.error("has an operand that does not dominate this use")
            if op is not body.last:
                verify(op)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        form.regions.append(Region(self.payload()))


@lru_cache(maxsize=4096)
def _formula(
    kind: type[ImpliedBodyOp], function: str, is_unsigned: bool, types: Sequence[Type]
) -> Formula:
    formula = Formula([looped_element(type_) for type_ in types], is_unsigned)
    formula.finish(kind.compute(formula, function))
    return formula


class NamedOp(ImpliedBodyOp, InsAndOutsOp):
    """`ins(...) outs(...) -> results`, with one output."""

    syntax = f"`` custom<NamedAttrs>() {OPERANDS_AND_RESULTS}"
    promises = {CONVERT}

    def wanted_inputs(self) -> int:
        return 1

    def verify_own_rules(self) -> None:
        if self.segments != (wanted := self.wanted_inputs(), 1):
            raise self.error(
                f"expects {wanted} input{'s' * (wanted > 1)} and 1 output, "
                f"but has {self.segments[0]} and {self.segments[1]}"
            )


@lru_cache(maxsize=256)
def _pointwise_maps(ranks: Sequence[int]) -> Sequence[AffineMap]:
    """The identity for each operand, but that one of rank 0 is broadcast."""
    return tuple(AffineMap.of_dims(ranks[-1], range(ranks[-1] if rank else 0)) for rank in ranks)


class PointwiseOp(NamedOp):
    """Each element of the output comes from the same place in the inputs."""

    def loop_maps(self) -> Sequence[AffineMap]:
        return _pointwise_maps(tuple([len(looped_shape(value.type)) for value in self.operands]))

    @classmethod
    def compute(cls, formula: Formula, function: str) -> int:
        return formula.apply(function, *range(formula.output)) if function else formula.cast(0)


class FillOp(PointwiseOp, name="linalg.fill"):
    """Sets each element to a scalar. Until mlir19, the scalar may be of another type."""

    promises = {CONVERT}

    def verify_own_rules(self) -> None:
        super().verify_own_rules()
        if isinstance(self.operands[0].type, TensorType | MemRefType):
            raise self.error("expected op with scalar input")


class CopyOp(PointwiseOp, name="linalg.copy"):
    """Copies each element, cast to the output's type."""

    cast = OptionalAttr(CAST)


class ElementwiseOp(NamedOp, name="linalg.elementwise"):
    """A function of each element, whose operands may be transposed or broadcast."""

    kind = Attr(kinds.DialectChoice("#linalg.elementwise_kind<{}>", FUNCTIONS))
    indexing_maps = Attr(kinds.MAPS)

    syntax = (
        "custom<ElementwiseKind>($kind) `` custom<ElementwiseMaps>($indexing_maps) "
        f"`` custom<NamedAttrs>($kind, $indexing_maps) {OPERANDS_AND_RESULTS} "
        "`` custom<IdentityMaps>()"
    )
    known_in = SINCE_MLIR22
    promises = {CONVERT}

    def scalar_function(self) -> str:
        return self.kind

    def wanted_inputs(self) -> int:
        return arity(self.kind)

    def loop_maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def iterators(self) -> Sequence[str]:
        return ("parallel",) * len(looped_shape(self.operands[-1].type))

    @classmethod
    def compute(cls, formula: Formula, function: str) -> int:
        return PointwiseOp.compute(formula, function)
