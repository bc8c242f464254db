"""Runs functions of a lowered file with mlir-runner, and of its source with dimopt.

    agree.py SOURCE LOWERED

A function is run if a comment such as `// inputs: 3x4xf32 index=2` stands ahead of it.
"""

import re
import sys
from pathlib import Path

import numpy as np

import dimopt

sys.path.insert(0, str(Path(__file__).resolve().parents[4] / "tools"))
from run_mlir import make_input, run

source, lowered = (Path(path).read_text() for path in sys.argv[1:])
module = dimopt.parse(source)
generator = np.random.default_rng(0)
cases = re.findall(r"^// inputs: (.*)\n(?://.*\n)*\w+\.func (?:public )?@(\w+)", source, re.M)
assert cases, "no function has inputs"
for specs, name in cases:
    inputs = [make_input(spec, generator) for spec in specs.split()]
    wanted = module.execute(name, *[each.copy() for each in inputs])
    for got, expected in zip(run(lowered, inputs, name).outputs, wanted, strict=True):
        tolerance = 2e-3 if expected.dtype == np.float16 else 1e-5
        np.testing.assert_allclose(got, expected, tolerance, tolerance, err_msg=name, strict=True)
    sys.stdout.write(f"@{name} agrees\n")
