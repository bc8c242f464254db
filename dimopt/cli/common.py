"""What the commands share: reading input, writing output, and ending without a traceback."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from io import TextIOWrapper
from typing import Any, NoReturn

import click

from dimopt import __version__
from dimopt.ir import DimoptError, Operation, Source, UsageError, verify
from dimopt.ir.plugins import load_plugin, loaded_plugins, plugin_at_fault
from dimopt.syntax import read_module
from dimopt.syntax.source import decode_source

FAILED, WRONG_CALL, INTERNAL_ERROR, INTERRUPTED, PIPE_CLOSED = 1, 2, 70, 130, 141

SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def section(title: str) -> Decorator:
    """Puts the options below it, down to the next section, under a heading in `--help`."""

    def decorate(function: Any) -> Any:
        for parameter in function.__click_params__:
            vars(parameter).setdefault("section", title)
        return function

    return decorate


class GroupedCommand(click.Command):
    """Shows its options under the headings that `section` gives them."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        title = "Options"
        for parameter in self.get_params(ctx):
            title = getattr(parameter, "section", title)
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections.setdefault(title, []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


version_option = click.version_option(__version__, message="%(prog)s %(version)s")
debug_option = click.option(
    "--debug", is_flag=True, expose_value=False, help="Show the traceback of an internal error."
)


def _load_plugins(context: object, parameter: object, modules: Iterable[str]) -> None:
    for module in modules:
        load_plugin(module)


plugin_option = click.option(
    "--load-plugin",
    metavar="MODULE|PATH",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=_load_plugins,
    help="Load a Python module, file or package that adds ops, models or passes.",
)


def byte_count(text: str | int) -> int:
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?([kmgt]?)(?:i?b)?", str(text).lower())
    if not match:
        raise ValueError(f"'{text}' is not a size such as 1000000, 512M or 2G")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


report_option = click.option(
    "--report",
    metavar="FILE.html",
    help="Write a page that shows the dims, the changes, the remarks and the verdicts.",
)


def refuse_to_replace(report: str, *others: str) -> None:
    """A page must not take the place of a file that the command reads or writes."""
    if os.path.realpath(report) in map(os.path.realpath, others):
        raise UsageError(f"--report needs a file of its own, but '{report}' is also in use")


def read_source(path: str) -> Source:
    """The file at `path`, or standard input for `-`."""
    if path == "-":
        return decode_source("<stdin>", sys.stdin.buffer.read())
    with open(path, "rb") as file:
        return decode_source(path, file.read())


def load_module(path: str) -> Operation:
    """Reads and verifies a file."""
    module = read_module(read_source(path))
    verify(module)
    return module


def report(message: object) -> None:
    print(message, file=sys.stderr)


def with_two_dashes(words: Sequence[str]) -> list[str]:
    """Lets `-flag` stand for `--flag`, as LLVM's tools do."""
    return [
        f"-{word}" if word[:1] == "-" and word[1:3].isalpha() and len(word) > 2 else word
        for word in words
    ]


def run_command(command: click.Command, bad_input: int = FAILED) -> NoReturn:
    """Runs a command, whose function returns the exit status, as the whole of the process."""
    if isinstance(sys.stdout, TextIOWrapper):  # A name from the input may not fit its encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = _exit_status(command, bad_input)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            status = status or FAILED
    if sys.gettrace() or sys.getprofile():
        sys.exit(status)
    os._exit(status)  # Freeing the IR piece by piece would take longer than printing it.


def _exit_status(command: click.Command, bad_input: int) -> int:
    name, words = command.name, with_two_dashes(sys.argv[1:])
    try:
        with command.make_context(name, list(words)) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        report(f"{name}: error: {error.format_message()}")
        return WRONG_CALL
    except UsageError as error:
        report(f"{name}: error: {error}")
        return WRONG_CALL
    except DimoptError as error:
        report(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        report(f"{name}: error: {subject}{error.strerror or error}")
    except MemoryError:
        report(f"{name}: error: out of memory")
    except Exception as error:
        _report_internal_error(name, error, "--debug" in words)
        return INTERNAL_ERROR
    return bad_input


def _report_internal_error(name: str | None, error: Exception, with_traceback: bool) -> None:
    if with_traceback:
        import traceback

        traceback.print_exception(error)
    what = str(error) if error.__cause__ else f"{type(error).__name__}: {error}"
    if blame := plugin_at_fault(error):
        report(f"{name}: error in the plug-in '{blame.plugin}', at {blame.place}: {what}")
    else:
        report(f"{name}: internal error: {what}")
        plugins = ", ".join(loaded_plugins())
        unless = f"If it also happens without the plug-ins ({plugins}), it" if plugins else "This"
        report(f"{unless} is a bug in dimopt. Please report it with the input and the command.")
    for note in getattr(error, "__notes__", ()):
        report(note)
    if not with_traceback:
        report("Add --debug to see the traceback.")
