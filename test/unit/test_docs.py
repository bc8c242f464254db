"""Runs the manual: each `$` line of a `console` block, and each `python` block.

What is shown under a command must come in its output, in order; `...` stands for anything.
Blocks marked `sh` or `py` are sketches that need files or tools of the reader's own. A block
with a `title="FILE"` is appended to that file, which the examples after it can use.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    fences = re.findall(r'(?ms)^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page.read_text())
    for language, file, block in fences:
        if file:
            yield ["bash", "-c", 'printf "%s\\n" "$1" >> "$0"', file, block], []
        elif language == "python":
            yield [sys.executable, "-c", block], []
        elif language == "console":
            for step in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]:
                command, *shown = step.splitlines()
                yield ["bash", "-c", command], shown


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name
)
def test_examples(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for command, shown in examples(page):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}"
        rest = iter(done.stdout.splitlines())
        for line in (line for line in shown if line != "..."):
            pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
            assert any(map(pattern.fullmatch, rest)), (
                f"{command[-1]}\nlacks: {line}\n{done.stdout[:2000]}"
            )


def test_links():
    broken = [
        f"{page.name}: {target}"
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|mlir|py))(?:#[\w-]*)?\)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_demo():
    done = subprocess.run(
        [sys.executable, ROOT / "examples/demo.py"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "packed 6 of 7 contractions" in done.stderr and "@main: agrees" in done.stdout
