"""The steps that run patterns and passes."""

from __future__ import annotations

from dimopt.dialects.transform.base import HANDLE, PARAM, ConsumingOp, TransformOp
from dimopt.dialects.transform.directives import option_entries, option_leaves, option_operand
from dimopt.dialects.transform.handles import SIGNATURE, keywords
from dimopt.ir import (
    CONVERT,
    NO_TERMINATOR,
    SINCE_MLIR19,
    SINCE_MLIR22,
    Attr,
    Body,
    DictionaryAttr,
    Era,
    Operand,
    Operands,
    Operation,
    OptionalAttr,
    Result,
    StringAttr,
    UnknownOp,
)
from dimopt.ir.operation import GenericForm
from dimopt.ir.traits import KEEPS_UNKNOWN_OPS
from dimopt.syntax.kinds import ANY, INT64, PRESENT, STRING


class PatternSetOp(Operation):
    """Names a set of patterns in the body of `apply_patterns`."""

    syntax = "attr-dict"
    known_in = SINCE_MLIR19


class CanonicalizationPatternsOp(PatternSetOp, name="transform.apply_patterns.canonicalization"):
    """The patterns of `--canonicalize`."""


class TilingCanonicalizationPatternsOp(
    PatternSetOp, name="transform.apply_patterns.linalg.tiling_canonicalization"
):
    """The patterns that tidy up after tiling, which are among those of `--canonicalize`."""


class ApplyPatternsOp(TransformOp, name="transform.apply_patterns"):
    """Applies patterns inside each op until none matches."""

    target = Operand(HANDLE)
    apply_cse = Attr(PRESENT, default=False)
    max_iterations = Attr(INT64, default=-1)
    max_num_rewrites = Attr(INT64, default=-1)
    patterns = Body()

    syntax = (
        "`to` $target $patterns"
        + keywords("$apply_cse, $max_iterations, $max_num_rewrites")
        + "attr-dict `:` type($target)"
    )
    traits = (NO_TERMINATOR, KEEPS_UNKNOWN_OPS)

    def verify(self) -> None:
        for op in self.patterns.entry.ops:
            if not isinstance(op, PatternSetOp | UnknownOp):
                error = self.error(
                    "expected children ops to implement PatternDescriptorOpInterface"
                )
                raise error.with_note(op.location, "op without interface")


class CleanupOp(TransformOp):
    target = Operand(HANDLE)

    syntax = "`to` $target attr-dict `:` type($target)"


class ApplyCSEOp(CleanupOp, name="transform.apply_cse"):
    """Merges equal ops inside each op."""


class ApplyDCEOp(CleanupOp, name="transform.apply_dce"):
    """Erases the dead ops inside each op."""


class ApplyRegisteredPassOp(ConsumingOp, name="transform.apply_registered_pass"):
    """Runs a pass on each op."""

    target = Operand(HANDLE)
    dynamic_options = Operands(PARAM)
    result = Result(HANDLE)
    pass_name = Attr(STRING)
    options = OptionalAttr(ANY)

    syntax = (
        f"$pass_name `` custom<PassOptions>($options, $dynamic_options) `to` $target {SIGNATURE}"
    )
    promises = {CONVERT}

    def adopt_generic(self) -> None:
        if isinstance(self.options, DictionaryAttr | StringAttr):
            self.eras = Era.MLIR19 if isinstance(self.options, StringAttr) else SINCE_MLIR22
        if self.options in (DictionaryAttr({}), StringAttr("")):
            self.update(options=None)

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        none = StringAttr("") if era is Era.MLIR19 else DictionaryAttr({})
        form.inherent.setdefault("options", none)

    def verify(self) -> None:
        if not isinstance(self.options, DictionaryAttr | StringAttr | None):
            raise self.error(
                "attribute 'options' failed to satisfy constraint: "
                "dictionary of named attribute values"
            )
        numbers = [
            number
            for _, value in option_entries(self.options)
            for leaf in option_leaves(value)
            if (number := option_operand(leaf)) is not None
        ]
        if sorted(numbers) != [*range(len(self.dynamic_options))]:
            raise self.error(
                "a param operand does not have a corresponding param_operand attr "
                "in the options dict"
            )
