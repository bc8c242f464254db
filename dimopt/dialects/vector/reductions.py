"""The vector ops that combine elements: products, reductions and scans."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.arith.base import FAST_MATH, FAST_MATH_SYNTAX, NO_FLAGS
from dimopt.dialects.vector.base import (
    COMBINING_KIND,
    FLAT_VECTOR,
    RANKED_VECTOR,
    Axis,
    ListsIntegers,
    Maskable,
    VectorOp,
    axes_of,
    combiner_name,
    mask_like,
    scalar_of,
    vector_of,
    vector_or_scalar,
    vectors_that,
)
from dimopt.ir import (
    I1,
    ArrayAttr,
    Attr,
    Attribute,
    DictionaryAttr,
    Era,
    FloatType,
    IntegralType,
    Numerics,
    Operand,
    OptionalOperand,
    Result,
    StringAttr,
    Type,
    VectorType,
    element_type,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds

_ITERATOR_TYPE = kinds.DialectChoice("#vector.iterator_type<{}>", "parallel reduction")
_ITERATOR_BY_NAME: dict[Attribute, Attribute] = {
    StringAttr(name): _ITERATOR_TYPE.encode(name) for name in _ITERATOR_TYPE.keywords
}


class FMAOp(VectorOp, name="vector.fma"):
    """lhs * rhs + acc, rounded once."""

    lhs = Operand(like="result")
    rhs = Operand(like="result")
    acc = Operand(like="result")
    result = Result(
        vectors_that("vector of floats", lambda type_: isinstance(type_.element, FloatType))
    )

    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($result)"
    numerics = Numerics.ROUNDS


class Combining(VectorOp):
    kind = Attr(COMBINING_KIND)

    def verify_kind(self) -> None:
        element = scalar_of(self.results[0].type)
        if not combiner_name(self.kind, element):
            raise self.error(f"unsupported reduction type '{element}' for kind '{self.kind}'")


class ContractionTraits(Directive):
    """`{indexing_maps = [...], iterator_types = ["parallel"], kind = ...}`, or an alias of that."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, traits = parser.position, parser.attribute()
        if not isinstance(traits, DictionaryAttr):
            raise parser.error("expected a dictionary attribute", at)
        draft.attributes.update(traits.entries)
        if isinstance(names := draft.attributes.get("iterator_types"), ArrayAttr):
            loops = [_ITERATOR_BY_NAME.get(name, name) for name in names.items]
            draft.attributes["iterator_types"] = ArrayAttr(loops)

    def write(self, printer: Printer, op: Any) -> None:
        traits = {name: op.attributes[name] for name in self.names if name in op.attributes}
        traits["iterator_types"] = ArrayAttr(map(StringAttr, op.iterator_types))
        traits["kind"] = COMBINING_KIND.encode(op.kind)
        printer.write(printer.show(DictionaryAttr(traits)))


class ContractionOp(Combining, Maskable, name="vector.contract"):
    """Combines the products of two vectors into an accumulator, along the reduction loops."""

    lhs = Operand(RANKED_VECTOR)
    rhs = Operand(RANKED_VECTOR)
    acc = Operand(like="result")
    indexing_maps = Attr(kinds.MAPS)
    iterator_types = Attr(kinds.ListOf(_ITERATOR_TYPE))
    kind = Attr(COMBINING_KIND, default="add")
    fastmath = Attr(FAST_MATH, default=NO_FLAGS, known_in=Era.MLIR24)
    result = Result()

    syntax = """
        custom<ContractionTraits>($indexing_maps, $iterator_types, $kind, $fastmath)
        $lhs `,` $rhs `,` $acc attr-dict `:` type($lhs) `,` type($rhs) `into` type($result)
    """

    numerics = Numerics.ANY_ORDER

    @property
    def reduction_loops(self) -> list[int]:
        return [at for at, name in enumerate(self.iterator_types) if name == "reduction"]

    @property
    def mask_type(self) -> VectorType:
        """One lane for each point of the iteration space."""
        loops = self._loop_axes()
        return vector_of([loops[at] for at in sorted(loops)], I1)

    def _loop_axes(self) -> dict[int, Axis]:
        loops: dict[int, Axis] = {}
        for operand, map_ in zip(self.operands, self.indexing_maps, strict=True):
            for loop, axis in zip(map_.bare_dims, axes_of(operand.type), strict=True):
                assert loop is not None
                if loops.setdefault(loop, axis).size != axis.size:
                    raise self.error(
                        f"has operands that disagree on loop d{loop}: "
                        f"{loops[loop].size} vs. {axis.size}"
                    )
        return loops

    def verify(self) -> None:
        if self.lhs.type.element is not self.rhs.type.element:
            raise self.error("failed to verify that lhs and rhs have same element type")
        if isinstance(element := self.lhs.type.element, IntegralType) and element.signedness:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        self._loop_axes()
        lhs, rhs, acc = (set(map_.bare_dims) for map_ in self.indexing_maps)
        reduced = set(self.reduction_loops)
        if not reduced & lhs & rhs:
            raise self.error("expected at least one contracting dimension pair")
        if lhs | rhs != set(range(len(self.iterator_types))):
            raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
        if acc & reduced or (lhs | rhs) - reduced - acc:
            raise self.error("needs an accumulator that has just the parallel dimensions")
        self.verify_kind()

    def _verify_maps(self) -> None:
        if len(self.indexing_maps) != len(self.operands):
            raise self.error("expected an indexing map for each vector operand")
        count = len(self.iterator_types)
        for at, map_ in enumerate(self.indexing_maps):
            rank = len(axes_of(self.operands[at].type))
            if map_.symbol_count:
                raise self.error(f"expected indexing map {at} to have no symbols")
            if map_.dim_count != count:
                raise self.error(f"expected indexing map {at} to have {count} number of inputs")
            if len(map_.results) != rank:
                raise self.error(f"expected indexing map {at} to have {rank} number of outputs")
            if not map_.is_projected_permutation:
                raise self.error(
                    f"expected indexing map {at} to be a projected permutation of its inputs"
                )


