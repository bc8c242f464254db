"""Shows a model's shapes, optimizes it with one flag, and checks that its results are the same."""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODEL, FAST = "examples/encoder_layer.mlir", "build/fast.mlir"
COMMANDS = (
    ("dimopt", MODEL, "--shapes"),
    ("dimopt", MODEL, "--optimize-dynamic-dims=target=cpu", "-o", FAST),
    ("dimopt-check", MODEL, FAST),
)


def main() -> int:
    (ROOT / FAST).parent.mkdir(exist_ok=True)
    for name, *arguments in COMMANDS:
        print(f"\n$ {shlex.join([name, *arguments])}", flush=True)
        program = Path(sys.executable).with_name(name)
        if status := subprocess.run([program, *arguments], cwd=ROOT).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
