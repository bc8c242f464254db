"""The containers of a dispatch's code."""

from __future__ import annotations

import dimopt.dialects.util.globals  # noqa: F401 (it defines `ShownVisibility`)
from dimopt.dialects.hal.base import HalOp
from dimopt.dialects.hal.types import FULL_LAYOUT
from dimopt.dialects.util.workgroups import COUNT_TYPES, CountRegion, verify_returns
from dimopt.ir import (
    I1,
    ISOLATED,
    PURE,
    SINCE_MLIR22,
    SYMBOL_TABLE,
    TERMINATOR,
    UNTIL_MLIR19,
    Attr,
    Body,
    DictionaryAttr,
    Era,
    Operands,
    OptionalAttr,
    Region,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.kinds import ARRAY, INDEX_INT, SYMBOL, SYMBOL_NAME, VISIBILITY, Raw, Stripped

_SYMBOL = "custom<ShownVisibility>($sym_visibility) $sym_name"


class NamedHalOp(HalOp):
    sym_name = Attr(SYMBOL_NAME)
    sym_visibility = OptionalAttr(VISIBILITY)


class ExecutableOp(NamedHalOp, name="hal.executable"):
    """The code of some dispatches, in one variant for each target."""

    body = Body(implicit_terminator="hal.executable_end")

    syntax = f"{_SYMBOL} attr-dict-with-keyword $body"
    traits = (ISOLATED, SYMBOL_TABLE)


class ExecutableEndOp(HalOp, name="hal.executable_end"):
    """Ends an executable."""

    syntax = "attr-dict"
    traits = (TERMINATOR,)
    parents = ("hal.executable",)


class ExecutableVariantOp(NamedHalOp, name="hal.executable.variant"):
    """An executable's exports and their module, for one target."""

    target = Attr(Stripped("hal.executable.target"))
    objects = OptionalAttr(ARRAY)
    sources = OptionalAttr(Raw(DictionaryAttr))
    body = Body(implicit_terminator="hal.executable.variant_end")

    syntax = (
        f"{_SYMBOL} `target` `(` $target `)` (`objects` `(` $objects^ `)`)? "
        "(`sources` `(` $sources^ `)`)? attr-dict-with-keyword $body"
    )
    traits = (ISOLATED, SYMBOL_TABLE)
    parents = ("hal.executable",)


class ExecutableVariantEndOp(HalOp, name="hal.executable.variant_end"):
    """Ends a variant."""

    syntax = "attr-dict"
    traits = (TERMINATOR,)
    parents = ("hal.executable.variant",)


class ConditionRegion(CountRegion):
    result_types = (I1,)


class TrailingRegion(Directive):
    """The workgroup count as mlir19 writes it: a plain region after the attributes."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.peek() == "{":
            draft.parts[self.names[0]] = [parser.region()]

    def write(self, printer: Printer, op: ExecutableExportOp) -> None:
        if op.workgroup_count.blocks:
            printer.write(" ")
            printer.region(op.workgroup_count)


class ExecutableExportOp(NamedHalOp, name="hal.executable.export"):
    """Makes the function of the same name in the variant's module an entry point."""

    ordinal = OptionalAttr(INDEX_INT)
    layout = Attr(FULL_LAYOUT)
    condition_fallback = OptionalAttr(SYMBOL, known_in=SINCE_MLIR22)
    workgroup_size = OptionalAttr(ARRAY)
    subgroup_size = OptionalAttr(INDEX_INT)
    workgroup_local_memory = OptionalAttr(INDEX_INT)
    source_locs = OptionalAttr(Raw(DictionaryAttr))
    workgroup_count = Body(may_be_empty=True, may_branch=True)
    condition = Body(may_be_empty=True, may_branch=True)

    syntax = (
        f"{_SYMBOL} (`ordinal` `(` $ordinal^ `)`)? `layout` `(` $layout `)` "
        "(`condition` `` custom<ConditionRegion>($condition)^)? "
        "(`fallback` `(` $condition_fallback^ `)`)? "
        "@mlir22..mlir24 (`count` `` custom<CountRegion>($workgroup_count)^)? "
        "@mlir24 prop-dict attr-dict-with-keyword "
        "`` @2021..mlir19 custom<TrailingRegion>($workgroup_count)"
    )
    traits = (ISOLATED,)

    def verify(self) -> None:
        if bool(self.condition.blocks) != (self.condition_fallback is not None):
            raise self.error("must have both a condition region and a fallback, or neither")

    def verify_regions(self) -> None:
        verify_returns(self, self.workgroup_count, ReturnOp, COUNT_TYPES)
        verify_returns(self, self.condition, ReturnOp, [I1])

    def adopt_generic(self) -> None:
        if len(self.regions) == 1:
            self.regions += (Region(),)
            self.regions[1].parent = self
            self.eras = Era.MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era & UNTIL_MLIR19:
            form.regions.pop()


class ReturnOp(HalOp, name="hal.return"):
    """Ends a region of `hal`, giving its results."""

    values = Operands()

    syntax = "($values^ `:` type($values))? attr-dict"
    traits = (PURE, TERMINATOR)
