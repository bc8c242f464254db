"""Rewrites the golden files. Each input's first line gives its flags: `// dimopt --cse`."""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def inputs() -> list[Path]:
    return sorted(ROOT.glob("test/golden/*.mlir"))


def current_output(path: Path) -> str:
    """Both streams. Paths are relative to the checkout, so that they are the same everywhere."""
    flags = shlex.split(path.read_text().partition("\n")[0].removeprefix("// dimopt"))
    command = [str(Path(sys.executable).parent / "dimopt"), str(path.relative_to(ROOT)), *flags]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


if __name__ == "__main__":
    for each in inputs():
        each.with_suffix(".out").write_text(current_output(each))
