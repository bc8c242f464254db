"""Ops that go along one axis in order: scan, sort, topk and arg_compare."""

from __future__ import annotations

from dimopt.dialects.iree_linalg_ext.base import ARROW, ExtOp
from dimopt.ir import (
    BLOCKING,
    CONVERT,
    EXECUTE,
    FACTS,
    I1,
    INDEX,
    PADDING,
    SINCE_MLIR22,
    TENSOR_OR_MEMREF,
    UNTIL_MLIR19,
    UNTIL_MLIR22,
    Attr,
    Body,
    Era,
    IntegralType,
    Numerics,
    Operand,
    Operands,
    OptionalOperand,
    Shape,
    ShapedType,
    Value,
    shapes_compatible,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds
from dimopt.syntax.generic import SEGMENTS

_AXIS = "attr-dict `dimension` `(` $dimension `)`"


def _without(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


class _OnceTwoLists(ExtOp):
    """Until mlir19, the generic form had one list of inputs and one of outputs."""

    def adopt_generic(self) -> None:
        if self.attributes.pop(SEGMENTS, None):
            self.eras = UNTIL_MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            form.inherent[SEGMENTS] = self.two_segments


class ScanOp(_OnceTwoLists, name="iree_linalg_ext.scan"):
    """Running totals along an axis. An exclusive scan starts from the accumulator."""

    input = Operand(TENSOR_OR_MEMREF)
    output = Operand(TENSOR_OR_MEMREF)
    accumulator = Operand(TENSOR_OR_MEMREF)
    dimension = Attr(kinds.INT64)
    inclusive = Attr(kinds.BOOL)
    region = Body()

    syntax = (
        f"{_AXIS} `inclusive` `(` $inclusive `)` `ins` `(` $input `:` type($input) `)` "
        "`outs` `(` $output `,` $accumulator `:` type($output) `,` type($accumulator) `)` "
        f"$region {ARROW}"
    )
    promises = {FACTS, EXECUTE, BLOCKING, PADDING}
    numerics = Numerics.ANY_ORDER

    @property
    def input_count(self) -> int:
        return 1

    def verify(self) -> None:
        self.verify_destinations()
        source = self.input.type
        self.verify_axis(self.dimension, source.rank)
        for noun, type_, shape in (
            ("accumulator", self.accumulator.type, _without(source.shape, self.dimension)),
            ("output", self.output.type, source.shape),
        ):
            if type_.element is not source.element:
                raise self.error(f"expected input/{noun} element types to be identical")
            if not shapes_compatible(type_.shape, shape):
                raise self.error(f"incompatible input/{noun} shapes")

    def verify_regions(self) -> None:
        element = self.input.type.element
        self.verify_body([element, element], element)


class SortEra(Directive):
    """No text: a sort has inputs in mlir24, and in no era before it."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        draft.saw(Era.MLIR24 if draft.parts.get("inputs") else UNTIL_MLIR22)

    def write(self, printer: Printer, op: SortOp) -> None:
        pass


class SortOp(ExtOp, name="iree_linalg_ext.sort"):
    """Sorts its operands together. The region gets a pair from each, and says if it is sorted."""

    inputs = Operands(TENSOR_OR_MEMREF)
    outputs = Operands(TENSOR_OR_MEMREF)
    dimension = Attr(kinds.INT64)
    is_stable = Attr(kinds.BOOL, default=False, known_in=Era.MLIR24)
    region = Body()

    syntax = (
        f"{_AXIS} (`is_stable` `(` $is_stable^ `)`)? (`ins` `(` $inputs^ `:` type($inputs) `)`)? "
        f"`outs` `(` $outputs `:` type($outputs) `)` `` custom<SortEra>() $region {ARROW}"
    )
    promises = {CONVERT, FACTS, EXECUTE, BLOCKING, PADDING}

    @property
    def input_count(self) -> int:
        return self.segments[0]

    @property
    def unsorted(self) -> tuple[Value[ShapedType], ...]:
        """What it sorts. Until mlir22, that is the outputs' old contents."""
        return self.inputs or self.outputs

    def verify(self) -> None:
        self.verify_destinations()
        if not self.outputs:
            raise self.error("expected at least one `outs` operand")
        elements = [value.type.element for value in self.outputs]
        if [value.type.element for value in self.unsorted] != elements:
            raise self.error("expected `ins` and `outs` to match in number and element type")
        shape = self.outputs[0].type.shape
        self.verify_axis(self.dimension, len(shape))
        for number, value in enumerate((*self.inputs, *self.outputs)):
            if not shapes_compatible(value.type.shape, shape):
                raise self.error(f"expected operand {number} to have same shape as other operands")

    def verify_regions(self) -> None:
        self.verify_body([value.type.element for value in self.outputs for _ in range(2)], I1)

    def adopt_generic(self) -> None:
        self.eras = Era.MLIR24 if any(self.segments[:1]) else UNTIL_MLIR22


class TopkOp(_OnceTwoLists, name="iree_linalg_ext.topk"):
    """The best elements along an axis, best first, and their indices.

    The outputs' old contents compete too. The region says if its first argument is the better,
    and of two equal elements the one with the lower index wins.
    """

    values = Operand(TENSOR_OR_MEMREF)
    indices = OptionalOperand(TENSOR_OR_MEMREF)
    output_values = Operand(TENSOR_OR_MEMREF)
    output_indices = Operand(TENSOR_OR_MEMREF)
    dimension = Attr(kinds.INT64)
    region = Body()

    syntax = (
        f"{_AXIS} `ins` `(` $values (`,` $indices^)? `:` type($values) (`,` type($indices)^)? `)` "
        "`outs` `(` $output_values `,` $output_indices `:` "
        f"type($output_values) `,` type($output_indices) `)` $region {ARROW}"
    )
    promises = {FACTS, EXECUTE}

    @property
    def input_count(self) -> int:
        return len(self.operands) - 2

    def verify(self) -> None:
        self.verify_destinations()
        source, best, index = self.values.type, self.output_values.type, self.output_indices.type
        self.verify_axis(self.dimension, source.rank)
        if source.element is not best.element:
            raise self.error("expected input/output value types to be identical")
        if not isinstance(index.element, IntegralType):
            raise self.error("output index must have integer or index element type")
        if not shapes_compatible(best.shape, index.shape):
            raise self.error("output indices/values shape must match")
        if best.rank != source.rank or not shapes_compatible(
            _without(source.shape, self.dimension), _without(best.shape, self.dimension)
        ):
            raise self.error("incompatible input/output shapes")
        if (given := self.indices) and not (
            given.type.element is index.element
            and shapes_compatible(given.type.shape, source.shape)
        ):
            raise self.error("explicit indices must have the input's shape and the output's type")

    def verify_regions(self) -> None:
        self.verify_body([self.values.type.element] * 2, I1)


class ArgCompareOp(ExtOp, name="iree_linalg_ext.arg_compare"):
    """The best element along an axis, and its index. The region says if its first is the better."""

    input_value = Operand(TENSOR_OR_MEMREF)
    input_index = OptionalOperand(TENSOR_OR_MEMREF)
    output_value = Operand(TENSOR_OR_MEMREF)
    output_index = Operand(TENSOR_OR_MEMREF)
    index_base = OptionalOperand(INDEX)
    dimension = Attr(kinds.INT64)
    region = Body()

    syntax = (
        f"{_AXIS} `ins` `(` $input_value (`,` $input_index^)? `:` type($input_value) "
        "(`,` type($input_index)^)? `)` "
        "`outs` `(` $output_value `,` $output_index `:` "
        "type($output_value) `,` type($output_index) `)` "
        f"(`index_base` `(` $index_base^ `:` type($index_base) `)`)? $region {ARROW}"
    )
    known_in = SINCE_MLIR22
    promises = {FACTS, EXECUTE, BLOCKING, PADDING}

    @property
    def input_count(self) -> int:
        return 1 + self.segments[1]

    @property
    def outs(self) -> tuple[Value, ...]:
        return self.output_value, self.output_index

    def verify(self) -> None:
        self.verify_destinations()
        source, index = self.input_value.type, self.output_index.type
        self.verify_axis(self.dimension, source.rank)
        if source.element is not self.output_value.type.element:
            raise self.error("input and output value element types must match")
        if not isinstance(index.element, IntegralType):
            raise self.error("output index must have integer or index element type")
        reduced = _without(source.shape, self.dimension)
        if not all(shapes_compatible(reduced, t.shape) for t in (self.output_value.type, index)):
            raise self.error("output shape must match input shape with reduction dimension removed")
        if given := self.input_index:
            if self.index_base:
                raise self.error("index_base must not be used with explicit indices")
            if given.type.element is not index.element or given.type.shape != source.shape:
                raise self.error(
                    "explicit indices must have the input's shape and the output's type"
                )

    def verify_regions(self) -> None:
        self.verify_body([self.input_value.type.element] * 2, I1)
