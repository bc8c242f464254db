"""`--mlir-print-ir-after` and its kin, which print the module around passes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from dimopt.cli import common
from dimopt.files import write_text
from dimopt.ir import DimoptError, Operation, verify
from dimopt.passes.base import Pass, words
from dimopt.passes.manager import PassInstrumentation
from dimopt.passes.pipeline import Step
from dimopt.passes.table import find_pass
from dimopt.syntax import PrintOptions, print_op
from dimopt.syntax.source import DUMP_HEADING

_MODULE_FOLDER = "builtin_module_no-symbol-name"  # As upstream names it.


class DumpOptions(NamedTuple):
    """Each field is the flag `--mlir-print-ir-` and its name."""

    before: Sequence[str]
    after: Sequence[str]
    before_all: bool
    after_all: bool
    after_change: bool
    after_failure: bool
    tree_dir: str | None


def _passes_named(lists: Sequence[str]) -> tuple[type[Pass], ...]:
    return tuple(find_pass(name) for listed in lists for name in words(listed))


def printable(root: Operation, options: PrintOptions) -> PrintOptions:
    """The options, but with the generic form for invalid IR, which no custom form may fit."""
    try:
        verify(root)
    except DimoptError:
        return options._replace(generic=True)
    return options


class Dumper(PassInstrumentation):
    def __init__(
        self, options: DumpOptions, print_options: PrintOptions, is_verified: bool
    ) -> None:
        self.options = options
        self.print_options = print_options
        self.is_verified = is_verified
        is_filtered = options.after_change or options.after_failure
        after_all = options.after_all or (is_filtered and not options.after)
        self._before = (Pass,) if options.before_all else _passes_named(options.before)
        self._after = (Pass,) if after_all else _passes_named(options.after)
        self._text_before: str | None = None
        self._numbers = count()

    def before(self, step: Step, root: Operation) -> None:
        if isinstance(step.action, self._before):
            self._dump("Before {}", step, self._text(root, self.is_verified))
        if self.options.after_change and isinstance(step.action, self._after):
            self._text_before = _whole_text(root)

    def after(self, step: Step, root: Operation) -> None:
        if self.options.after_failure or not isinstance(step.action, self._after):
            return
        if not (self.options.after_change and self._text_before == _whole_text(root)):
            self._dump("After {}", step, self._text(root, self.is_verified))

    def failed(self, step: Step, root: Operation) -> None:
        """The pass, or the check of it, gave an error or crashed."""
        if self.options.after_failure and isinstance(step.action, self._after):
            self._dump("After {} Failed", step, self._text(root, is_verified=False))

    def _text(self, root: Operation, is_verified: bool) -> str:
        options = self.print_options
        return print_op(root, options if is_verified else printable(root, options))

    def _dump(self, title: str, step: Step, text: str) -> None:
        title = f"{title.format(type(step.action).__name__)} ({step.name})"
        pieces = [f"{DUMP_HEADING}{title} //----- //\n", text]
        if self.options.tree_dir is None:
            common.report("".join(pieces))
        else:
            os.makedirs(
                folder := os.path.join(self.options.tree_dir, _MODULE_FOLDER), exist_ok=True
            )
            write_text(os.path.join(folder, f"{next(self._numbers)}_{step.name}.mlir"), pieces)


def _whole_text(root: Operation) -> str:
    """With nothing elided, so that any change shows."""
    return print_op(root, PrintOptions(generic=True, debug_info=True))
