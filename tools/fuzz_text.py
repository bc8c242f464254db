"""Mutates the project's own test files, and looks for any outcome but output or a located error."""

from __future__ import annotations

import gc
import re
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

import click
from fuzzing import peers
from fuzzing.campaign import Finding, Tally, run_campaign
from fuzzing.mutations import mutant
from fuzzing.novelty import is_novel
from fuzzing.outcomes import Fault, Trial, choose_trial, judge

from dimopt.delta import minimize_list
from dimopt.ir import Operation

_BATCH = 1000


def try_seeds(
    seeds: range,
    peer: str | None = None,
    others: Sequence[str] = (),
    is_thorough: bool = False,
    hunts: bool = False,
) -> Tally:
    tally = Tally()
    verdicts = []
    for seed in seeds:
        text = mutant(seed)
        tally.counts["mutants"] += 1
        trial = choose_trial(text, Random(seed), is_thorough or hunts)
        try:
            outcome = judge(
                text, trial._replace(is_wanted=is_novel) if hunts else trial, tally.counts
            )
        except Fault as fault:
            tally.findings.append(Finding(fault.kind, seed, text, fault.detail))
            continue
        if outcome is None:
            tally.counts["like an earlier one"] += 1
            continue
        is_accepted = isinstance(outcome, Operation)
        tally.counts["accepted" if is_accepted else "refused"] += 1
        # Only a text that is accepted can show a gap in the verifier.
        is_sampled = is_thorough or (seed % 4 == 0 and not hunts)
        if peer and (is_accepted or is_sampled) and peers.is_comparable(text):
            verdicts.append(peers.Verdict(seed, text, outcome))
    if peer:
        tally.counts["compared with mlir-opt"] += len(verdicts)
        tally.findings += peers.differences(verdicts, peer, others)
    return tally


def _shrunk(finding: Finding, trial: Trial) -> Finding:
    def fails(text: str) -> bool:
        try:
            judge(text, trial, Counter())
        except Fault as fault:
            return fault.kind == finding.kind
        return False

    if finding.kind.startswith(("too slow", *peers.DIFFERENCES)):
        return finding
    text = finding.text
    for piece in (r".*\n|.+", r"\s*(?:[\w.%@#!^]+|\S)|\s+"):  # Lines, and then tokens.
        text = "".join(minimize_list(re.findall(piece, text), lambda kept: fails("".join(kept))))
    return finding._replace(text=text)


def _save(finding: Finding, folder: Path) -> Path:
    notes = f"{finding.kind}\n{finding.detail}".splitlines()
    path = folder / f"{re.sub(r'[^A-Za-z]+', '-', finding.kind)[:60]}-{finding.seed}.mlir"
    folder.mkdir(parents=True, exist_ok=True)
    text = "".join(f"// {line}\n" for line in notes) + finding.text
    path.write_bytes(text.encode("utf-8", "surrogateescape"))
    return path


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--count", "-n", default=10_000, help="How many mutants to try.")
@click.option("--seed", default=0, help="The first mutant's seed; the others follow it.")
@click.option("--jobs", "-j", default=2, help="How many processes to use.")
@click.option("--thorough", is_flag=True, help="Give each accepted mutant every syntax and pass.")
@click.option("--hunt", is_flag=True, help="Be thorough with new kinds of op, and skip the rest.")
@click.option("--peer", default="mlir-opt-22", help="The tool to compare with, if it is installed.")
@click.option(
    "--other-era",
    "others",
    multiple=True,
    default=["mlir-opt-19"],
    help="A tool whose acceptance excuses a difference.",
)
@click.option("--differences", is_flag=True, help="List and save the allowed differences too.")
@click.option("--shrink/--no-shrink", default=True, help="Cut each finding down before saving it.")
@click.option("--out", type=Path, default="build/fuzz-text", help="Where findings are saved.")
def main(
    count: int,
    seed: int,
    jobs: int,
    thorough: bool,
    hunt: bool,
    peer: str,
    others: tuple[str, ...],
    differences: bool,
    shrink: bool,
    out: Path,
) -> None:
    gc.set_threshold(50_000, 20, 100)
    installed = [*filter(None, map(shutil.which, others))]
    work = partial(
        try_seeds, peer=shutil.which(peer), others=installed, is_thorough=thorough, hunts=hunt
    )
    tally = run_campaign(work, range(seed, seed + count), jobs=jobs, batch=_BATCH, unit="mutants")
    faults = 0
    for kind, found in sorted(tally.by_kind().items()):
        is_allowed = kind.startswith(peers.ALLOWED)
        if is_allowed:
            tally.counts[kind.partition(":")[0]] += len(found)
        else:
            faults += len(found)
        if differences or not is_allowed:
            trial = choose_trial(found[0].text, Random(found[0].seed), thorough or hunt)
            shrunk = _shrunk(found[0], trial) if shrink else found[0]
            click.echo(f"{len(found):7,}  {ascii(kind)[1:-1]}\n{'':9}{_save(shrunk, out)}")
    for what, number in [*sorted(tally.counts.items()), ("faults", faults)]:
        click.echo(f"{number:7,}  {what}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
