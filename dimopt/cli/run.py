"""The `dimopt-run` command."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NoReturn

import click

from dimopt.cli import common, outputs
from dimopt.cli.common import Decorator, byte_count, section
from dimopt.cli.flagfile import expand_flagfiles
from dimopt.cli.tracing import tracing
from dimopt.interp import Instance, Provider, RunError, Signature, Tensor
from dimopt.interp.arguments import output_types
from dimopt.interp.comparison import Tolerances, unexpected
from dimopt.interp.debugging import NonFiniteTrap
from dimopt.interp.limits import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS
from dimopt.interp.notation import ValueReader
from dimopt.interp.parameters import load_parameters
from dimopt.ir import CallLike, FunctionLike, UsageError, functions_in

# Any of these asks for one call of one function, and not for the file's self-checks.
_FLAGS_OF_A_CALL = (
    "function",
    "inputs",
    "constants",
    "workgroup_count",
    "call_first",
    "outputs",
    "expected",
)


class RunCommand(common.GroupedCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*expand_flagfiles(args)])


def push_constant(text: str) -> int:
    return int(text, 16 if "0x" in text else 10)


def _grid(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[0-9]{1,9}([,x][0-9]{1,9}){0,2}", text):
        raise ValueError(f"'{text}' is not up to three counts such as 4,2,1")
    return (*map(int, re.split("[,x]", text)), 1, 1)[:3]


def _flag(name: str, *more: str, **settings: Any) -> Decorator:
    """An option that, like IREE's, may be spelled with `_` or with `-`."""
    spellings = dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}"])
    return click.option(*spellings, *more, show_default="default" in settings, **settings)


def _threshold(type_: str, default: float) -> Decorator:
    return _flag(
        f"expected_{type_}_threshold",
        type_,
        default=default,
        metavar="X",
        help=f"Absolute tolerance for {type_}.",
    )


@click.command("dimopt-run", cls=RunCommand, context_settings=common.SETTINGS)
@click.argument("file", default="-")
@section("What to run")
@_flag("module", metavar="FILE", help="The file, if it is not given as an argument.")
@_flag("function", metavar="NAME", help="The function to run.")
@_flag("flagfile", metavar="FILE", expose_value=False, help="Read more flags, one to a line.")
@_flag(
    "call-first",
    multiple=True,
    metavar="'NAME VALUE...'",
    help="Make this call beforehand, for what it leaves in the globals.",
)
@_flag("ordered", is_flag=True, help="Add up sums in the order of the source, and not with BLAS.")
@section("Inputs")
@_flag(
    "input",
    "inputs",
    multiple=True,
    metavar="VALUE",
    help="The next argument or binding: 32, 2x2xf32=1, '2xi8=1 2', 4xi8=@raw.bin or @array.npy. "
    "@arrays.npz gives all of its arrays, and @arrays.npz:NAME gives one.",
)
@_flag(
    "parameters",
    multiple=True,
    metavar="[SCOPE=]FILE",
    help="Load external weights from a .safetensors or .irpa file.",
)
@_flag(
    "seed",
    type=int,
    metavar="N",
    help="Make up the weights that no file holds, as dimopt-check does with this seed.",
)
@_flag(
    "constant",
    "constants",
    multiple=True,
    type=push_constant,
    metavar="N",
    help="The next push constant of a dispatch.",
)
@_flag(
    "workgroup_count",
    type=_grid,
    metavar="X,Y,Z",
    help="The grid of a dispatch. By default it is the one that the file states, or 1,1,1.",
)
@section("Outputs")
@_flag(
    "output",
    "outputs",
    multiple=True,
    type=outputs.place,
    metavar="PLACE",
    help="Where the next result goes: @file.npy, @file.bin, +file to append, - to print, or '' to "
    "drop it. A lone @file.npz takes all the results.",
)
@_flag(
    "output_max_element_count",
    type=click.IntRange(0),
    default=1024,
    metavar="N",
    help="How many elements of a value to print.",
)
@section("Expected outputs")
@_flag(
    "expected_output",
    "expected",
    multiple=True,
    metavar="VALUE",
    help="What the next result should be, or (ignored).",
)
@_threshold("f16", 1e-3)
@_threshold("bf16", 1e-2)
@_threshold("f32", 1e-4)
@_threshold("f64", 1e-4)
@_flag("expected_rtol", default=1e-5, metavar="X", help="Relative tolerance for those four types.")
@_flag(
    "equality_mode",
    type=click.Choice(["approximate", "exact"]),
    default="approximate",
    help="With exact, floats must have the same bits.",
)
@section("Looking inside a run")
@_flag(
    "trace",
    multiple=True,
    metavar="WHAT",
    help="Print intermediate values, chosen by name (%12), by line (40 or 40-60) or by op "
    "(linalg.matmul, 'linalg.*').",
)
@_flag("trace-file", metavar="FILE.npz", help="Save the traced values instead of printing them.")
@_flag("stop-on-nan", is_flag=True, help="Stop at the op that makes the first NaN or infinity.")
@section("Limits")
@_flag(
    "vscale",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="The factor by which each scalable axis of a vector is multiplied.",
)
@_flag(
    "max-memory",
    type=byte_count,
    default=f"{DEFAULT_MAX_MEMORY >> 30}G",
    metavar="SIZE",
    help="Stop when the tensors would take more than this.",
)
@_flag(
    "max-steps",
    type=click.IntRange(1),
    default=DEFAULT_MAX_STEPS,
    metavar="N",
    help="Stop after running this many ops.",
)
@_flag("device", hidden=True, expose_value=False)  # So that IREE's commands carry over.
@_flag("module_mode", hidden=True, expose_value=False)
@_flag("parameter_mode", hidden=True, expose_value=False)
@section("General")
@common.plugin_option
@common.debug_option
@common.version_option
def command(**flags: Any) -> int:
    """Runs a function of FILE with numpy, and stops at undefined behaviour.

    It takes the flags and the values of iree-run-module. With no --function it runs `main`, or the
    only public function. Given no inputs or outputs, it runs the functions that have check ops, if
    there are any.

    \b
    Example:
      dimopt-run model.mlir --parameters=model=weights.safetensors \\
          --input=@tokens.npy --input=1x40xi64=1 --output=@logits.npy
    """
    if flags["trace_file"] and not flags["trace"]:
        raise UsageError("--trace-file needs a --trace that says which values to save")
    module = common.load_module(flags["module"] or flags["file"])
    instance = Instance(
        module,
        ordered=flags["ordered"],
        provider=load_parameters(flags["parameters"], _made_up_data(flags["seed"])),
        max_memory=flags["max_memory"],
        max_steps=flags["max_steps"],
        vscale=flags["vscale"],
        output=sys.stdout,
    )
    with ExitStack() as stack:
        if flags["trace"]:
            most = flags["output_max_element_count"]
            stack.enter_context(tracing(instance, flags["trace"], flags["trace_file"], most))
        if flags["stop_on_nan"]:  # After the tracer, which then shows the guilty value too.
            stack.enter_context(instance.listening(NonFiniteTrap()))
        is_a_call = any(flags[name] not in (None, ()) for name in _FLAGS_OF_A_CALL)
        if not is_a_call and (tests := _self_checking(functions_in(module))):
            return _run_tests(instance, tests)
        return _run_function(instance, instance.function(flags["function"]), flags)


