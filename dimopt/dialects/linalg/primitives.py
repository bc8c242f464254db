"""Ops whose maps follow from a rank and a list of axes: map, reduce, transpose and their kin."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from dimopt.dialects.linalg.base import (
    DestinationOp,
    LinalgOp,
    format_shape,
    looped_element,
    looped_shape,
)
from dimopt.dialects.linalg.directives import INS
from dimopt.dialects.linalg.named import ImpliedBodyOp
from dimopt.ir import (
    BLOCKING,
    CONVERT,
    EXECUTE,
    FOLD,
    PADDING,
    PATTERNS,
    SINCE_MLIR22,
    STRUCTURE,
    TENSOR_OR_MEMREF,
    UNTIL_MLIR19,
    AffineMap,
    Attr,
    Body,
    Era,
    Numerics,
    Operand,
    Operands,
    Region,
    Results,
    Shape,
    ShapedType,
    TensorType,
    Value,
    shapes_compatible,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import kinds

_INIT = "`outs` `(` $init `:` type($init) `)` `` custom<ResultsOfOutputs>($init)"
_INPUT_AND_INIT = f"`` custom<LeadingAttrs>() `ins` `(` $input `:` type($input) `)` {_INIT}"


def _without(rank: int, dropped: Sequence[int]) -> AffineMap:
    return AffineMap.of_dims(rank, [axis for axis in range(rank) if axis not in dropped])


def _picked(shape: Shape, map_: AffineMap) -> Shape:
    return tuple(shape[axis] for axis in map_.bare_dims if axis is not None)


class MapOp(LinalgOp, name="linalg.map"):
    """Runs its body on each element of inputs that all have one shape."""

    inputs = Operands(TENSOR_OR_MEMREF)
    init = Operand(TENSOR_OR_MEMREF)
    result = Results(TensorType)
    mapper = Body()

    syntax = f"`` custom<PayloadName>() {INS} {_INIT} attr-dict `` custom<Payload>($mapper)"
    result_name = "mapped"
    promises = {CONVERT}

    def loop_maps(self) -> Sequence[AffineMap]:
        return [AffineMap.identity(self.init.type.rank)] * len(self.operands)

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.input_count + ["init"]

    def verify_own_rules(self) -> None:
        for value in self.inputs:
            if value.type.shape != self.init.type.shape:
                raise self.error(
                    f"expected shape of input ({format_shape(value.type.shape)}) to match shape of "
                    f"output ({format_shape(self.init.type.shape)})"
                )

    def adopt_generic(self) -> None:
        for block in self.regions[0].blocks[:1] if self.regions else ():
            if len(block.arguments) == self.input_count:
                block.add_argument(looped_element(self.operands[-1].type))
                self.eras = UNTIL_MLIR19
            else:
                self.eras = SINCE_MLIR22

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            form.regions[0] = shown = self.mapper.clone()
            shown.entry.arguments.pop()
            for op in (each for top in shown.entry.ops for each in top.walk()):
                for value in op.operands:
                    value.users.pop(op, None)  # The copy is only printed.


class ReduceOp(LinalgOp, name="linalg.reduce"):
    """Folds the given axes of each input into its init."""

    inputs_and_inits = Operands(TENSOR_OR_MEMREF)
    dimensions = Attr(kinds.INT64_ARRAY)
    result = Results(TensorType)
    combiner = Body()

    syntax = (
        "`` custom<PayloadName>() custom<ReduceOperands>($inputs_and_inits) "
        "`dimensions` `=` $dimensions ` ` attr-dict `` custom<Payload>($combiner)"
    )
    result_name = "reduced"

    @property
    def input_count(self) -> int:
        return len(self.operands) // 2

    @property
    def inputs(self) -> tuple[Value[ShapedType], ...]:
        return self.inputs_and_inits[: self.input_count]

    @property
    def inits(self) -> tuple[Value[ShapedType], ...]:
        return self.inputs_and_inits[self.input_count :]

    def loop_maps(self) -> Sequence[AffineMap]:
        rank, count = self.inputs[0].type.rank, self.input_count
        return [AffineMap.identity(rank)] * count + [_without(rank, self.dimensions)] * count

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.input_count + ["init"] * self.input_count

    def verify_own_rules(self) -> None:
        if not self.operands or len(self.operands) % 2:
            raise self.error("expected equal number of inputs and outputs, and at least one")
        for noun, values in (("inputs", self.inputs), ("outputs", self.inits)):
            if len({value.type.shape for value in values}) > 1:
                raise self.error(f"expects all {noun} to have the same shapes")
        source = self.inputs[0].type
        if any(a >= b for a, b in pairwise(self.dimensions)):
            raise self.error("attribute 'dimensions' should be in increasing order")
        if not all(0 <= axis < source.rank for axis in self.dimensions):
            raise self.error(
                f"dimensions for reduction should be in the range [0, {source.rank - 1}]."
            )
        kept, got = _picked(source.shape, self.loop_maps()[-1]), self.inits[0].type.shape
        if kept != got:
            raise self.error(
                f"init dimensions {format_shape(got)} doesn't match input dimensions after "
                f"reduction {format_shape(kept)}"
            )


class RearrangingOp(ImpliedBodyOp):
    """Moves elements from its input to its init without changing them."""

    input = Operand(TENSOR_OR_MEMREF)
    init = Operand(TENSOR_OR_MEMREF)
    result = Results(TensorType)

    promises = {FOLD}

    def verify_sizes(self) -> None:
        places = self.loop_maps()[0].bare_dims
        for axis, (size, place) in enumerate(zip(self.input.type.shape, places, strict=True)):
            if place is not None and size != self.init.type.shape[place]:
                raise self.error(
                    f"input dim {axis} should match init dim {place}. "
                    f"input: {format_shape(self.input.type.shape)}, "
                    f"init: {format_shape(self.init.type.shape)}"
                )


class TransposeOp(RearrangingOp, name="linalg.transpose"):
    """Axis `i` of the result is axis `permutation[i]` of the input."""

    permutation = Attr(kinds.INT64_ARRAY)

    syntax = f"{_INPUT_AND_INIT} `permutation` `=` $permutation ` ` attr-dict"
    result_name = "transposed"

    def loop_maps(self) -> Sequence[AffineMap]:
        order, rank = self.permutation, self.init.type.rank
        return AffineMap.of_dims(rank, map(order.index, range(rank))), AffineMap.identity(rank)

    def verify_own_rules(self) -> None:
        rank, order = self.input.type.rank, self.permutation
        if sorted(order) != list(range(len(order))):
            raise self.error("permutation is not valid")
        if rank != self.init.type.rank:
            raise self.error(f"input rank {rank} does not match init rank {self.init.type.rank}")
        if rank != len(order):
            raise self.error(
                f"size of permutation {len(order)} does not match the argument rank {rank}"
            )
        self.verify_sizes()


class BroadcastOp(RearrangingOp, name="linalg.broadcast"):
    """Repeats the input along the added `dimensions`."""

    dimensions = Attr(kinds.INT64_ARRAY)

    syntax = f"{_INPUT_AND_INIT} `dimensions` `=` $dimensions ` ` attr-dict"
    result_name = "broadcasted"

    def loop_maps(self) -> Sequence[AffineMap]:
        rank = self.init.type.rank
        return _without(rank, self.dimensions), AffineMap.identity(rank)

    def verify_own_rules(self) -> None:
        rank, added = self.init.type.rank, self.dimensions
        if self.input.type.rank + len(added) != rank:
            raise self.error(
                "input rank plus added dimensions does not match init rank. input rank: "
                f"{self.input.type.rank}, dimensions size: {len(added)}, init rank: {rank}"
            )
        for number, axis in enumerate(added):
            if not 0 <= axis < rank:
                raise self.error(
                    f"dimension {number} is out of range. expected range: [0, {rank - 1}], "
                    f"got: {axis}"
                )
        if len(set(added)) != len(added):
            raise self.error("dimensions should not contain duplicates")
        self.verify_sizes()


class SoftmaxOp(DestinationOp, name="linalg.softmax"):
    """exp(x - max) / sum along one axis. The output's old contents do not count."""

    input = Operand(TENSOR_OR_MEMREF)
    output = Operand(TENSOR_OR_MEMREF)
    dimension = Attr(kinds.INT64)
    result = Results(TensorType)

    syntax = (
        "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` "
        "`outs` `(` $output `:` type($output) `)` (`->` type($result)^)?"
    )
    promises = {PATTERNS, STRUCTURE, EXECUTE, BLOCKING, PADDING}
    numerics = Numerics.ANY_ORDER | Numerics.APPROXIMATE

    def verify(self) -> None:
        shape = looped_shape(self.input.type)
        if not shapes_compatible(shape, self.output.type.shape):
            raise self.error("incompatible output shape")
        if self.input.type.element is not self.output.type.element:
            raise self.error("failed to verify that input and output have same element type")
        if not 0 <= self.dimension < len(shape):
            raise self.error("incorrect dimension specified")
        self.verify_destinations()
