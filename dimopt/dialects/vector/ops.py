"""The ops of the vector dialect. Most are in the files that this one imports."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.vector import elements as elements
from dimopt.dialects.vector import masks as masks
from dimopt.dialects.vector import memory as memory
from dimopt.dialects.vector import reductions as reductions
from dimopt.dialects.vector import reshapes as reshapes
from dimopt.dialects.vector import retired as retired
from dimopt.dialects.vector import transfers as transfers
from dimopt.dialects.vector.base import AngledChoice, VectorOp, vectors_that
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    INDEX,
    Attr,
    Constraint,
    Effect,
    FloatType,
    IntegralType,
    Operation,
    OptionalAttr,
    OptionalOperand,
    Result,
    Type,
    VectorType,
)
from dimopt.ir.constraints import is_signless
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds

_COUNTERS = vectors_that(
    "vector of rank 1 of index or of signless integers of at least 8 bits",
    lambda type_: (
        type_.rank == 1 and is_signless(type_.element) and getattr(type_.element, "width", 0) >= 8
    ),
)
_PRINTABLE: Constraint[Type] = Constraint(
    "vector, integer, index or floating-point",
    lambda type_: isinstance(type_, VectorType | IntegralType | FloatType),
)
_PUNCTUATION = AngledChoice("#vector.punctuation<{}>", "no_punctuation newline comma open close")


class VectorScaleOp(VectorOp, name="vector.vscale"):
    """The factor by which the target multiplies each scalable axis."""

    result = Result(INDEX)

    syntax = "attr-dict"
    promises = {FACTS}
    result_name = "vscale"


class StepOp(VectorOp, name="vector.step"):
    """The vector 0, 1, 2, ..."""

    result = Result(_COUNTERS)

    syntax = "attr-dict `:` type($result)"
    promises = {CONVERT}


class Punctuation(Directive):
    """` punctuation <comma>`, which is left out for a new line unless that would be ambiguous."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("punctuation"):
            draft.attributes["punctuation"] = _PUNCTUATION.read(parser)

    def write(self, printer: Printer, op: Any) -> None:
        # mlir-opt would take the result of the next op for the operand of a bare `vector.print`.
        is_ambiguous = not (op.source or op.attributes) and op.next and op.next.results
        if op.punctuation != "newline" or is_ambiguous:
            printer.write(f" punctuation <{op.punctuation}>")


class PrintOp(Operation, name="vector.print"):
    """Prints a string, or else a number or a vector, if there is one, and its punctuation."""

    source = OptionalOperand(_PRINTABLE)
    punctuation = Attr(_PUNCTUATION, default="newline")
    text = OptionalAttr(kinds.STRING, "stringLiteral")

    syntax = """
        ($source^ `:` type($source))? (`str` $text^)?
        `` custom<Punctuation>($punctuation) attr-dict
    """
    promises = {EXECUTE}

    def effects(self) -> Effect:
        return Effect.WRITE

    def verify(self) -> None:
        if self.text is not None and (self.source or self.punctuation != "newline"):
            raise self.error("may have no source and no punctuation when it prints a string")
