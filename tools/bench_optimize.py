"""Times what `--optimize-dynamic-dims` gains under IREE on one CPU thread, step by step.

\b
    python tools/bench_optimize.py
    python tools/bench_optimize.py --model minilm.mlir --function torch_jit \\
        --input '1x?xi64=2000' --input '1x?xi64=1' --input '1x?xi64=0' \\
        --sizes s0:1,s1:1..256 --length 24 --length 128 --at-least 1.25

It needs IREE's tools on PATH. Each step adds to the one before it, and must give the plain model's
results. The exit status is 1 if the last step is under `--at-least` times as fast as the plain
model in the geometric mean, or over 15% slower anywhere.
"""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import click
import numpy as np
from benchmarking.chart import bar_chart
from benchmarking.kernels import KERNELS
from numpy.typing import NDArray
from tqdm import tqdm

import dimopt
from dimopt.ir import ShapedType

CPU = (
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    "--iree-llvmcpu-stack-allocation-limit=1mib",
    "--iree-opt-level=O2",
)
CUDA = ("--iree-hal-target-device=cuda", "--iree-cuda-target=sm_80")
TIMING = ("--benchmark_format=json", "--benchmark_min_time=0.1s", "--benchmark_repetitions=5")


def steps(sizes: str) -> dict[str, str]:
    attention = "decompose-attention{max-memory=256},canonicalize"
    return {
        "plain": "",
        "attention": f"{attention},cse",
        "packing": f"{attention},pack-contractions,canonicalize,cse",
        "sizes": "optimize-dynamic-dims{max-versions=0}",
        "versions": f"optimize-dynamic-dims{{sizes={sizes}}}",
    }


def tool(*words: object) -> bytes:
    try:
        return subprocess.run([*map(str, words)], capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise click.ClickException(f"{words[0]} is not on PATH") from None
    except subprocess.CalledProcessError as error:
        raise click.ClickException(f"{words[0]} failed: {error.stderr.decode()[:500]}") from None


def compiled(module: dimopt.Module, pipeline: str, target: Sequence[str], path: Path) -> Path:
    path.with_suffix(".mlir").write_text(module.run_pipeline(pipeline).to_text())
    tool("iree-compile", path.with_suffix(".mlir"), *target, "-o", path)
    return path


def random_inputs(module: dimopt.Module, length: int, folder: Path) -> Iterator[str]:
    rng = np.random.default_rng(0)
    for argument in module.walk("func.func")[0].regions[0].entry.arguments:
        assert isinstance(argument.type, ShapedType)
        shape, path = argument.type.shape, folder / f"{argument.index}.npy"
        scale = np.float32(1 if None in shape else 0.02)
        np.save(path, scale * rng.standard_normal([n or length for n in shape], np.float32))
        yield f"@{path}"


def measure(binary: Path, function: str, inputs: Sequence[str]) -> tuple[float, NDArray[Any]]:
    """The best time in milliseconds, and the first result."""
    flags = [f"--module={binary}", "--device=local-sync", f"--function={function}"]
    flags += [f"--input={each}" for each in inputs]
    tool("iree-run-module", *flags, f"--output=@{binary}.npy")
    report = tool("iree-benchmark-module", *flags, *TIMING, "--time_unit=ms")
    runs = [run for run in json.loads(report)["benchmarks"] if run["run_type"] == "iteration"]
    return min(run["real_time"] for run in runs), np.load(f"{binary}.npy")


@click.command(help=__doc__)
@click.option(
    "--model", type=click.Path(exists=True, path_type=Path), help="In place of the six kernels."
)
@click.option("--function", default="main", show_default=True, help="The function to call.")
@click.option("--input", "given", multiple=True, help="As IREE takes it, with ? for the length.")
@click.option("--sizes", default="", help="The option of that name for the last step.")
@click.option(
    "--length", "lengths", type=int, multiple=True, default=(61, 270, 512), show_default=True
)
@click.option("--at-least", default=2.4, show_default=True, help="The speed-up to insist on.")
@click.option(
    "--cuda", is_flag=True, help="Only check that the output for CUDA compiles for sm_80."
)
@click.option(
    "--chart", type=click.Path(path_type=Path), help="Draw the last model as an SVG file."
)
def main(
    model: Path | None,
    function: str,
    given: Sequence[str],
    sizes: str,
    lengths: Sequence[int],
    at_least: float,
    cuda: bool,
    chart: Path | None,
) -> None:
    modules = (
        {model.stem: dimopt.load(model)}
        if model
        else {name: dimopt.parse(text()) for name, text in KERNELS.items()}
    )
    pipelines, rows = steps(sizes), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if cuda:
            for title, module in modules.items():
                compiled(
                    module,
                    f"optimize-dynamic-dims{{target=cuda sizes={sizes}}}",
                    CUDA,
                    folder / "cuda.vmfb",
                )
                click.echo(f"{title} compiles")
            return
        click.echo(
            f"| Model | Length | {' | '.join(pipelines)} |\n|---|---|{'---|' * len(pipelines)}"
        )
        for title, module in modules.items():
            progress = tqdm(pipelines.items(), f"compiling {title}", leave=False, disable=None)
            binaries = [
                compiled(module, passes, CPU, folder / f"{step}.vmfb") for step, passes in progress
            ]
            bars = {}
            for length in lengths:
                inputs = [each.replace("?", str(length)) for each in given] or [
                    *random_inputs(module, length, folder)
                ]
                times, results = zip(
                    *(measure(each, function, inputs) for each in binaries), strict=True
                )
                for step, result in zip(pipelines, results, strict=True):
                    if not np.abs(result - results[0]).max() <= 1e-4 * np.abs(results[0]).max():
                        raise click.ClickException(
                            f"'{step}' changes the result of {title} at {length}"
                        )
                rows.append([times[0] / each for each in times[1:]])
                bars[f"length {length}"] = times[0], times[-1]
                cells = " | ".join(f"{gain:.2f}x" for gain in rows[-1])
                click.echo(f"| {title} | {length} | {times[0]:.2f} ms | {cells} |")
    if chart:
        chart.write_text(bar_chart(f"{title}: one call under IREE on one CPU thread", bars))
    means = [geometric_mean(column) for column in zip(*rows, strict=True)]
    click.echo(f"| Geometric mean | | | {' | '.join(f'{gain:.2f}x' for gain in means)} |")
    raise SystemExit(means[-1] < at_least or min(row[-1] for row in rows) < 1 / 1.15)


if __name__ == "__main__":
    main()
