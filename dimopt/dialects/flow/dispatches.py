"""Dispatches whose code is still inline, and what that code can ask about its grid."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from dimopt.dialects.tensor.sized import listed_size
from dimopt.dialects.util.dims import ListedSizesOp, format_dims, read_dims
from dimopt.dialects.util.ties import TiedResults, format_results, format_tied, read_tied_results
from dimopt.dialects.util.workgroups import COUNT_TYPES, WorkgroupQuery, verify_returns
from dimopt.ir import (
    BLOCKING,
    EXECUTE,
    FACTS,
    INDEX,
    ISOLATED,
    KEEPS_CONSTANTS,
    PURE,
    RECURSIVE_EFFECTS,
    SINCE_MLIR19,
    TERMINATOR,
    Body,
    CarriedValue,
    Operands,
    Operation,
    OpFoldResult,
    Region,
    RegionBranch,
    Results,
    ShapedResults,
    ShapedType,
    TensorType,
    Type,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use

_WORKLOAD = "(`` `[` $workload^ `]`)?"
_COUNT = "(`count` `` custom<CountRegion>($workgroup_count)^)?"
DISPATCH_TYPE = "custom<DispatchType>($arguments, $outputs, $tied_operands)"


class ReturnOp(Operation, name="flow.return"):
    """Ends a region of `flow`, giving its results."""

    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (PURE, TERMINATOR)


class HasWorkload(ListedSizesOp, ShapedResults):
    """A dispatch. Its workload is the numbers from which the size of its grid is worked out."""

    known_in = SINCE_MLIR19
    promises = {FACTS}

    def dims_of(self, result: Value) -> tuple[Value, ...]:
        """The dynamic sizes of one result."""
        return next((sizes for value, sizes in self.tensors_and_sizes() if value is result), ())

    def size_of(self, result: Value, axis: int) -> OpFoldResult:
        assert isinstance(result.type, ShapedType)
        return listed_size(result.type, self.dims_of(result), axis)

    def verify_workload(self, workload: Sequence[Value], count: Region) -> None:
        types = [value.type for value in workload]
        if count.blocks and [each.type for each in count.entry.arguments] != types:
            raise self.error("workload operands and workgroup count args mismatch")


def _sized_type(parser: OpParser, dims: list[Use]) -> Type:
    type_ = parser.type()
    dims += read_dims(parser)
    return type_


class RegionResults(Directive):
    """`-> (tensor<?xf32>{%n}, tensor<4xf32>)`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        dims = draft.parts["result_dims"] = []
        read_one = partial(_sized_type, parser, dims)
        draft.types["outputs"] = parser.bracketed("(", read_one) if parser.accept("->") else []

    def write(self, printer: Printer, op: Any) -> None:
        texts = [printer.show(r.type) + format_dims(printer, op.dims_of(r)) for r in op.outputs]
        printer.write(f"-> ({', '.join(texts)})")


class DispatchRegionOp(HasWorkload, RegionBranch, name="flow.dispatch.region"):
    """Runs its body once. IREE makes a dispatch of it."""

    result_dims = Operands(INDEX)
    workload = Operands(INDEX)
    outputs = Results(TensorType)
    body = Body(may_branch=True, implicit_terminator="flow.return")
    workgroup_count = Body(may_be_empty=True, may_branch=True)

    syntax = (
        "(`[` $workload^ `]`)? custom<RegionResults>($outputs, $result_dims) "
        f"attr-dict-with-keyword $body {_COUNT}"
    )
    traits = (RECURSIVE_EFFECTS, KEEPS_CONSTANTS)
    promises = {EXECUTE, BLOCKING}
    size_lists = {"outputs": "result_dims"}

    def carried_values(self) -> Sequence[CarriedValue]:
        return self.results_yielded_by([self.body])

    def verify(self) -> None:
        super().verify()
        if self.body.entry.arguments:
            raise self.error("expected no block arguments")
        self.verify_workload(self.workload, self.workgroup_count)

    def verify_regions(self) -> None:
        verify_returns(self, self.body, ReturnOp, self.result_types)
        verify_returns(self, self.workgroup_count, ReturnOp, COUNT_TYPES)


