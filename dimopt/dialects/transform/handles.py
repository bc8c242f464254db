"""The steps that make, regroup and show handles and params."""

from __future__ import annotations

from dimopt.dialects.transform.base import (
    ANY_VALUE,
    HANDLE,
    PARAM,
    TransformOp,
    is_param,
    restriction,
)
from dimopt.ir import Attr, Operand, Operands, OptionalAttr, OptionalOperand, Result, Results
from dimopt.syntax.kinds import ANY, BOOL, INT64, PRESENT, STRING

SIGNATURE = "attr-dict `:` functional-type(operands, results)"


def keywords(fields: str) -> str:
    """The part of a format by which mlir24 spells these attributes outside the braces."""
    return f"`` @mlir24 custom<TransformKeywords>({fields})"


class SplitHandleOp(TransformOp, name="transform.split_handle"):
    """Gives each op or attribute of a handle a result of its own."""

    handle = Operand(ANY_VALUE)
    parts = Results(ANY_VALUE)
    pass_through_empty_handle = Attr(BOOL, default=True)
    fail_on_payload_too_small = Attr(BOOL, default=True)
    overflow_result = OptionalAttr(INT64)

    syntax = (
        "$handle"
        + keywords("$pass_through_empty_handle, $fail_on_payload_too_small, $overflow_result")
        + SIGNATURE
    )

    def verify(self) -> None:
        if self.overflow_result is not None and not 0 <= self.overflow_result < len(self.parts):
            raise self.error("overflow_result is not a valid result index")
        if any(is_param(part.type) != is_param(self.handle.type) for part in self.parts):
            raise self.error(
                "expects result types to implement the same transform interface as the operand type"
            )


class MergeHandlesOp(TransformOp, name="transform.merge_handles"):
    """Joins handles, or params, end to end."""

    handles = Operands(ANY_VALUE, like="result")
    result = Result(ANY_VALUE)
    deduplicate = Attr(PRESENT, default=False)

    syntax = "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)"

    def verify(self) -> None:
        if not self.handles:
            raise self.error("expected 1 or more operands, but found 0")


class ReplicateOp(TransformOp, name="transform.replicate"):
    """Repeats each of `handles` once for each op of `pattern`."""

    pattern = Operand(HANDLE)
    handles = Operands(ANY_VALUE)
    replicated = Results(ANY_VALUE, like="handles")

    syntax = "`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` type($handles)"

    def verify(self) -> None:
        if not self.handles:
            raise self.error("expects at least one handle to replicate")


class ParamConstantOp(TransformOp, name="transform.param.constant"):
    """A param of one attribute."""

    value = Attr(ANY)
    param = Result(PARAM)

    syntax = "$value attr-dict `->` type($param)"


class NumAssociationsOp(TransformOp, name="transform.num_associations"):
    """How many ops or attributes a handle stands for."""

    handle = Operand(ANY_VALUE)
    num = Result(PARAM)

    syntax = f"$handle {SIGNATURE}"

    def verify(self) -> None:
        if (held := restriction(self.num.type)) not in ("", "i64"):
            raise self.error(
                "expected the type of the parameter attribute ('i64') "
                f"to match the parameter type ('{held}')"
            )


class CastOp(TransformOp, name="transform.cast"):
    """The same ops under another handle type, which they must fit."""

    input = Operand(HANDLE)
    output = Result(HANDLE)

    syntax = "$input attr-dict `:` type($input) `to` type($output)"


class GetParentOp(TransformOp, name="transform.get_parent_op"):
    """For each op, the `nth_parent` among the ops around it that meet the conditions."""

    target = Operand(HANDLE)
    found = Result(HANDLE)
    isolated_from_above = Attr(PRESENT, default=False)
    allow_empty_results = Attr(PRESENT, default=False)
    op_name = OptionalAttr(STRING)
    deduplicate = Attr(PRESENT, default=False)
    nth_parent = Attr(INT64, default=1)

    syntax = f"$target @mlir24 prop-dict {SIGNATURE}"

    def verify(self) -> None:
        if self.nth_parent < 1:
            raise self.error(
                "attribute 'nth_parent' failed to satisfy constraint: "
                "64-bit signless integer attribute whose value is positive"
            )


class GetProducerOp(TransformOp, name="transform.get_producer_of_operand"):
    """For each op, the op that defines one of its operands."""

    target = Operand(HANDLE)
    producer = Result(HANDLE)
    operand_number = Attr(INT64)

    syntax = f"$target `[` $operand_number `]` {SIGNATURE}"


class GetConsumersOp(TransformOp, name="transform.get_consumers_of_result"):
    """The ops that use one result of a single op."""

    target = Operand(HANDLE)
    consumers = Result(HANDLE)
    result_number = Attr(INT64)

    syntax = f"$target `[` $result_number `]` {SIGNATURE}"


class AnnotateOp(TransformOp, name="transform.annotate"):
    """Sets an attribute on each op: to the param's value, or to `unit`."""

    target = Operand(HANDLE)
    param = OptionalOperand(PARAM)
    key = Attr(STRING, "name")

    syntax = "$target $key attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?"


class PrintOp(TransformOp, name="transform.print"):
    """Prints the ops of a handle, or else the whole payload."""

    target = OptionalOperand(HANDLE)
    title = OptionalAttr(STRING, "name")
    assume_verified = Attr(PRESENT, default=False)
    use_local_scope = Attr(PRESENT, default=False)
    skip_regions = Attr(PRESENT, default=False)

    syntax = (
        "$target"
        + keywords("$title, $assume_verified, $use_local_scope, $skip_regions")
        + "attr-dict (`:` type($target)^)?"
    )


class EmitRemarkAtOp(TransformOp, name="transform.debug.emit_remark_at"):
    """A remark at each op of a handle."""

    at = Operand(HANDLE)
    message = Attr(STRING)

    syntax = "$at `,` $message attr-dict `:` type($at)"


class EmitParamAsRemarkOp(TransformOp, name="transform.debug.emit_param_as_remark"):
    """A remark that lists a param's values, at the ops of `anchor` or else here."""

    param = Operand(PARAM)
    anchor = OptionalOperand(HANDLE)
    message = OptionalAttr(STRING)

    syntax = (
        "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?"
    )
