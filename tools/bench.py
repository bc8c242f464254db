"""Races dimopt against the peers that are on PATH, as whole processes, with verification on.

The peers are mlir-opt-22, xdsl-opt, and IREE 3.14's iree-opt, iree-compile and iree-run-module.
A row whose peer is missing is skipped. The exit status is 1 if a row misses its limit.
"""

from __future__ import annotations

import compileall
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import large_programs
from benchmarking import programs
from benchmarking.timing import Command, CommandFailed, Job, best_costs

BIN = Path(sys.executable).parent
DIMOPT, RUN = BIN / "dimopt", BIN / "dimopt-run"
MLIR_OPT = ("mlir-opt-22", "--mlir-disable-threading")
CLEAN = ("--canonicalize", "--cse")
BLOCK = "--block-dynamic-dims"
FOR_THIS_CPU = (
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
)


class Race(NamedTuple):
    """The limits are on dimopt's time and memory as shares of the peer's; None only reports."""

    work: str
    ours: Command
    peer_name: str
    peer: Job
    limit: float | None
    rounds: int = 3
    memory_limit: float | None = None
    most_megabytes: float = float("inf")


def _written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def compiler_races(folder: Path) -> Iterator[Race]:
    small, medium, large = (
        _written(folder / f"{n}.mlir", programs.many_ops(n)) for n in (32, 5_000, 50_000)
    )
    unique = _written(folder / "unique.mlir", programs.many_ops(50_000, unique=True))

    def with_mlir(work: str, words: Command, limit: float | None, rounds: int = 5) -> Race:
        return Race(work, [DIMOPT, *words], "mlir-opt-22", [[*MLIR_OPT, *words]], limit, rounds)

    def with_xdsl(work: str, path: Path, limit: float, rounds: int) -> Race:
        peer = ["xdsl-opt", path, "-p", "canonicalize,cse"]
        return Race(work, [DIMOPT, path, *CLEAN], "xdsl-opt", [peer], limit, rounds)

    yield with_mlir("32 ops, canonicalize and cse", [small, *CLEAN], 4, rounds=15)
    yield with_xdsl("32 ops, canonicalize and cse", small, 1 / 3, 15)
    yield with_mlir("50,000 ops, read and print", [large], 4, rounds=8)._replace(memory_limit=1.5)
    yield with_mlir("50,000 ops, canonicalize and cse", [large, *CLEAN], 4.5)._replace(
        memory_limit=1.5
    )
    yield with_xdsl("5,000 ops, canonicalize and cse", medium, 1 / 8, 2)
    peer = [DIMOPT, medium, *CLEAN]
    yield Race("50,000 ops against 5,000", [DIMOPT, large, *CLEAN], "dimopt", [peer], 11, 1)
    yield with_mlir("50,000 unique ops, read and print", [unique], None, rounds=1)
    yield with_mlir("50,000 unique ops, canonicalize and cse", [unique, *CLEAN], None, rounds=1)


def bounds_races(folder: Path) -> Iterator[Race]:
    for shape, make in large_programs.SHAPES.items():
        path = _written(folder / f"{shape}.mlir", make(30_000))
        work, peer = f"simplify-bounds on 30,000 ops, {shape}", [DIMOPT, path, "--canonicalize"]
        yield Race(work, [DIMOPT, path, "--simplify-bounds"], "canonicalize", [peer], 5, 1)


def model_races(folder: Path, layer: Path, inputs: Sequence[str], deep: Path) -> Iterator[Race]:
    pipeline = "--pass-pipeline=builtin.module(util.func(iree-codegen-block-dynamic-dimensions))"
    peer = ["iree-opt", deep, pipeline]
    yield Race("Blocking 32 layers", [DIMOPT, deep, BLOCK], "iree-opt", [peer], 2, 5)
    call = ["--function=main", *(f"--input={each}" for each in inputs)]
    compile_ = ["iree-compile", layer, *FOR_THIS_CPU, "-o", folder / "layer.vmfb"]
    run = ["iree-run-module", f"--module={folder / 'layer.vmfb'}", "--device=local-sync", *call]
    yield Race(
        "Running one layer", [RUN, layer, *call], "IREE compile and run", [compile_, run], 1 / 8
    )
    checked = [DIMOPT, layer, BLOCK, *CLEAN, "--check-each"]
    yield Race("--check-each of three passes on it", checked, "iree-compile", [compile_], 1)


