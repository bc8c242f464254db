"""Runs random pipelines on random valid programs, and checks every step. See docs/fuzzing.md."""

from __future__ import annotations

import gc
import os
import shutil
import sys
import textwrap
from collections import Counter
from pathlib import Path

import click
import run_mlir
from fuzzing.campaign import Tally, run_campaign
from fuzzing.program_fuzzer import ProgramFuzzer
from fuzzing.programs import Flavor

_BATCH = 50


def _section(counts: Counter[str], title: str) -> Counter[str]:
    prefix = f"{title}/"
    return Counter({k.removeprefix(prefix): n for k, n in counts.items() if k.startswith(prefix)})


def _list(title: str, counts: Counter[str]) -> None:
    if counts:
        click.echo(f"\n{title}")
        for name, count in sorted(counts.items()):
            click.echo(f"{count:8}  {name}")


def report(tally: Tally) -> None:
    counts = tally.counts
    _list("Programs that each rewrite changed", _section(counts, "rewrite"))
    click.echo(f"\n{'ran':>8}{'changed':>9}{'refused':>9}  pass")
    for name, runs in sorted(_section(counts, "ran").items()):
        click.echo(f"{runs:8}{counts[f'changed/{name}']:9}{counts[f'refused/{name}']:9}  {name}")
    _list("Programs given to real tools", _section(counts, "tool"))
    _list("Why checks were inconclusive", _section(counts, "inconclusive"))
    checks = _section(counts, "check")
    share = checks["inconclusive"] / max(checks.total(), 1)
    click.echo(
        f"\n{counts['programs']} programs, {checks.total()} checks, "
        f"{checks['inconclusive']} inconclusive ({share:.1%}), {len(tally.findings)} failures"
    )


def save_failures(fuzzer: ProgramFuzzer, tally: Tally, folder: Path, shrinks: bool) -> None:
    groups = tally.by_kind()
    for kind, findings in groups.items():  # All are told first, since shrinking can be slow.
        seeds = " ".join(str(finding.seed) for finding in findings[:8])
        click.echo(f"\n{kind}\n  {len(findings)} times; seeds {seeds}")
    for first, *_ in groups.values():
        case, detail = fuzzer.shrunk(first) if shrinks else (fuzzer.case(first.seed), first.detail)
        command = fuzzer.against or f"dimopt --check-facts -p '{','.join(case.passes)}'"
        header = textwrap.indent(f"{command}\n{detail}", "// ")
        folder.mkdir(parents=True, exist_ok=True)
        (path := folder / f"seed-{case.seed}.mlir").write_text(f"{header}\n{case.text}")
        click.echo(f"wrote {path}")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("-n", "--count", default=1000, help="How many programs.")
@click.option("--seed", default=0, help="The first program's; the others count up from it.")
@click.option("-j", "--jobs", default=os.cpu_count() or 1, help="How many processes.")
@click.option("--against", metavar="COMMAND", help="Test this filter's passes, not dimopt's.")
@click.option(
    "--flavor",
    multiple=True,
    type=click.Choice([flavor.value for flavor in Flavor]),
    help="Only these kinds of program. With --against, `upstream` by default.",
)
@click.option("--iree-opt", metavar="PATH", help="IREE 3.11's, to read outputs with IREE ops.")
@click.option("--compile-every", default=50, help="Try mlir-runner on one program in so many.")
@click.option(
    "--real-passes-every",
    default=3,
    help="Give one program in so many to real passes before dimopt's. 0 gives none.",
)
@click.option("--out", default="build/fuzz", type=Path, help="The folder for failures.")
@click.option("--shrink/--no-shrink", default=True, help="Shrink one failure of each kind.")
def main(
    count: int,
    seed: int,
    jobs: int,
    against: str | None,
    flavor: tuple[str, ...],
    iree_opt: str | None,
    compile_every: int,
    real_passes_every: int,
    out: Path,
    shrink: bool,
) -> None:
    for command in filter(None, (against, iree_opt)):
        if not shutil.which(program := command.split()[0]):
            raise click.UsageError(f"there is no program '{program}'")
    usual = (Flavor.UPSTREAM,) if against else ProgramFuzzer.flavors
    fuzzer = ProgramFuzzer(
        tuple(map(Flavor, flavor)) or usual,
        shutil.which(run_mlir.OPT),
        iree_opt,
        compile_every if shutil.which(run_mlir.RUNNER) else 0,
        against,
        real_passes_every,
    )
    gc.set_threshold(50_000)  # The IR is full of cycles, and frequent collections find few dead.
    batch = max(min(_BATCH, count // (4 * jobs)), 1)
    tally = run_campaign(
        fuzzer, range(seed, seed + count), jobs=jobs, batch=batch, unit="programs", announces=True
    )
    report(tally)
    save_failures(fuzzer, tally, out, shrink)
    sys.exit(bool(tally.findings))


if __name__ == "__main__":
    main()
