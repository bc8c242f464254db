"""One run of `dimopt`: each chunk of the input is read, transformed and printed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from dimopt.cli import check_options, common
from dimopt.cli.dumper import Dumper, DumpOptions, printable
from dimopt.cli.instrumentations import PageRecorder, Statistics, Stopwatch
from dimopt.files import write_text
from dimopt.ir import (
    Diagnostic,
    DimoptError,
    Operation,
    Source,
    UsageError,
    entry_function,
    style_of,
    verify,
)
from dimopt.ir.eras import ERA_BY_LABEL
from dimopt.passes.base import Context
from dimopt.passes.manager import InternalError, run_steps
from dimopt.passes.pipeline import Step, format_pipeline
from dimopt.syntax import PrintOptions, read_module
from dimopt.syntax.printer import print_pieces
from dimopt.syntax.source import split_source

if TYPE_CHECKING:
    from dimopt.check.instrumentation import CheckEach
    from dimopt.report.page import Page


class Request(SimpleNamespace):
    """The command line. See `opt.py` for what each field means."""

    path: str
    output: str
    steps: Sequence[Step]
    syntax: str | None
    explain: str | None
    shapes: str | None
    function: str | None
    report: str | None
    check_each: bool
    check_facts: bool
    allow_inconclusive: bool
    check_flags: Mapping[str, Any]
    seed: int
    reproducer: str | None
    run_reproducer: bool
    split_input_file: str | None
    output_split_marker: str
    no_implicit_module: bool
    verify_diagnostics: str | None
    verify_each: bool
    verify_roundtrip: bool
    print_options: PrintOptions
    dump_options: DumpOptions
    dump_pass_pipeline: bool
    statistics: bool
    timing: bool


class Session:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.stopwatch = Stopwatch()
        self.statistics = Statistics()
        self.dumper = Dumper(request.dump_options, request.print_options, request.verify_each)
        self.steps = request.steps
        """The passes for the current chunk, which a reproducer adds to."""
        self.explanations: list[dict[str, object]] = []
        if request.function and not (request.shapes or request.report):
            raise UsageError(
                "--function is for --shapes and --report; passes have their own option"
            )
        self.page = _new_page(request) if request.report else None
        self.has_failed = False
        self.is_inconclusive = False
        self.has_run_a_pass = False

    def run(self) -> int:
        request = self.request
        source = common.read_source(request.path)
        marker = request.split_input_file
        chunks = split_source(source, marker) if marker else [source]
        texts = [self._run_chunk(chunk) for chunk in chunks]
        if request.explain == "json":
            import json

            common.report(json.dumps(self.explanations, indent=2))
        if request.steps and any(texts) and not self.has_run_a_pass:
            common.report("dimopt: no pass of the pipeline found an op to run on")
        if request.output == "-" or not self.has_failed:
            between = request.output_split_marker and f"{request.output_split_marker}\n"
            pieces, *later = texts
            for text in later:
                pieces += [between, *text]
            write_text(request.output, pieces)
        if self.page and request.report:
            self.page.write(request.report)
        if request.statistics:
            common.report(self.statistics.table())
        if request.timing:
            common.report(self.stopwatch.table())
        if self.has_failed:
            return common.FAILED
        if self.is_inconclusive and not request.allow_inconclusive:
            common.report(
                "dimopt: some changes could not be checked; --allow-inconclusive accepts that"
            )
            return check_options.INCONCLUSIVE
        return 0

    def _run_chunk(self, source: Source) -> list[str]:
        diagnostics: list[Diagnostic] = []
        text: list[str] = []
        try:
            text = self._transform(source, diagnostics)
        except DimoptError as error:
            diagnostics += error.diagnostics
        except InternalError as error:
            from dimopt.cli.reproducers import save_crash_reproducer

            error.add_note(save_crash_reproducer(self.request.reproducer, source, self.steps))
            raise
        if self.page:
            if not self.page.listings:  # It could not be read.
                self.page.add_file(source, None)
            self.page.add_diagnostics(diagnostics)
        if self.request.verify_diagnostics:
            from dimopt.cli.expectations import unmet_expectations

            only_expected = self.request.verify_diagnostics == "only-expected"
            diagnostics = unmet_expectations(source, diagnostics, only_expected)
        for diagnostic in diagnostics:
            common.report(diagnostic)
        self.has_failed |= _has_error(diagnostics)
        return text

    def _read(self, source: Source) -> Operation:
        with self.stopwatch.timing("read"):
            module = read_module(source)
        if self._is_unwrapped(module):
            if (count := len(module.regions[0].entry.ops)) != 1:
                message = f"source must contain a single top-level operation, found: {count}"
                raise DimoptError(module.location, message)
            style_of(module).is_fragment = True
        with self.stopwatch.timing("verify"):
            verify(module)
        if self.request.verify_roundtrip:
            from dimopt.syntax.round_trip import verify_round_trip

            verify_round_trip(module)
        return module

    def _is_unwrapped(self, module: Operation) -> bool:
        """Whether the module only holds the op that the user takes for the whole file."""
        return self.request.no_implicit_module and style_of(module).has_implicit_module

    def _transform(self, source: Source, diagnostics: list[Diagnostic]) -> list[str]:
        request = self.request
        module = self._read(source)
        if request.run_reproducer:
            from dimopt.cli.reproducers import stored_steps

            self.steps = [*stored_steps(source, module), *request.steps]
        if request.dump_pass_pipeline:
            common.report(f"Pass Manager with {len(self.steps)} passes:")
            common.report(format_pipeline(self.steps))
        if self.page:
            self.page.add_file(source, module, request.function)
        context = Context(diagnostics.append, explains=bool(request.explain or self.page))
        checker = self._checker(context)
        recorder = PageRecorder(self.page) if self.page else None
        instrumentations = [
            each for each in (checker, self.dumper, recorder, self.stopwatch) if each
        ]
        for step in self.steps:
            counted = context.statistics.copy()
            try:
                self.has_run_a_pass |= run_steps(
                    module, [step], context, instrumentations, request.verify_each
                )
            except (DimoptError, InternalError):
                self.dumper.failed(step, module)
                raise
            finally:
                if recorder:
                    recorder.finish(module, context, checker.verdicts if checker else ())
                self._collect_explanations(context, diagnostics)
            self.statistics.add(step, context.statistics - counted)
            if _has_error(diagnostics):
                self.dumper.failed(step, module)
                return []
        self.is_inconclusive |= context.statistics["check-inconclusive"] > 0
        with self.stopwatch.timing("print"):
            return self._print(module)

    def _checker(self, context: Context) -> CheckEach | None:
        request = self.request
        if not (request.check_each or request.check_facts):
            return None
        from dimopt.check import ORDINARY
        from dimopt.check.instrumentation import CheckEach

        flags = request.check_flags
        options = check_options.resolve(flags, ORDINARY, request.seed, request.check_facts)
        return CheckEach(context, options, request.reproducer, flags["parameters"])

    def _collect_explanations(self, context: Context, diagnostics: list[Diagnostic]) -> None:
        for remark, details in context.explanations:
            if self.request.explain == "text":
                diagnostics.append(remark)
            elif self.request.explain == "json":
                line, column = remark.location.line_and_column
                place = {"file": remark.location.file, "line": line, "column": column}
                self.explanations.append({**place, "message": remark.message, **details})
        context.explanations.clear()

    def _print(self, module: Operation) -> list[str]:
        if self.request.shapes:
            from dimopt.report.shapes import ShapeReport

            report = ShapeReport(entry_function(module, self.request.function, "--function=NAME"))
            return [report.format(as_json=self.request.shapes == "json"), "\n"]
        if self.request.syntax:
            from dimopt.syntax.conversion import convert_to_era

            convert_to_era(module, ERA_BY_LABEL[self.request.syntax])
        options = self.request.print_options
        if not self.request.verify_each:
            options = printable(module, options)
        tops = module.regions[0].entry.ops if self._is_unwrapped(module) else [module]
        pieces: list[str] = []
        for top in tops:
            pieces += print_pieces(top, options)
            pieces.append("\n")
        return pieces


def _new_page(request: Request) -> Page:
    from dimopt.report.page import Page

    assert request.report
    if request.split_input_file:
        raise UsageError("--report shows one module, and cannot be used with --split-input-file")
    common.refuse_to_replace(request.report, request.path, request.output)
    return Page("dimopt")


def _has_error(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.fails_the_run for diagnostic in diagnostics)
