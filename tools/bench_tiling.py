"""Races dimopt's static tiles against upstream's continuous tiling, on a matmul of dynamic shape.

    python tools/bench_tiling.py [--shape 251 257 255] [--repeats 20]

Both programs go through the same vectorizing schedule and `mlir-runner-22`, and must give the
same numbers as numpy. The exit status is 1 if dimopt's is less than `--at-least` times as fast.
"""

from __future__ import annotations

import os
import timeit
from pathlib import Path

# BLAS reads these when numpy is first imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import click
import numpy as np
from run_mlir import ToolError, opt, run

import dimopt

INPUTS = Path(__file__).parent / "bench_inputs"
PIPELINE = "continuous-tile{target-sizes=6,16,1 in-place},canonicalize,cse"


def scheduled(text: str, schedule: str) -> str:
    """The program after mlir-opt has run a script on it."""
    preload = f"--transform-preload-library=transform-library-paths={INPUTS / schedule}"
    return opt(text, preload, "--transform-interpreter", "--canonicalize", "--cse")


@click.command(help=__doc__)
@click.option("--shape", type=(int, int, int), default=(251, 257, 255), help="M, N and K.")
@click.option("--repeats", type=click.IntRange(1), default=20, help="Runs to take the best of.")
@click.option("--at-least", default=4.0, help="The speed-up to insist on.")
def main(shape: tuple[int, int, int], repeats: int, at_least: float) -> None:
    m, n, k = shape
    generator = np.random.default_rng(0)
    # Small integers keep every sum exact, in whatever order it is taken.
    a, b, c = (generator.integers(1, 5, s).astype(np.float32) for s in ((m, k), (k, n), (m, n)))
    source = (INPUTS / "dynamic_matmul.mlir").read_text()
    seconds: dict[str, float] = {}
    try:
        programs = {
            "upstream": scheduled(source, "upstream_continuous_tiling.mlir"),
            "dimopt": dimopt.parse(source).run_pipeline(PIPELINE).to_text(),
        }
        for name, tiled in programs.items():
            vectorized = scheduled(tiled, "vectorize.mlir")
            outputs, best = run(vectorized, [a, b, c], repeats=repeats, optimize=True)
            if not np.array_equal(outputs[0], c + a @ b):
                raise click.ClickException(f"the result of {name}'s tiling is wrong")
            assert best is not None
            seconds[name] = best
    except ToolError as error:
        raise click.ClickException(str(error)) from None
    seconds["BLAS, one thread"] = min(timeit.repeat(lambda: c + a @ b, number=1, repeat=repeats))
    for name, best in seconds.items():
        click.echo(f"{name:<17}{best * 1e3:8.3f} ms {2 * m * n * k / best / 1e9:7.1f} GFLOP/s")
    speedup = seconds["upstream"] / seconds["dimopt"]
    click.echo(f"dimopt's tiles are {speedup:.1f} times as fast as upstream's, with equal results")
    if speedup < at_least:
        raise click.ClickException(f"that is less than {at_least:g} times")


if __name__ == "__main__":
    main()
