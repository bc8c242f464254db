"""One run of `dimopt`: each chunk of the input is read, transformed and printed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from dimopt.cli import check_options, common
from dimopt.cli.observers import Dumper, PageRecorder, Stopwatch, save_crash_reproducer
from dimopt.files import write_text
from dimopt.ir import Diagnostic, DimoptError, Operation, Source, UsageError, entry_function, verify
from dimopt.ir.eras import ERA_BY_LABEL
from dimopt.passes.base import Context
from dimopt.passes.manager import InternalError, run_steps
from dimopt.passes.pipeline import Step
from dimopt.syntax import PrintOptions, read_module
from dimopt.syntax.conversion import convert_to_era
from dimopt.syntax.printer import print_pieces
from dimopt.syntax.source import SPLIT_MARKER, split_source

if TYPE_CHECKING:
    from dimopt.check.instrumentation import CheckEach
    from dimopt.report.page import Page


class Request(NamedTuple):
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
    split_input_file: bool
    verify_diagnostics: bool
    generic: bool
    local_scope: bool
    debug_info: bool
    dump_before: Sequence[str]
    dump_after: Sequence[str]
    dump_before_all: bool
    dump_after_all: bool
    timing: bool


class Session:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.print_options = PrintOptions(request.generic, request.local_scope, request.debug_info)
        self.stopwatch = Stopwatch()
        self.dumper = Dumper(
            self.print_options,
            None if request.dump_before_all else request.dump_before,
            None if request.dump_after_all else request.dump_after,
        )
        self.explanations: list[dict[str, object]] = []
        self.page = _new_page(request) if request.report else None
        self.has_failed = False
        self.is_inconclusive = False
        self.has_run_a_pass = False

    def run(self) -> int:
        request = self.request
        source = common.read_source(request.path)
        chunks = split_source(source) if request.split_input_file else [source]
        texts = [self._run_chunk(chunk) for chunk in chunks]
        if request.explain == "json":
            import json

            common.report(json.dumps(self.explanations, indent=2))
        if request.steps and any(texts) and not self.has_run_a_pass:
            common.report("dimopt: no pass of the pipeline found an op to run on")
        if request.output == "-" or not self.has_failed:
            pieces = [*chain.from_iterable([f"{SPLIT_MARKER}\n", *text] for text in texts)]
            write_text(request.output, pieces[1:])
        if self.page and request.report:
            self.page.write(request.report)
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
            diagnostics.append(error.diagnostic)
        except InternalError as error:
            error.add_note(
                save_crash_reproducer(self.request.reproducer, source, self.request.steps)
            )
            raise
        if self.page:
            if not self.page.listings:  # It could not be read.
                self.page.add_file(source, None)
            self.page.add_diagnostics(diagnostics)
        if self.request.verify_diagnostics:
            from dimopt.cli.expectations import unmet_expectations

            diagnostics = unmet_expectations(source, diagnostics)
        for diagnostic in diagnostics:
            common.report(diagnostic)
        self.has_failed |= _has_error(diagnostics)
        return text

    def _transform(self, source: Source, diagnostics: list[Diagnostic]) -> list[str]:
        request = self.request
        with self.stopwatch.timing("read"):
            module = read_module(source)
        with self.stopwatch.timing("verify"):
            verify(module)
        if self.page:
            self.page.add_file(source, module, request.function)
        context = Context(diagnostics.append, explains=bool(request.explain or self.page))
        checker = self._checker(context)
        recorder = PageRecorder(self.page) if self.page else None
        observers = [each for each in (checker, self.dumper, recorder, self.stopwatch) if each]
        for step in request.steps:
            try:
                self.has_run_a_pass |= run_steps(module, [step], context, observers)
            finally:
                if recorder:
                    recorder.finish(module, context, checker.verdicts if checker else ())
                self._collect_explanations(context, diagnostics)
            if _has_error(diagnostics):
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
            convert_to_era(module, ERA_BY_LABEL[self.request.syntax])
        return [*print_pieces(module, self.print_options), "\n"]


def _new_page(request: Request) -> Page:
    from dimopt.report.page import Page

    assert request.report
    if request.split_input_file:
        raise UsageError("--report shows one module, and cannot be used with --split-input-file")
    common.refuse_to_replace(request.report, request.path, request.output)
    return Page("dimopt")


def _has_error(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.fails_the_run for diagnostic in diagnostics)