def weight_races(folder: Path) -> Iterator[Race]:
    path = folder / "weights.mlir"
    with path.open("w") as file:
        file.writelines(programs.heavy_perceptron(300 << 20))
    most = 2.5 * path.stat().st_size / 2**20
    work, peer = "300 MB of weights, read, blocked and printed", ["iree-opt", path]
    yield Race(work, [DIMOPT, path, BLOCK], "iree-opt", [peer], 2, most_megabytes=most)


def kernel_races(folder: Path) -> Iterator[Race]:
    def race(work: str, kernel: str, shape: str, count: int, passes: Command, limit: float) -> Race:
        data, output, program = (folder / n for n in (f"{kernel}.npy", "out.npy", f"{work}.mlir"))
        # In a process of its own, since a child's peak memory starts from that of its parent.
        noise = f"np.random.default_rng(0).standard_normal(({shape}), np.float32)"
        script = f"import numpy as np, sys; np.save(sys.argv[1], {noise})"
        if not data.exists():
            subprocess.run([sys.executable, "-c", script, data], check=True)
        text = programs.matmul() if kernel == "matmul" else programs.attention()
        subprocess.run(
            [DIMOPT, *map(str, passes), "-o", program], input=text, text=True, check=True
        )
        ours = [RUN, program, *[f"--input=@{data}"] * count, f"--output=@{output}"]
        by_hand = Path(__file__).parent / "benchmarking" / "by_hand.py"
        peer = [sys.executable, by_hand, kernel, output, *[data] * count]
        return Race(work, ours, "numpy", [peer], limit, 4, most_megabytes=2048)

    forms = {"named": [], "generic": ["--linalg-generalize-named-ops"], "blocked": [BLOCK, *CLEAN]}
    for form, passes in forms.items():
        yield race(f"4096-cubed matmul, {form}", "matmul", "4096, 4096", 2, passes, 1.3)
    for form, passes in (("plain", []), ("blocked", forms["blocked"])):
        yield race(
            f"Attention 4x32x1024x128, {form}", "attention", "4, 32, 1024, 128", 3, passes, 1.5
        )


def _ratio(share: float) -> str:
    return f"{share:.2f}x" if share >= 0.5 else f"1/{1 / share:.1f}"


def run_race(race: Race) -> bool:
    """Prints its row, and returns whether it kept to its limits."""
    if missing := [words[0] for words in race.peer if not shutil.which(str(words[0]))]:
        click.echo(f"| {race.work} | | {missing[0]} is not installed | | | |")
        return True
    ours, theirs = best_costs([[race.ours], race.peer], race.rounds)
    time, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    limits = [
        (time, race.limit),
        (memory, race.memory_limit),
        (ours.megabytes, race.most_megabytes),
    ]
    holds = all(limit is None or value <= limit for value, limit in limits)
    verdict = (
        "" if race.limit is None else f"{_ratio(race.limit)}: {'holds' if holds else 'MISSED'}"
    )
    click.echo(
        f"| {race.work} | {ours.seconds:.3f} s, {ours.megabytes:.0f} MB "
        f"| {race.peer_name}: {theirs.seconds:.3f} s, {theirs.megabytes:.0f} MB "
        f"| {_ratio(time)} | {_ratio(memory)} | {verdict} |"
    )
    return holds


_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--layer", type=_FILE, help="A one-layer model, in place of the generated one.")
@click.option("--input", "inputs", multiple=True, help="Each input of that model's `main`.")
@click.option("--layers", type=_FILE, help="A 32-layer model, in place of the generated one.")
@click.option("--only", default="", help="Run just the rows whose work has this text.")
def main(layer: Path | None, inputs: Sequence[str], layers: Path | None, only: str) -> None:
    compileall.compile_dir(Path(__file__).parent.parent / "dimopt", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        layer = layer or _written(folder / "layer.mlir", programs.transformer(1))
        layers = layers or _written(folder / "layers.mlir", programs.transformer(32))
        models = model_races(folder, layer, inputs or ["1x48x64xf32=0.5"], layers)
        click.echo("| Work | dimopt | Peer | Time | Memory | Limit |\n|---|---|---|---|---|---|")
        try:
            groups = (
                compiler_races(folder),
                bounds_races(folder),
                models,
                weight_races(folder),
                kernel_races(folder),
            )
            held = [run_race(race) for group in groups for race in group if only in race.work]
        except CommandFailed as failure:
            raise click.ClickException(str(failure)) from None
    sys.exit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
