"""The page that `--report` writes: one HTML file with no scripts, which needs nothing else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from dimopt import __version__
from dimopt.analysis.shapes import Size, format_shape
from dimopt.analysis.shapes.wording import format_values
from dimopt.files import write_file
from dimopt.ir import (
    Diagnostic,
    Location,
    Operation,
    Source,
    UsageError,
    entry_function,
    functions_in,
)
from dimopt.report.diffs import Diff, diff, printed_lines
from dimopt.report.extents import Extent, draw_extent
from dimopt.report.listing import Listing
from dimopt.report.shapes import ShapeReport, format_places

if TYPE_CHECKING:
    from dimopt.check.verdicts import Verdict
    from dimopt.report.heat_map import HeatMap

_COLOURS = 6
"""How many the style sheet has for dims."""


@dataclass
class Stage:
    """A pass, or the step from one file to another."""

    name: str
    diff: Diff | None
    seconds: float | None = None
    verdicts: Sequence[Verdict] = ()
    remarks: Sequence[Diagnostic] = ()
    skipped: str = ""
    """Why it could not be looked at, if it is a dump that had to be stepped over."""
    extents: dict[Extent, list[Location]] = field(default_factory=dict)

    @property
    def outcome(self) -> str | None:
        """The worst of its verdicts; None if it was not checked."""
        return _worst(self.verdicts)


class Page:
    """Gathers a run as it goes. A module may change once it has been added."""

    def __init__(self, command: str) -> None:
        self.command = command
        self.listings: list[Listing] = []
        self.shapes: ShapeReport | None = None
        self.stages: list[Stage] = []
        self.errors: list[Diagnostic] = []
        self._printed: list[str] = []

    @property
    def outcome(self) -> str | None:
        return _worst([verdict for stage in self.stages for verdict in stage.verdicts])

    @property
    def is_partly_checked(self) -> bool:
        """Whether some stage has no verdict, although it failed or changed the module."""
        unchecked = (stage for stage in self.stages if not stage.verdicts)
        return any(stage.diff is None or stage.diff.rows for stage in unchecked)

    @property
    def stages_title(self) -> str:
        return "Changes" if len(self.listings) > 1 else "Passes"

    def add_file(
        self, source: Source, module: Operation | None, function: str | None = None
    ) -> None:
        """The first file's shapes are shown. `module` is None if the file could not be read."""
        self.listings.append(Listing(source, module))
        if module and len(self.listings) == 1:
            self._printed = printed_lines(module)
            self.shapes = _shapes_of(module.clone(), function)

    def add_stage(
        self,
        name: str,
        module: Operation | None,
        *,
        seconds: float | None = None,
        verdicts: Sequence[Verdict] = (),
        remarks: Sequence[tuple[Diagnostic, Mapping[str, object]]] = (),
        skipped: str = "",
    ) -> None:
        """`module` is what the stage made of the one before, or None if it failed or is skipped."""
        changes = None
        if module:
            before, self._printed = self._printed, printed_lines(module)
            changes = diff(before, self._printed)
        stage = Stage(name, changes, seconds, verdicts, [remark for remark, _ in remarks], skipped)
        self.stages.append(stage)
        for remark, details in remarks:
            if "counts" not in details:  # Those are about the whole module.
                self._place(remark)
            if extent := draw_extent(details):
                stage.extents.setdefault(extent, []).append(remark.location)
        for example in (verdict.counterexample for verdict in verdicts):
            if example and (culprit := example.culprit):
                self._place(Diagnostic("error", culprit.op.location, "this op goes wrong first"))
                if culprit.counterpart and len(self.listings) > 1:
                    note = "this is the counterpart of the op that goes wrong"
                    self._place(Diagnostic("note", culprit.counterpart.location, note))

    def add_diagnostics(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self._place(diagnostic)
            self.errors += [diagnostic] if diagnostic.fails_the_run else []

    def _place(self, remark: Diagnostic) -> None:
        for listing in self.listings:
            listing.add(remark)

    def anchor(self, location: Location) -> str | None:
        """The id of the location's line, if the page shows its file."""
        files = (at for at, listing in enumerate(self.listings) if listing.holds(location))
        return next((f"f{at}-{location.line}" for at in files), None)

    def heat_map(self, verdict: Verdict) -> HeatMap | None:
        """Of the output that differs, or else of the guilty op's result."""
        from dimopt.report.heat_map import draw_heat_map

        example = verdict.counterexample
        assert example
        at_culprit = example.culprit.difference if example.culprit else None
        return draw_heat_map(example.difference) or draw_heat_map(at_culprit)

    def write(self, path: str) -> None:
        environment = Environment(
            loader=PackageLoader("dimopt.report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters.update(
            colour=_colour, shape=format_shape, values=format_values, places=format_places
        )
        html = environment.get_template("page.html").render(page=self, version=__version__)
        write_file(path, html.encode("utf-8", "replace"))


def _colour(size: Size) -> str:
    """A class of the style sheet: one for each dim, and one for any mixture."""
    name, *others = size.dims or [""]
    return f"c{int(name[1:]) % _COLOURS}" if name.startswith("s") and not others else "mixed"


def _worst(verdicts: Sequence[Verdict]) -> str | None:
    if not verdicts:
        return None
    from dimopt.check import worst  # It imports numpy, which a run with no check does not need.

    return worst(verdicts)


def _shapes_of(module: Operation, name: str | None) -> ShapeReport | None:
    """Of the entry function, or of the first function in a file that has no single entry."""
    try:
        return ShapeReport(entry_function(module, name))
    except UsageError:
        if name:
            raise
    return next(map(ShapeReport, functions_in(module)), None)