def _outer_type(lhs: Type, rhs: Type) -> Type:
    return vector_or_scalar(axes_of(lhs) + axes_of(rhs), element_type(lhs))


class OuterProductTail(Directive):
    """The attributes and the factors' types. With an accumulator, the kind is always written."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.attributes.update(parser.dictionary())
        parser.expect(":")
        lhs = parser.type()
        parser.expect(",")
        rhs = parser.type()
        draft.types.update(lhs=[lhs], rhs=[rhs], result=[_outer_type(lhs, rhs)])

    def write(self, printer: Printer, op: Any) -> None:
        kind = {"kind": COMBINING_KIND.encode(op.kind)} if op.acc else {}
        printer.dictionary(op.attributes | kind)
        printer.write(f" : {printer.types_of(op.operands[:2])}")


class OuterProductOp(Combining, Maskable, name="vector.outerproduct"):
    """Each element of `lhs` times `rhs`, combined with an accumulator if there is one."""

    lhs = Operand(FLAT_VECTOR)
    rhs = Operand()
    acc = OptionalOperand(like="result")
    kind = Attr(COMBINING_KIND, default="add")
    result = Result(RANKED_VECTOR)

    syntax = "$lhs `,` $rhs (`,` $acc^)? `` custom<OuterProductTail>()"
    numerics = Numerics.ROUNDS | Numerics.APPROXIMATE

    @property
    def mask_type(self) -> VectorType:
        return mask_like(self.result.type)

    def verify(self) -> None:
        lhs, rhs = self.lhs.type, self.rhs.type
        self.verify_element(self.lhs, self.rhs)
        if isinstance(rhs, VectorType):
            if rhs.rank != 1:
                raise self.error("expected 1-d vector for operand #2")
            if lhs.scalable_axes and not rhs.scalable_axes:
                raise self.error("expected either both or only #2 operand dim to be scalable")
        self.verify_result(_outer_type(lhs, rhs))
        self.verify_kind()


class ReductionOp(Combining, Maskable, name="vector.reduction"):
    """Combines the elements of a flat vector in order, starting from `acc` if there is one."""

    source = Operand(VectorType)
    acc = OptionalOperand(like="result")
    fastmath = Attr(FAST_MATH, default=NO_FLAGS)
    result = Result()

    syntax = f"""
        $kind `,` $source (`,` $acc^)? {FAST_MATH_SYNTAX}
        attr-dict `:` type($source) `into` type($result)
    """

    numerics = Numerics.ANY_ORDER

    @property
    def mask_type(self) -> VectorType:
        return mask_like(self.source.type)

    def verify(self) -> None:
        if self.source.type.rank > 1:
            raise self.error(f"unsupported reduction rank: {self.source.type.rank}")
        self.verify_result(self.source.type.element)
        self.verify_kind()


class MultiDimReductionOp(Combining, ListsIntegers, Maskable, name="vector.multi_reduction"):
    """Combines the elements of a vector into an accumulator, along some of its axes."""

    source = Operand(RANKED_VECTOR)
    acc = Operand(like="result")
    reduction_dims = Attr(kinds.INT64_ARRAY)
    fastmath = Attr(FAST_MATH, default=NO_FLAGS, known_in=Era.MLIR24)
    result = Result()

    syntax = f"""
        $kind `,` $source `,` $acc {FAST_MATH_SYNTAX} attr-dict $reduction_dims
        `:` type($source) `to` type($result)
    """
    listed_key = "reduction_dims"

    numerics = Numerics.ANY_ORDER

    @property
    def mask_type(self) -> VectorType:
        return mask_like(self.source.type)

    def verify(self) -> None:
        axes, reduced = axes_of(self.source.type), self.reduction_dims
        if len(set(reduced)) < len(reduced) or not all(0 <= at < len(axes) for at in reduced):
            raise self.error(f"needs distinct reduction dimensions below {len(axes)}")
        kept = [axis for at, axis in enumerate(axes) if at not in reduced]
        self.verify_result(vector_or_scalar(kept, self.source.type.element))


class ScanOp(Combining, name="vector.scan"):
    """The running combination along one axis, and its last value.

    An exclusive scan starts with `initial_value` and leaves out each element's own value.
    """

    source = Operand(RANKED_VECTOR)
    initial_value = Operand(VectorType)
    reduction_dim = Attr(kinds.INT64)
    inclusive = Attr(kinds.BOOL)
    dest = Result(like="source")
    accumulated_value = Result(like="initial_value")

    syntax = """
        $kind `,` $source `,` $initial_value
        @mlir24 (`reduction_dim` `=` $reduction_dim^ `,` `inclusive` `=` $inclusive)?
        attr-dict `:` type($source) `,` type($initial_value)
    """

    numerics = Numerics.ANY_ORDER

    def verify(self) -> None:
        axes, along = axes_of(self.source.type), self.reduction_dim
        if not 0 <= along < len(axes):
            raise self.error(f"reduction dimension {along} has to be less than {len(axes)}")
        wanted = vector_of(axes[:along] + axes[along + 1 :], self.source.type.element)
        if self.initial_value.type is not wanted:
            raise self.error(f"expected the initial value to be a '{wanted}'")
        self.verify_kind()

    def result_names(self) -> Sequence[str]:
        return ("dest", "accumulated_value")
