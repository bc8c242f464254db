"""The ops that give a script its control flow. The other steps are in sibling modules."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from dimopt.dialects.func.base import NamedFunction, attributes_at
from dimopt.dialects.transform import cleanups, directives, handles, loops, structured, tiling
from dimopt.dialects.transform.base import ANY_VALUE, HANDLE, TransformOp, consumers_of, is_handle
from dimopt.ir import (
    I32,
    SINCE_MLIR19,
    TERMINATOR,
    Attr,
    Attribute,
    Block,
    Body,
    IntegerAttr,
    Operands,
    Operation,
    OptionalOperand,
    Results,
    Type,
    UnknownOp,
    lookup_symbol,
)
from dimopt.ir.operation import VerbatimOp
from dimopt.ir.traits import KEEPS_UNKNOWN_OPS
from dimopt.syntax.kinds import PRESENT, SYMBOL_PATH, Choice

__all__ = [
    "ForeachOp",
    "IncludeOp",
    "NamedSequenceOp",
    "SequenceOp",
    "YieldOp",
    "cleanups",
    "directives",
    "handles",
    "loops",
    "structured",
    "tiling",
]

HOLDS_SEQUENCES = "transform.with_named_sequence"

_FAILURE_MODE = Choice("propagate suppress", I32)
_FAILURE_MODE.attributes = list[Attribute](IntegerAttr(number, I32) for number in (1, 2))


class YieldOp(TransformOp, name="transform.yield"):
    """Gives the results of the op around it."""

    values = Operands(ANY_VALUE)

    syntax = "$values attr-dict (`:` type($values)^)?"
    traits = (TERMINATOR,)


def _verify_steps(holder: Operation, body: Block, result_types: Sequence[Type]) -> None:
    for op in body.ops:
        if not isinstance(op, TransformOp | UnknownOp):
            error = holder.error("expected children ops to implement TransformOpInterface")
            raise error.with_note(op.location, "op without interface")
    if isinstance(body.last, VerbatimOp):
        return
    if not isinstance(body.last, YieldOp):
        raise holder.error("expected 'transform.yield' as terminator")
    if body.last.operand_types != tuple(result_types):
        error = holder.error(
            "expects the types of the terminator operands to match the types of the result"
        )
        raise error.with_note(body.last.location, "terminator")


def _consumed_arguments(body: Block) -> list[int]:
    return [argument.index for argument in body.arguments if consumers_of(argument)]


class NamedSequenceOp(NamedFunction, name="transform.named_sequence"):
    """A script that the interpreter starts at, or that another includes."""

    known_in = SINCE_MLIR19
    traits = (*NamedFunction.traits, KEEPS_UNKNOWN_OPS)

    def is_marked(self, argument: int, mark: str) -> bool:
        attributes = attributes_at(self.arg_attrs, argument)
        return attributes is not None and f"transform.{mark}" in dict(attributes.entries)

    def verify(self) -> None:
        super().verify()
        holder = self.parent_op
        if holder and HOLDS_SEQUENCES not in holder.attributes:
            error = self.error(
                f"expects the parent symbol table to have the '{HOLDS_SEQUENCES}' attribute"
            )
            raise error.with_note(holder.location, "symbol table operation")
        if len(self.body.blocks) > 1:
            raise self.error("expects region #0 to have 0 or 1 blocks")
        for number, type_ in enumerate(self.function_type.inputs):
            if not ANY_VALUE.accepts(type_):
                raise self.error(f"argument #{number} must be {ANY_VALUE.description}")
            if self.is_marked(number, "consumed") and self.is_marked(number, "readonly"):
                raise self.error(f"argument #{number} cannot be both readonly and consumed")
        if self.is_declaration:
            self.verify_discardable_attributes(self)

    def verify_discardable_attributes(self, blamed: Operation) -> None:
        for number in range(len(self.function_type.inputs)):
            if not (self.is_marked(number, "consumed") or self.is_marked(number, "readonly")):
                raise blamed.error(
                    "must provide consumed/readonly status for arguments of external or called ops"
                )

    def verify_regions(self) -> None:
        for body in self.body.blocks:
            _verify_steps(self, body, self.function_type.results)
            for number in _consumed_arguments(body):
                if self.is_marked(number, "readonly"):
                    raise self.error(
                        f"argument #{number} is consumed in the body but is not marked as such"
                    )

    def verify_symbols(self) -> None:
        earlier = self.previous
        while earlier and not isinstance(earlier, NamedSequenceOp):
            earlier = earlier.previous
        if earlier or self.parent is None:  # The first sequence of a module checks them all.
            return
        includes = {
            op: [callee for include in op.find(IncludeOp) if (callee := include.callee())]
            for op in self.block.ops
            if isinstance(op, NamedSequenceOp)
        }
        try:
            TopologicalSorter(includes).prepare()
        except CycleError as cycle:
            raise cycle.args[1][0].error("recursion not allowed in named sequences") from None


class IncludeOp(TransformOp, name="transform.include"):
    """Runs a named sequence."""

    arguments = Operands(ANY_VALUE)
    outputs = Results(ANY_VALUE)
    target = Attr(SYMBOL_PATH)
    failure_propagation_mode = Attr(_FAILURE_MODE)

    syntax = (
        "$target `failures` `(` $failure_propagation_mode `)` ` ` `(` $arguments `)` "
        + handles.SIGNATURE
    )

    def callee(self) -> NamedSequenceOp | None:
        found = lookup_symbol(self, *self.target.path)
        return found if isinstance(found, NamedSequenceOp) else None

    def consumed_operands(self) -> Sequence[int]:
        callee = self.callee()
        count = min(len(self.operands), len(callee.arg_attrs or ())) if callee else 0
        return [n for n in range(count) if callee and callee.is_marked(n, "consumed")]

    def verify_symbols(self) -> None:
        callee = self.callee()
        if callee is None:
            raise self.error("does not reference a named transform sequence")
        signature = callee.function_type
        if len(self.operands) != len(signature.inputs):
            raise self.error("incorrect number of operands for callee")
        for number, (got, wanted) in enumerate(zip(self.operands, signature.inputs, strict=True)):
            if got.type is not wanted:
                raise self.error(
                    f"operand type mismatch: expected operand type '{wanted}', "
                    f"but provided '{got.type}' for operand number {number}"
                )
        if len(self.results) != len(signature.results):
            raise self.error("incorrect number of results for callee")
        for result, wanted in zip(self.results, signature.results, strict=True):
            if is_handle(result.type) != is_handle(wanted):
                raise self.error(
                    f"type of result #{result.index} must implement the same transform dialect "
                    "interface as the corresponding callee result"
                )
        callee.verify_discardable_attributes(callee)


class SequenceOp(TransformOp, name="transform.sequence"):
    """Runs its steps on `root`, or on the whole payload, and may suppress silenceable failures."""

    root = OptionalOperand(HANDLE)
    extra_bindings = Operands(ANY_VALUE)
    outputs = Results(HANDLE)
    failure_propagation_mode = Attr(_FAILURE_MODE)
    body = Body(implicit_terminator="transform.yield")

    syntax = (
        "custom<SequenceOperands>() (`->` type($outputs)^)? "
        "`failures` `(` $failure_propagation_mode `)` attr-dict-with-keyword $body"
    )
    default_dialect = "transform"
    traits = (KEEPS_UNKNOWN_OPS,)

    def consumed_operands(self) -> Sequence[int]:
        return _consumed_arguments(self.body.entry) if self.root else ()

    def verify(self) -> None:
        types = tuple(argument.type for argument in self.body.entry.arguments)
        if not types:
            raise self.error("expects the entry block to have at least one argument")
        if not is_handle(types[0]):
            raise self.error(
                "expects the first entry block argument to be of type implementing "
                "TransformHandleTypeInterface"
            )
        if self.operands and (self.root is None or types != self.operand_types):
            raise self.error(
                "expects the type of the block argument to match the type of the operand"
            )
        if not self.operands and (outer := self.enclosing(SequenceOp)):
            error = self.error("expects operands to be provided for a nested op")
            raise error.with_note(outer.location, "nested in another possible top-level op")

    def verify_regions(self) -> None:
        body = self.body.entry
        _verify_steps(self, body, self.result_types)
        for value in [*body.arguments, *(result for op in body.ops for result in op.results)]:
            if len(consumers := consumers_of(value)) > 1:
                noun = "result" if value.op else "block argument"
                error = value.owner.error(
                    f"{noun} #{value.index} has more than one potential consumer"
                )
                for consumer in consumers[:2]:
                    position = consumer.operands.index(value)
                    error.with_note(consumer.location, f"used here as operand #{position}")
                raise error


class ForeachOp(TransformOp, name="transform.foreach"):
    """Runs its steps once for each position of its operands, which are zipped."""

    targets = Operands(ANY_VALUE)
    outputs = Results(ANY_VALUE)
    with_zip_shortest = Attr(PRESENT, default=False)
    body = Body(implicit_terminator="transform.yield")

    syntax = (
        "$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets) "
        "(`->` type($outputs)^)? $body attr-dict"
    )
    traits = (KEEPS_UNKNOWN_OPS,)

    def consumed_operands(self) -> Sequence[int]:
        return _consumed_arguments(self.body.entry)

    def verify(self) -> None:
        arguments = self.body.entry.arguments
        if len(arguments) != len(self.targets) or not arguments:
            raise self.error("expects the same number of targets as the body has block arguments")
        if tuple(argument.type for argument in arguments) != self.operand_types:
            raise self.error(
                "expects co-indexed targets and the body's block arguments "
                "to have the same op/value/param type"
            )

    def verify_regions(self) -> None:
        last = self.body.entry.terminator
        if isinstance(last, YieldOp) and len(last.operands) != len(self.results):
            raise self.error(
                "expects the same number of results as the yield terminator has operands"
            )
        _verify_steps(self, self.body.entry, self.result_types)
