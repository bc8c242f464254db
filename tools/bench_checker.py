"""Measures how many real faults the checker catches, and how many right changes it refuses.

A mutant has one word of a program changed. It counts as a real fault if it gives other results on
one fixed input of a realistic size, which the checker never sees. A right change is a pipeline of
passes, or a swap of the operands of a commutative op. The exit status is 1 if a share misses its
limit.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np
from benchmarking import programs

import dimopt
from dimopt.check import THOROUGH, CheckOptions, worst
from dimopt.check.checker import Checker
from dimopt.interp import Array
from dimopt.interp.api import execute

EXAMPLES = Path(__file__).parent.parent / "examples"
LEAST_CAUGHT, MOST_REFUSED = 0.98, 0.02

MUTATIONS = [
    (r"arith\.addf", "arith.subf"),
    (r"arith\.subf", "arith.addf"),
    (r"arith\.mulf", "arith.addf"),
    (r"arith\.divf", "arith.mulf"),
    (r"arith\.maximumf", "arith.minimumf"),
    (r"arith\.addi", "arith.subi"),
    (r"arith\.andi", "arith.ori"),
    (r"affine\.min", "affine.max"),
    (r"math\.(exp|erf|rsqrt)\b", "math.tanh"),
    (r"(cmp[if] \w)le,", r"\1lt,"),
    (r"(cmp[if] \w)gt,", r"\1lt,"),
    (r"cmpi ne", "cmpi eq"),
    (r"(select %\w+, )(%\w+), %\w+", r"\1\2, \2"),
    (r"((?:subf|divf|subi) )(%\w+), (%\w+)", r"\1\3, \2"),
    (r"(constant -?\d\.\d)\d", r"\g<1>7"),
    (r"(constant )(\d+ : index)", r"\g<1>1\2"),
    (r"(extract_slice %\w+\[)%\w+", r"\g<1>0"),
    (r"(linalg\.index )1", r"\g<1>0"),
    (r"\(d0, d2\)>", "(d2, d0)>"),
]
SWAP = (r"((?:addf|mulf|addi|muli|andi|maximumf) )(%\w+), (%\w+)", r"\1\3, \2")
TILING = "continuous-tile{target-sizes=8},canonicalize"
PIPELINES = [
    "canonicalize,cse",
    "block-dynamic-dims,canonicalize,cse",
    TILING,
    "linalg-generalize-named-ops,canonicalize",
    "decompose-attention,canonicalize",
    "lower-to-upstream,canonicalize",
]
UPSTREAM_PASSES = [
    "--canonicalize",
    "--linalg-fuse-elementwise-ops",
    "--linalg-fold-unit-extent-dims",
    "--one-shot-bufferize=bufferize-function-boundaries",
]


class Subject(NamedTuple):
    name: str
    text: str
    inputs: Sequence[Array]


def built_in_subjects() -> Iterator[Subject]:
    rng = np.random.default_rng(0)

    def subject(name: str, text: str, *shapes: Sequence[int], dtype: str = "f4") -> Subject:
        return Subject(name, text, [rng.standard_normal(each).astype(dtype) for each in shapes])

    mlp, exported = ((EXAMPLES / f"{name}.mlir").read_text() for name in ("mlp", "exported_mlp"))
    shapes = (48, 32), (32, 64), (64,), (64, 8)
    yield subject("perceptron", mlp, *shapes)
    yield subject("tiled perceptron", dimopt.parse(mlp).run_pipeline(TILING).to_text(), *shapes)
    yield subject("exported perceptron", exported, (48, 32), dtype="f2")
    layer = dimopt.parse(programs.transformer(1))
    yield subject("transformer layer", layer.to_text(), (1, 48, 64))
    decomposed = layer.run_pipeline("decompose-attention,block-dynamic-dims,canonicalize")
    yield subject("decomposed layer", decomposed.to_text(), (1, 48, 64))


def edits(text: str, rules: Sequence[tuple[str, str]], rng: Random) -> Iterator[tuple[int, str]]:
    """Each line number and text that one use of one rule gives, in a random order."""
    found = [(match, new) for old, new in rules for match in re.finditer(old, text)]
    for match, new in rng.sample(found, len(found)):
        edited = text[: match.start()] + match.expand(new) + text[match.end() :]
        yield text.count("\n", 0, match.start()) + 1, edited


def is_real_fault(mutant: str, subject: Subject, wanted: Sequence[Array]) -> bool:
    """Not if it is invalid or traps, since such a mutant is easy to catch."""
    try:
        found = execute(dimopt.parse(mutant).operation, None, subject.inputs)
    except dimopt.DimoptError:
        return False
    pairs = zip(found, wanted, strict=True)
    return any(a.shape != b.shape or not np.allclose(a, b, 1e-4, 1e-5) for a, b in pairs)


def right_changes(subject: Subject, rng: Random) -> Iterator[tuple[str, str]]:
    module = dimopt.parse(subject.text)
    for pipeline in PIPELINES:
        yield pipeline, module.run_pipeline(pipeline).to_text()
    for _, (line, text) in zip(range(2), edits(subject.text, [SWAP], rng), strict=False):
        yield f"a swap on line {line}", text
    if tool := shutil.which("mlir-opt-22"):
        lowered = module.run_pipeline("lower-to-upstream").to_text(syntax="mlir22")
        for flag in UPSTREAM_PASSES:
            done = subprocess.run([tool, flag], input=lowered, capture_output=True, text=True)
            if not done.returncode:
                yield f"mlir-opt {flag}", done.stdout


def outcome(before: str, after: str, seed: int) -> str:
    options = CheckOptions(seed, THOROUGH, explains=False)
    modules = dimopt.parse(before).operation, dimopt.parse(after).operation
    return worst(Checker.of(*modules, options).check())


def measure(subject: Subject, most: int, seed: int) -> Counter[str]:
    counts, rng = Counter[str](), Random(seed)
    wanted = execute(dimopt.parse(subject.text).operation, None, subject.inputs)
    for line, mutant in edits(subject.text, MUTATIONS, rng):
        if counts["faults"] < most and is_real_fault(mutant, subject, wanted):
            counts["faults"] += 1
            if (said := outcome(subject.text, mutant, seed)) == "differs":
                counts["caught"] += 1
            else:
                click.echo(f"{subject.name}: a fault on line {line} is missed ({said})", err=True)
    distinct = {text: change for change, text in right_changes(subject, rng)}
    distinct.pop(dimopt.parse(subject.text).to_text(), None)
    for text, change in distinct.items():
        counts["right"] += 1
        if (said := outcome(subject.text, text, seed)) != "agrees":
            counts["refused"] += 1
            click.echo(f"{subject.name}: {change} is refused ({said})", err=True)
    return counts


@click.command(help=__doc__)
@click.option("--faults", default=40, show_default=True, help="The most for each program.")
@click.option("--seed", default=0, show_default=True, help="Seed for the mutants and the checks.")
@click.option("--model", type=Path, help="A program to use in place of the built-in ones.")
@click.option("--input", "inputs", type=Path, multiple=True, help="Its next input, a .npy file.")
def main(faults: int, seed: int, model: Path | None, inputs: Sequence[Path]) -> None:
    own = [Subject(str(model), model.read_text(), [*map(np.load, inputs)])] if model else []
    total = Counter[str]()
    click.echo("| Program | Real faults caught | Right changes refused |\n|---|---|---|")
    for subject in own or built_in_subjects():
        total += (counts := measure(subject, faults, seed))
        click.echo(_row(subject.name, counts))
    click.echo(_row("all", total))
    catches = total["caught"] >= LEAST_CAUGHT * total["faults"]
    sys.exit(0 if catches and total["refused"] <= MOST_REFUSED * total["right"] else 1)


def _row(name: str, counts: Counter[str]) -> str:
    return f"| {name} | " + "{caught} of {faults} | {refused} of {right} |".format_map(counts)


if __name__ == "__main__":
    main()
