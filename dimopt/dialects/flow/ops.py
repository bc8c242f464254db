"""The ops of `flow`. Those on dispatch tensors are in `iree_tensor_ext`, under former names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.flow.variables import (
    VariableAddressOp,
    VariableLoadIndirectOp,
    VariableLoadOp,
    VariableOp,
    VariableStoreIndirectOp,
    VariableStoreOp,
)
from dimopt.dialects.iree_tensor_ext.types import DISPATCH_TENSOR
from dimopt.dialects.tensor.sized import SizedResults, listed_size
from dimopt.dialects.util.constants import ValueOp
from dimopt.dialects.util.dims import ReinterpretOp, read_dims, spell_dims, verify_dims
from dimopt.dialects.util.workgroups import COUNT_TYPES, verify_returns
from dimopt.ir import (
    BLOCKING,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    KEEPS_CONSTANTS,
    PATTERNS,
    PURE,
    RECURSIVE_EFFECTS,
    SINCE_MLIR19,
    TERMINATOR,
    Body,
    CarriedValue,
    Effect,
    Mixed,
    Numerics,
    Operand,
    Operands,
    Operation,
    RegionBranch,
    Result,
    Results,
    TensorType,
    Type,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer

__all__ = [
    "DispatchRegionOp",
    "DispatchTieShapeOp",
    "ReturnOp",
    "TensorBitCastOp",
    "TensorConstantOp",
    "TensorDynamicConstantOp",
    "TensorReshapeOp",
    "TensorTieShapeOp",
    "VariableAddressOp",
    "VariableLoadIndirectOp",
    "VariableLoadOp",
    "VariableOp",
    "VariableStoreIndirectOp",
    "VariableStoreOp",
]

_TIE = "$operand attr-dict `:` custom<SizedType>($operand, $dynamic_dims)"


class TensorConstantOp(ValueOp, name="flow.tensor.constant"):
    """A constant tensor, which may be a parameter that is loaded from elsewhere."""

    result = Result(TensorType)

    traits = (PURE,)
    promises = {FACTS}


class TensorDynamicConstantOp(ValueOp, name="flow.tensor.dynamic_constant"):
    """A constant tensor whose sizes are hidden from passes, for testing dynamic shapes."""

    result = Result(TensorType)

    syntax = "attr-dict $value `->` type($result)"
    may_hide_sizes = True

    def effects(self) -> Effect:
        return Effect.ALLOCATE


class TensorTieShapeOp(SizedResults, name="flow.tensor.tie_shape"):
    """Gives back a tensor, and promises that its dynamic sizes are these values."""

    operand = Operand(TensorType)
    dynamic_dims = Operands(INDEX)
    result = Result(TensorType, like="operand")

    syntax = _TIE
    traits = (PURE,)
    promises = {FOLD, FACTS, EXECUTE, BLOCKING}
    size_lists = {"operand": "dynamic_dims"}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        verify_dims(self, len(self.operand.type.dynamic_axes), self.dynamic_dims)

    def size_of(self, result: Value, axis: int) -> Mixed:
        return listed_size(self.result.type, self.dynamic_dims, axis)


class DispatchTieShapeOp(Operation, name="flow.dispatch.tie_shape"):
    """Gives back a binding, and promises that its dynamic sizes are these values."""

    operand = Operand(DISPATCH_TENSOR)
    dynamic_dims = Operands(INDEX)
    result = Result(DISPATCH_TENSOR, like="operand")

    syntax = _TIE
    traits = (PURE,)
    promises = {FOLD, FACTS, EXECUTE}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        verify_dims(self, len(self.operand.type.tensor.dynamic_axes), self.dynamic_dims)


class TensorReshapeOp(ReinterpretOp, name="flow.tensor.reshape"):
    """The same elements under another shape."""

    traits = (PURE,)
    promises = {FOLD, PATTERNS}
    known_in = SINCE_MLIR19

    def verify(self) -> None:
        if self.source.type.element is not self.result.type.element:
            raise self.error("failed to verify that all of {source, result} have same element type")
        super().verify()


class TensorBitCastOp(ReinterpretOp, name="flow.tensor.bitcast"):
    """The same bits as a tensor of another element type."""

    traits = (PURE,)
    promises = {FOLD}
    known_in = SINCE_MLIR19
    numerics = Numerics.READS_BITS


class RegionResults(Directive):
    """`-> (tensor<?xf32>{%n}, tensor<4xf32>)`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        dims = draft.parts["result_dims"] = []

        def sized_type() -> Type:
            type_ = parser.type()
            dims.extend(read_dims(parser))
            return type_

        draft.types["outputs"] = parser.bracketed("(", sized_type) if parser.accept("->") else []

    def write(self, printer: Printer, op: Any) -> None:
        texts = [printer.show(r.type) + spell_dims(printer, op.dims_of(r)) for r in op.outputs]
        printer.write(f"-> ({', '.join(texts)})")


class DispatchRegionOp(SizedResults, RegionBranch, name="flow.dispatch.region"):
    """Runs its body once. IREE makes a dispatch of it."""

    result_dims = Operands(INDEX)
    workload = Operands(INDEX)
    outputs = Results(TensorType)
    body = Body(may_branch=True, implicit_terminator="flow.return")
    workgroup_count = Body(may_be_empty=True, may_branch=True)

    syntax = (
        "(`[` $workload^ `]`)? custom<RegionResults>($outputs, $result_dims) "
        "attr-dict-with-keyword $body (`count` `` custom<CountRegion>($workgroup_count)^)?"
    )
    traits = (RECURSIVE_EFFECTS, KEEPS_CONSTANTS)
    promises = {FACTS, EXECUTE, BLOCKING}
    known_in = SINCE_MLIR19

    def carried_values(self) -> Sequence[CarriedValue]:
        return self.results_yielded_by([self.body])

    def dims_of(self, result: Value) -> tuple[Value, ...]:
        """The dynamic sizes of one result."""
        counts = [len(output.type.dynamic_axes) for output in self.outputs[: result.index + 1]]
        return self.result_dims[sum(counts[:-1]) : sum(counts)]

    def size_of(self, result: Value, axis: int) -> Mixed:
        return listed_size(self.outputs[result.index].type, self.dims_of(result), axis)

    def verify(self) -> None:
        verify_dims(self, sum(len(r.type.dynamic_axes) for r in self.outputs), self.result_dims)
        if self.body.entry.arguments:
            raise self.error("expected no block arguments")
        count = self.workgroup_count
        if count.blocks and len(count.entry.arguments) != len(self.workload):
            raise self.error("workload operands and workgroup count args mismatch")

    def verify_regions(self) -> None:
        verify_returns(self, self.body, ReturnOp, self.result_types)
        verify_returns(self, self.workgroup_count, ReturnOp, COUNT_TYPES)


class ReturnOp(Operation, name="flow.return"):
    """Ends a region of `flow`, giving its results."""

    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (PURE, TERMINATOR)
