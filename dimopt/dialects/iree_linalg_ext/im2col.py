"""`im2col`, which lays a convolution's input out as the operand of a matrix product."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from dimopt.dialects.iree_linalg_ext.base import ARROW, ExtOp
from dimopt.dialects.tensor.slices import verify_mixed_list
from dimopt.ir import (
    CONVERT,
    EXECUTE,
    FACTS,
    I32,
    INDEX,
    SINCE_MLIR19,
    SINCE_MLIR22,
    TENSOR_OR_MEMREF,
    UNTIL_MLIR19,
    UNTIL_MLIR22,
    Attr,
    DenseArrayAttr,
    Era,
    Operand,
    Operands,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    element_type,
    join_mixed,
)
from dimopt.ir.operation import GenericForm
from dimopt.ir.queries import DYNAMIC
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use
from dimopt.syntax.directives import format_mixed, read_mixed
from dimopt.syntax.generic import SEGMENTS
from dimopt.syntax.kinds import INT64_ARRAY, ListOf

_OLD_LISTS = ("m_offset", "m_strides", "k_offset", "k_strides")
_PADS = ("input_pad_low", "input_pad_high", "output_pad_low", "output_pad_high")


def _list(name: str) -> str:
    return f"custom<MixedList>(${name}, $static_{name})"


def _named(*names: str) -> str:
    return " ".join(f"`{name}` `=` ${name}" for name in names)


def _pads(low: str, high: str) -> str:
    return f"(`{low}` `=` {_list(low)} `{high}` `=` {_list(high)}^)?"


_WINDOW = f"attr-dict {_named('strides', 'dilations')} `kernel_size` `=` {_list('kernel_size')}"
_STRIDED = " ".join(
    f"`{axes}_offset` `=` {_list(f'{axes}_offset')} `*` {_list(f'{axes}_strides')}" for axes in "mk"
)
_AXES = _named("batch_pos", "m_pos", "k_pos")
_ORDERS = _named("input_k_perm", "output_perm")
_OPERANDS = (
    f"`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)` {ARROW}"
)


class NestedMixedList(Directive):
    """`[[2], [%a, 4]]`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        uses: list[Use] = []
        draft.set(self.names[1], parser.bracketed("[", lambda: read_mixed(parser, "[", uses)))
        draft.parts[self.names[0]] = uses

    def write(self, printer: Printer, op: Any) -> None:
        groups = (f"[{format_mixed(printer, group)}]" for group in op.size_groups)
        printer.write(f"[{', '.join(groups)}]")


