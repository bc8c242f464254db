"""Runs two files on random floats, with each `?` set to each given size.

With `--stock`, the second file is compiled and run by LLVM's own tools.
"""

import sys
from pathlib import Path

import numpy as np

import dimopt

is_stock = sys.argv[1] == "--stock"
before, after, *sizes = sys.argv[1 + is_stock :]
model, rng = dimopt.load(before), np.random.default_rng(0)
arguments = model.walk("func.func")[0].regions[0].entry.arguments
for size in map(int, sizes):
    shapes = [[size if n is None else n for n in each.type.shape] for each in arguments]
    inputs = [0.1 * rng.standard_normal(shape, np.float32) for shape in shapes]
    if is_stock:
        sys.path.append(str(Path(__file__).parents[4] / "tools"))
        from run_mlir import run

        [got] = run(Path(after).read_text(), inputs).outputs
    else:
        [got] = dimopt.load(after).execute("main", *inputs)
    np.testing.assert_allclose(got, model.execute("main", *inputs)[0], 1e-4, 1e-5, strict=True)
    print(f"size {size}: {got.size} elements agree")
