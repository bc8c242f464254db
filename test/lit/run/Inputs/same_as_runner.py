"""Usage: MLIR_OPT MLIR_RUNNER FILE...  Fails unless dimopt prints what mlir-runner prints."""

import difflib
import re
import subprocess
import sys
from pathlib import Path

from dimopt.interp import Instance
from dimopt.ir import Source
from dimopt.syntax import read_module

# The first steps keep to dialects that dimopt runs, so their output is held to the same text.
STAGES = [
    "--one-shot-bufferize=bufferize-function-boundaries --lower-vector-mask",
    "--lower-affine --lower-vector-multi-reduction --convert-vector-to-scf",
    "--expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-complex-to-standard",
]
TO_LLVM = "--convert-math-to-llvm --convert-func-to-llvm --convert-vector-to-llvm --convert-to-llvm"

opt, runner, *files = sys.argv[1:]
libraries = Path(runner).resolve().parent.parent / "lib"
# Without the development package, each library has only its versioned name.
patterns = ("libmlir_runner_utils.so*", "libmlir_c_runner_utils.so*")
shared = ",".join(str(min(libraries.glob(pattern))) for pattern in patterns)


def output(command, text):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def printed_by_dimopt(text):
    instance = Instance(read_module(Source("stage", text)))
    instance.call("main")
    return instance.transcript.text


for file in files:
    texts = [Path(file).read_text()]
    for flags in STAGES:
        texts.append(output([opt, *flags.split(), "--mlir-print-op-generic"], texts[-1]))
    lowered = output([opt, *TO_LLVM.split(), "--reconcile-unrealized-casts"], texts[-1])
    command = [runner, "--entry-point-result=void", f"--shared-libs={shared}"]
    wanted = re.sub("0x[0-9a-f]+", "0x0", output(command, lowered))
    for stage, text in enumerate(texts):
        lines = [each.splitlines(keepends=True) for each in (wanted, printed_by_dimopt(text))]
        if difference := "".join(difflib.unified_diff(*lines, "mlir-runner", "dimopt")):
            sys.exit(f"{file}, after {stage} stages of lowering:\n{difference}")
    print(f"{Path(file).name}: {len(wanted.splitlines())} lines agree at {len(texts)} stages")