class DispatchType(Directive):
    """`(tensor<?xf32>{%n}, index) -> (%a{%n}, tensor<4xf32>)`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        argument_dims: list[Use] = []
        result_dims: list[Use] = []
        inputs = parser.bracketed("(", lambda: _sized_type(parser, argument_dims))
        parser.expect("->")
        outputs = read_tied_results(
            parser,
            draft,
            draft.parts["arguments"],
            inputs,
            lambda: result_dims.extend(read_dims(parser)),
        )
        draft.types.update(arguments=inputs, outputs=outputs)
        draft.parts.update(argument_dims=argument_dims, result_dims=result_dims)

    def write(self, printer: Printer, op: DispatchLike) -> None:
        sizes = (format_dims(printer, dims) for _, dims in op.tensors_and_sizes())

        def sized(text: str, value: Value) -> str:
            return text + next(sizes) if isinstance(value.type, ShapedType) else text

        inputs = [sized(printer.show(value.type), value) for value in op.arguments]
        outputs = []
        for result in op.results:
            text = printer.show(result.type)
            if tied := op.tied_argument(result):
                text = format_tied(printer, result.type, printer.name(tied), tied.type)
            outputs.append(sized(text, result))
        printer.write(f"({', '.join(inputs)}) -> {format_results(outputs)}")


class DispatchLike(HasWorkload, TiedResults):
    """A dispatch whose code sees only bindings: one for each argument, then each untied result."""

    workload = Operands(INDEX)
    arguments = Operands()
    argument_dims = Operands(INDEX)
    result_dims = Operands(INDEX)
    outputs = Results()

    size_lists = {"arguments": "argument_dims", "outputs": "result_dims"}

    def tied_argument(self, result: Value) -> Value | None:
        tie = self.tied_to(result.index)
        return None if tie is None else self.arguments[tie]

    def may_trap(self) -> bool:
        return True

    def verify(self) -> None:
        super().verify()
        self.verify_ties(len(self.arguments))


class WorkgroupBody(Directive):
    """`(%a: t) {...}`, on a line of its own."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        arguments = parser.bracketed("(", parser.argument)
        draft.parts[self.names[0]] = [parser.isolated_region(arguments)]

    def write(self, printer: Printer, op: DispatchWorkgroupsOp) -> None:
        printer.newline(4)
        printer.write(f"({', '.join(map(printer.argument, op.body.entry.arguments))}) ")
        printer.region(op.body, entry_arguments=False)


class DispatchWorkgroupsOp(DispatchLike, name="flow.dispatch.workgroups"):
    """Runs its body once for each workgroup of a grid."""

    body = Body(may_branch=True)
    workgroup_count = Body(may_be_empty=True, may_branch=True)

    syntax = (
        f"{_WORKLOAD} `` `(` $arguments `)` `:` {DISPATCH_TYPE} attr-dict-with-keyword "
        f"`=` `` custom<WorkgroupBody>($body) {_COUNT}"
    )
    traits = (PURE, ISOLATED)
    promises = {EXECUTE}

    def verify(self) -> None:
        super().verify()
        self.verify_workload(self.workload, self.workgroup_count)

    def verify_regions(self) -> None:
        verify_returns(self, self.workgroup_count, ReturnOp, COUNT_TYPES)


class WorkgroupOp(WorkgroupQuery):
    syntax = "`[` $dimension `]` attr-dict `:` type($result)"
    known_in = SINCE_MLIR19
    promises = {EXECUTE}

    def result_names(self) -> Sequence[str]:
        return (f"{self.quantity}_{self.dimension}",)

    def verify(self) -> None:
        if not 0 <= self.dimension < len(COUNT_TYPES):
            raise self.error(f"dimension {self.dimension} out of bounds of dispatch dimensions")


class DispatchWorkgroupIDOp(WorkgroupOp, name="flow.dispatch.workgroup.id"):
    """Which workgroup this is, along one axis of the grid."""


class DispatchWorkgroupCountOp(WorkgroupOp, name="flow.dispatch.workgroup.count"):
    """How many workgroups there are, along one axis of the grid."""


class DispatchWorkgroupSizeOp(WorkgroupOp, name="flow.dispatch.workgroup.size"):
    """How many invocations a workgroup has, along one axis."""