class Im2colOp(ExtOp, name="iree_linalg_ext.im2col"):
    """The input element that each position (batch, window, place in the window) reads.

    Before `output_perm`, the output's axes are the batch ones, then the M axes that count windows,
    and then the K axes that count the places in one. Until mlir22 offsets and strides join the M
    axes and the K axes into one number each. In mlir24 each axis has its own offset and sizes.
    """

    input = Operand(TENSOR_OR_MEMREF)
    output = Operand(TENSOR_OR_MEMREF)
    kernel_size = Operands(INDEX)
    m_offset = Operands(INDEX)
    m_strides = Operands(INDEX)
    k_offset = Operands(INDEX)
    k_strides = Operands(INDEX)
    offsets = Operands(INDEX)
    output_sizes = Operands(INDEX)
    input_pad_low = Operands(INDEX)
    input_pad_high = Operands(INDEX)
    output_pad_low = Operands(INDEX)
    output_pad_high = Operands(INDEX)
    pad_value = OptionalOperand(like="input", via=element_type)
    strides = Attr(INT64_ARRAY)
    dilations = Attr(INT64_ARRAY)
    batch_pos = Attr(INT64_ARRAY)
    m_pos = Attr(INT64_ARRAY)
    k_pos = Attr(INT64_ARRAY)
    input_k_perm = OptionalAttr(INT64_ARRAY, known_in=SINCE_MLIR22)
    output_perm = OptionalAttr(INT64_ARRAY, known_in=SINCE_MLIR22)
    static_kernel_size = Attr(INT64_ARRAY)
    static_m_offset = OptionalAttr(INT64_ARRAY, known_in=UNTIL_MLIR22)
    static_m_strides = OptionalAttr(INT64_ARRAY, known_in=UNTIL_MLIR22)
    static_k_offset = OptionalAttr(INT64_ARRAY, known_in=UNTIL_MLIR22)
    static_k_strides = OptionalAttr(INT64_ARRAY, known_in=UNTIL_MLIR22)
    static_offsets = OptionalAttr(INT64_ARRAY, known_in=Era.MLIR24)
    static_output_sizes = OptionalAttr(ListOf(INT64_ARRAY), known_in=Era.MLIR24)
    static_input_pad_low = Attr(INT64_ARRAY, default=(), known_in=Era.MLIR24)
    static_input_pad_high = Attr(INT64_ARRAY, default=(), known_in=Era.MLIR24)
    static_output_pad_low = Attr(INT64_ARRAY, default=(), known_in=Era.MLIR24)
    static_output_pad_high = Attr(INT64_ARRAY, default=(), known_in=Era.MLIR24)

    syntax = {
        UNTIL_MLIR19: f"{_WINDOW} {_STRIDED} {_AXES} {_OPERANDS}",
        Era.MLIR22: f"{_WINDOW} {_STRIDED} {_AXES} {_ORDERS} {_OPERANDS}",
        Era.MLIR24: (
            f"{_WINDOW} `offsets` `=` {_list('offsets')} "
            "`output_sizes` `=` custom<NestedMixedList>($output_sizes, $static_output_sizes) "
            f"{_AXES} {_ORDERS} {_pads(*_PADS[:2])} {_pads(*_PADS[2:])} "
            f"(`pad_value` `(` $pad_value^ `:` type($pad_value) `)`)? {_OPERANDS}"
        ),
    }
    known_in = SINCE_MLIR19
    promises = {CONVERT, FACTS, EXECUTE}

    @property
    def input_count(self) -> int:
        return 1

    @property
    def outs(self) -> tuple[Any, ...]:
        return (self.output,)

    def mixed(self, name: str) -> list[OpFoldResult]:
        """One of its lists of numbers and values; empty if its era has no such list."""
        return join_mixed(getattr(self, f"static_{name}") or (), getattr(self, name))

    @property
    def size_groups(self) -> list[list[OpFoldResult]] | None:
        """For each output axis, the sizes that split it into coordinates. Only mlir24 has them."""
        if self.static_output_sizes is None:
            return None
        values = iter(self.output_sizes)
        return [
            join_mixed(group, [*islice(values, [*group].count(DYNAMIC))])
            for group in self.static_output_sizes
        ]

    @property
    def window_axes(self) -> list[int]:
        """The input axis of each K coordinate."""
        axes = sorted((*self.m_pos, *self.k_pos))
        return [axes[at] for at in self.input_k_perm or range(len(axes))]

    @property
    def output_order(self) -> Sequence[int]:
        """For each axis of the output, its place in the order batch, M, K."""
        return self.output_perm or range(self.output.type.rank)

    def verify(self) -> None:
        self.verify_destinations()
        source, target = self.input.type, self.output.type
        if source.element is not target.element:
            raise self.error("expected input and output element types to be identical")
        self._verify_order(
            "batch_pos, m_pos and k_pos", [*self.batch_pos, *self.m_pos, *self.k_pos], source.rank
        )
        if (self.input_k_perm is None) != (self.output_perm is None):
            raise self.error("expected both input_k_perm and output_perm, or neither")
        self._verify_order("input_k_perm", self.input_k_perm, source.rank - len(self.batch_pos))
        self._verify_order("output_perm", self.output_perm, target.rank)
        if not len(self.strides) == len(self.dilations) == len(self.m_pos):
            raise self.error("expected a stride and a dilation for each of m_pos")
        self._verify_list("kernel_size", len(self.m_pos))
        if self.static_output_sizes is None:
            self._verify_strided()
        else:
            self._verify_sized(self.static_output_sizes)

    def _verify_order(self, what: str, axes: Sequence[int] | None, count: int) -> None:
        if axes is not None and sorted(axes) != [*range(count)]:
            raise self.error(f"expected {what} to be a permutation of [0, {count})")

    def _verify_list(self, name: str, count: int) -> None:
        static = getattr(self, f"static_{name}") or ()
        verify_mixed_list(self, name, static, getattr(self, name), count)

    def _verify_strided(self) -> None:
        m_count, k_count = len(self.static_m_offset or ()), len(self.static_k_offset or ())
        if not m_count or not k_count:
            raise self.error("expected at least one m_offset and one k_offset")
        if self.output.type.rank != len(self.batch_pos) + m_count + k_count:
            raise self.error("expected output rank to be the sum of batch, k and m ranks")
        for name in _OLD_LISTS:
            self._verify_list(name, m_count if name[0] == "m" else k_count)
            if name.endswith("strides") and self.mixed(name)[-1] != 1:
                raise self.error(f"expected inner {name} to be 1")

    def _verify_sized(self, groups: Sequence[Sequence[int]]) -> None:
        rank, sizes = self.output.type.rank, [size for group in groups for size in group]
        self._verify_list("offsets", rank)
        if len(groups) != rank or not all(groups):
            raise self.error("expected output_sizes to have a list for each output dimension")
        count = len(self.batch_pos) + 2 * len(self.m_pos) + len(self.k_pos)
        verify_mixed_list(self, "output_sizes", sizes, self.output_sizes, count)
        for side, type_ in (("input", self.input.type), ("output", self.output.type)):
            names = [name for name in _PADS if name.startswith(side)]
            is_padded = any(getattr(self, f"static_{name}") for name in names)
            for name in names:
                self._verify_list(name, type_.rank * is_padded)
            if is_padded and self.pad_value is None:
                raise self.error("expected a pad_value to go with its padding")

    def adopt_generic(self) -> None:
        """Each era's generic form counts only the operand lists that it has."""
        sizes = self.segments
        if len(sizes) == 7:
            self.segments = (*sizes, *[0] * 7)
            self.eras = Era.MLIR22 if "output_perm" in self.attributes else Era.MLIR19
        elif len(sizes) == 10:
            self.segments = (*sizes[:3], *[0] * len(_OLD_LISTS), *sizes[3:])

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        sizes = self.segments
        kept = sizes[:7] if era & UNTIL_MLIR22 else sizes[:3] + sizes[7:]
        form.inherent[SEGMENTS] = DenseArrayAttr(kept, I32)
