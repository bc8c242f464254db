"""A source file for the page: each `?` with its name, and each remark under its line."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from dimopt.analysis.shapes import Shapes, Size, format_shape
from dimopt.analysis.shapes.names import ModuleShapes
from dimopt.ir import Diagnostic, FunctionLike, Location, Operation, ShapedType, Source, Value

# It starts with a plain character, which makes the search through weights quick.
_DYNAMIC_TYPE = re.compile(r"<(?:(?<=tensor<)|(?<=memref<))((?:\d+x)*\?x(?:[\d?]+x)*)\w*")
_HEX_DATA = re.compile(r'"0x[0-9A-Fa-f]{48}[^"]*"')
_LONGEST_TEXT = 1000
_ALWAYS_OPEN = 120
"""A file of more lines than this shows only the lines around its remarks, and folds the rest."""
_CONTEXT = 3
_MOST_LINES_OPEN = 40
_LINES_IN_A_FOLD = 500


class Piece(NamedTuple):
    """Plain text, or a size in the place of a `?`."""

    text: str
    size: Size | None = None


@dataclass
class Line:
    number: int
    pieces: list[Piece]
    remarks: list[Diagnostic] = field(default_factory=list)


class Stretch(NamedTuple):
    lines: list[Line]
    is_folded: bool


def elide(text: str) -> str:
    """Without the data of weights, and short enough for a line of a page."""
    if len(text) < 50:
        return text
    text = _HEX_DATA.sub('"0x…"', text)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:400]} … {text[-200:]}"


class Listing:
    def __init__(self, source: Source, module: Operation | None) -> None:
        """`module` is what was read from the source, before any pass changed it."""
        self.source = source
        self.lines: list[Line] = []
        names = dict(_name_question_marks(source, module)) if module else {}
        start = 0
        for number, text in enumerate(
            source.text.removesuffix("\n").split("\n"), source.first_line
        ):
            pieces, done = [], 0
            for mark in re.finditer(r"\?", text):
                if (size := names.get(start + mark.start())) is not None:
                    pieces += [
                        Piece(elide(text[done : mark.start()])),
                        Piece(format_shape([size]), size),
                    ]
                    done = mark.end()
            self.lines.append(Line(number, [*pieces, Piece(elide(text[done:]))]))
            start += len(text) + 1

    def holds(self, location: Location) -> bool:
        return location.place is not None and location.place.source is self.source

    def add(self, remark: Diagnostic) -> None:
        """Shows the remark under its line, if that is in this file."""
        if self.holds(remark.location):
            row = min(remark.location.line - self.source.first_line, len(self.lines) - 1)
            if remark not in self.lines[row].remarks:
                self.lines[row].remarks.append(remark)

    def stretches(self) -> Iterator[Stretch]:
        marked = [row for row, line in enumerate(self.lines) if line.remarks]
        marked.sort(
            key=lambda row: all(each.severity == "remark" for each in self.lines[row].remarks)
        )
        named = next((row for row, line in enumerate(self.lines) if len(line.pieces) > 1), 0)
        shown = {
            near
            for row in marked[:_MOST_LINES_OPEN] or range(named, named + 12)
            for near in range(row - _CONTEXT, row + _CONTEXT + 1)
        }
        is_long = len(self.lines) > _ALWAYS_OPEN
        for is_folded, rows in groupby(
            range(len(self.lines)), lambda row: is_long and row not in shown
        ):
            lines = [self.lines[row] for row in rows]
            for first in range(0, len(lines), _LINES_IN_A_FOLD):
                part = lines[first : first + _LINES_IN_A_FOLD]
                yield Stretch(part, is_folded and len(part) > _CONTEXT)


def _name_question_marks(source: Source, module: Operation) -> Iterator[tuple[int, Size]]:
    """The offset of each `?` of a type, with its size. One that could be several is left out."""
    names = ModuleShapes(module)
    for op, matches in _types_by_op(source, module).items():
        shapes = names.around(op)
        for spelling, alike in groupby(sorted(matches, key=lambda m: m[0]), lambda m: m[0]):
            written = list(alike)
            for match, sizes in zip(
                written, _sizes_for(op, spelling, len(written), shapes), strict=False
            ):
                axes = re.finditer(r"[\d?]+", match[1])
                for axis, size in zip(axes, sizes, strict=False):
                    if axis[0] == "?" and size is not None:
                        yield match.start(1) + axis.start(), size


def _types_by_op(source: Source, module: Operation) -> dict[Operation, list[re.Match[str]]]:
    """An op's text runs from its name to the next op, and goes on after its regions close."""
    starts = {
        place.offset_of(op.location.position): op
        for op in reversed(module.walk()[1:])
        if (place := op.location.place) and place.source is source
    }
    offsets, text = sorted(starts), source.text
    found: dict[Operation, list[re.Match[str]]] = defaultdict(list)
    for match in _DYNAMIC_TYPE.finditer(text):
        if at := bisect_right(offsets, match.start()):
            start, end = offsets[at - 1], match.start()
            holders = [starts[start], *starts[start].ancestors()]
            closed = text.count("}", start, end) - text.count("{", start, end)
            if closed < len(holders):
                found[holders[max(closed, 0)]].append(match)
    return found


def _sizes_for(
    op: Operation, spelling: str, count: int, shapes: Shapes | None
) -> Sequence[Sequence[Size | None]]:
    """The shape for each of the `count` times that the op's text has this type."""
    if shapes is None:
        return []

    def of_this_type(values: Sequence[Value]) -> list[tuple[Size, ...]]:
        tensors = (value for value in values if isinstance(value.type, ShapedType))
        return [shapes.shape(value) for value in tensors if _is_written(value, spelling)]

    inputs: Sequence[Value] = op.operands
    outputs: Sequence[Value] = op.results
    if isinstance(op, FunctionLike):
        inputs = op.code.entry.arguments
        outputs = [value for end in op.returns() for value in end.operands]
    given, every = of_this_type(inputs), of_this_type([*inputs, *outputs])
    if len(every) == count or (len(given) == count and not op.regions):
        return every
    return [
        [sizes[0] if len(set(sizes)) == 1 else None for sizes in zip(*every, strict=True)]
    ] * count


def _is_written(value: Value, spelling: str) -> bool:
    match = _DYNAMIC_TYPE.search(str(value.type))
    return match is not None and match.start() == len("tensor") and match[0] == spelling
