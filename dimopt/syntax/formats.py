"""An op's custom syntax: its compiled format, or its formats if they differ by era."""

from __future__ import annotations

from dimopt.ir.diagnostics import DimoptError, Location
from dimopt.ir.eras import ANY_ERA, Era
from dimopt.ir.operation import Operation
from dimopt.syntax.draft import Draft
from dimopt.syntax.elements import Element
from dimopt.syntax.format_compiler import compile_format
from dimopt.syntax.op_parser import OpParser


class OpSyntax:
    def __init__(self, kind: type[Operation]) -> None:
        self.kind = kind
        texts = {ANY_ERA: kind.syntax} if isinstance(kind.syntax, str) else kind.syntax
        self.formats = {eras: compile_format(kind, text) for eras, text in texts.items()}
        self._only = self.formats.get(ANY_ERA)
        self._newer_attributes = {
            key: field.known_in
            for key, field in kind.schema.attributes.items()
            if field.known_in is not ANY_ERA
        }

    def format_in(self, era: Era) -> list[Element] | None:
        return next((elements for eras, elements in self.formats.items() if era & eras), None)

    def read(self, parser: OpParser, location: Location, eras: Era) -> Operation:
        """Reads what follows the op's name, which the eras `eras` use."""
        if self._only is None:
            draft = self._read_longest(parser, location, eras)
        else:
            draft = Draft(self.kind, location, eras)
            for element in self._only:
                element.read(parser, draft)
        for key in draft.attributes:
            if key in self._newer_attributes:
                draft.saw(self._newer_attributes[key])
        if draft.eras is not eras:
            parser.tables.style.note(self.kind, draft.eras)
        return draft.finish(parser)

    def _read_longest(self, parser: OpParser, location: Location, eras: Era) -> Draft:
        """Tries each format. This goes back over the text, so it is not for ops with regions."""
        start = parser.position
        drafts: dict[int, tuple[Draft, Era]] = {}
        errors: list[tuple[int, DimoptError]] = []
        for written_in, elements in self.formats.items():
            parser.position, draft = start, Draft(self.kind, location, eras)
            try:
                for element in elements:
                    element.read(parser, draft)
            except DimoptError as error:
                errors.append((parser.position, error))
            else:
                first, fitting = drafts.get(parser.position, (draft, written_in))
                drafts[parser.position] = first, fitting | written_in
        if not drafts:
            raise max(errors, key=lambda failure: failure[0])[1]
        parser.position = max(drafts)
        draft, fitting = drafts[parser.position]
        draft.saw(fitting)
        return draft


_COMPILED: dict[type[Operation], OpSyntax] = {}


def syntax_of(kind: type[Operation]) -> OpSyntax:
    if kind not in _COMPILED:
        _COMPILED[kind] = OpSyntax(kind)
    return _COMPILED[kind]