def _run_function(instance: Instance, function: FunctionLike, flags: dict[str, Any]) -> int:
    inputs = _read_inputs(instance, function, flags["inputs"])
    expected = _read_expected(instance, function, flags["expected"])
    for call in flags["call_first"]:
        name, *texts = _words(call)
        first = instance.function(name)
        instance.call(first, _read_inputs(instance, first, texts), flags["constants"])
    results = instance.call(function, inputs, flags["constants"], flags["workgroup_count"])
    places = outputs.spread(flags["outputs"], len(results))
    for name, listed in (("--output", places), ("--expected_output", expected)):
        if listed and len(listed) != len(results):
            raise UsageError(
                f"@{function.symbol} has {len(results)} outputs, but {len(listed)} {name} are given"
            )
    places = places or [outputs.DROP if expected else outputs.PRINT] * len(results)
    outputs.deliver(function, results, places, flags["output_max_element_count"])
    absolute = {name: flags[name] for name in ("f16", "bf16", "f32", "f64")}
    tolerances = Tolerances(absolute, flags["expected_rtol"])
    is_exact = flags["equality_mode"] == "exact"
    return _judge(results, expected, None if is_exact else tolerances) if expected else 0


def _read_inputs(instance: Instance, function: FunctionLike, texts: Sequence[str]) -> list[Tensor]:
    reader = ValueReader(instance.budget)
    inputs = reader.read_all(texts, [each.type for each in Signature(function).data_arguments])
    _warn_of_unread(reader)
    return inputs


def _read_expected(
    instance: Instance, function: FunctionLike, texts: Sequence[str]
) -> list[Tensor | None]:
    reader, types = ValueReader(instance.budget), output_types(function)
    expected: list[Tensor | None] = []
    for text in texts:
        is_ignored = text == "(ignored)"
        expected += [None] if is_ignored else reader.read(text, *types[len(expected) :][:1])
    _warn_of_unread(reader)
    return expected


def _warn_of_unread(reader: ValueReader) -> None:
    for path, count in reader.unread().items():
        hint = f"; '*{path}' reads all of its arrays" if path.endswith(".npy") else ""
        common.report(f"dimopt-run: warning: the last {count} bytes of '{path}' are unused{hint}")


def _made_up_data(seed: int | None) -> Provider | None:
    if seed is None:
        return None
    from dimopt.check.run.missing_data import missing_data

    return partial(missing_data, seed)


def _words(call: str) -> list[str]:
    try:
        return shlex.split(call) or [""]
    except ValueError as error:
        raise UsageError(f"cannot read the call '{call}': {error}") from None


def _self_checking(functions: Sequence[FunctionLike]) -> list[FunctionLike]:
    """Those that take nothing and reach a check op, but for private ones that others call."""
    checking = {f for f in functions if any(op.name.startswith("check.") for op in f.walk())}
    if not checking:
        return []
    callees = {f: {call.target() for call in f.find(CallLike)} for f in functions}
    while callers := {f for f in functions if f not in checking and callees[f] & checking}:
        checking |= callers
    called = set().union(*callees.values())
    return [
        f
        for f in functions
        if f in checking
        and f.symbol
        and not f.function_type.inputs
        and (f.is_public or f not in called)
    ]


def _run_tests(instance: Instance, tests: Sequence[FunctionLike]) -> int:
    status = 0
    for function in tests:
        try:
            instance.call(function)
        except RunError as error:
            print(f"FAIL @{function.symbol}", flush=True)
            common.report(error)
            status = common.FAILED
        else:
            print(f"PASS @{function.symbol}", flush=True)
    return status


def _judge(
    results: Sequence[Tensor], expected: Sequence[Tensor | None], tolerances: Tolerances | None
) -> int:
    status = 0
    for position, (result, wanted) in enumerate(zip(results, expected, strict=True)):
        if wanted is not None and (reason := unexpected(result, wanted.data, tolerances)):
            print(f"[FAILED] result[{position}]: {reason}")
            status = common.FAILED
    if not status:
        print("[SUCCESS] all function outputs matched their expected values.")
    return status


def main() -> NoReturn:
    common.run_command(command)
