"""Programs before and after a change, each with the verdict that it deserves.

A file in `pairs/` holds cases that blank lines separate. Lines that start with `-` are only in the
first program, and those with `+` only in the second. `says` gives a part of the report, and
`inputs` the number of random inputs, where it needs more than a few.
"""

import re
from pathlib import Path

import pytest

from dimopt.check import THOROUGH, check_modules, worst
from dimopt.ir import Source, verify
from dimopt.syntax import read_module


def cases():
    for path in sorted(Path(__file__).with_name("pairs").glob("*.diff")):
        for case in path.read_text().split("\n\n"):
            yield pytest.param(case, id=f"{path.stem}/{re.match(r'// ([^:]+)', case)[1]}")


def side(case, name, mark):
    lines = [line[2:] for line in case.splitlines() if line[0] in (" ", mark)]
    verify(module := read_module(Source(name, "\n".join(lines))))
    return module


@pytest.mark.parametrize("case", [*cases()])
def test_pair(case):
    before, after = side(case, "before.mlir", "-"), side(case, "after.mlir", "+")
    inputs = int((re.findall(r"// inputs: (\d+)", case) or [24])[0])
    effort = THOROUGH._replace(inputs=inputs, max_steps=100_000)
    verdicts = check_modules(before, after, effort=effort)
    report = "\n".join(map(str, verdicts))
    assert worst(verdicts) == re.search(r"// verdict: (\w+)", case)[1], report
    for part in re.findall(r"// says: (.*)", case):
        assert part in report
