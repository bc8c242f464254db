"""What the passes of a pipeline had to say."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from dimopt.ir import Diagnostic, Location
from dimopt.ir.diagnostics import Severity


class Remark(str):
    """A warning or a remark. As a string it is the text that `dimopt` prints."""

    severity: Severity
    location: Location
    message: str
    pass_name: str
    fields: Mapping[str, Any]
    """The details that `--explain=json` gives, such as a blocking factor."""

    @classmethod
    def of(cls, diagnostic: Diagnostic, pass_name: str, fields: Mapping[str, Any]) -> Self:
        remark = cls(diagnostic)
        remark.severity, remark.location = diagnostic.severity, diagnostic.location
        remark.message, remark.pass_name, remark.fields = diagnostic.message, pass_name, fields
        return remark
