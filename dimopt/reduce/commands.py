"""Runs the user's command on a module, and tells one way of failing from another."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from contextlib import suppress
from typing import NamedTuple

_TELLING_LINE = re.compile(
    r"(?:Assertion |UNREACHABLE |LLVM ERROR: |\berror: |^\w+Error\b).*", re.M
)
_STACK_FRAME = re.compile(r"^ *#?\d+ +(?:\S+ +)?0x[0-9a-f]+ +([^(+\n]*)", re.M)
# What changes as a module shrinks: types and attributes, names of values and symbols, and numbers.
_PARTICULARS = re.compile(r"<.*>|[%@^#][\w$.]+|\b0x[0-9a-f]+|\d+")
_FRAMES_COMPARED = 8


class Outcome(NamedTuple):
    status: int | None
    """As a shell reports it, so a signal is 128 plus its number. None if time ran out."""
    output: bytes = b""
    errors: str = ""

    @property
    def ending(self) -> str:
        """Completes "the command ..."."""
        if self.status is None:
            return "runs out of time"
        if self.status - 128 in signal.valid_signals():
            return (
                f"is killed by signal {self.status - 128} ({signal.strsignal(self.status - 128)})"
            )
        return f"exits with status {self.status}"

    @property
    def message(self) -> str:
        """The first line of its standard error that says what went wrong."""
        found = _TELLING_LINE.search(self.errors)
        return found[0] if found else ""

    @property
    def signature(self) -> str:
        """Equal for two failures that have the same message, or else the same innermost frames."""
        frames = _STACK_FRAME.findall(self.errors)[:_FRAMES_COMPARED]
        return f"{self.ending}: {_PARTICULARS.sub('', self.message or ' '.join(frames))}"


def run_shell(command: str, text: str, timeout: float, *arguments: str) -> Outcome:
    """Runs a shell command with `text` as its input. Nothing that it starts outlives it."""
    # LLVM's tools take seconds to put line numbers in a stack trace.
    environment = {"LLVM_DISABLE_SYMBOLIZATION": "1", **os.environ}
    with subprocess.Popen(
        ["/bin/sh", "-c", command, "sh", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(text.encode(errors="surrogateescape"), timeout)
        except subprocess.TimeoutExpired:
            return Outcome(None)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    status = process.returncode if process.returncode >= 0 else 128 - process.returncode
    return Outcome(status, output, errors.decode(errors="replace"))
