"""The `dimopt-run` command."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from typing import Any, NoReturn

import click
import numpy as np

from dimopt.cli import common
from dimopt.files import write_file
from dimopt.interp import Array, Instance, Provider, RunError, Tensor
from dimopt.interp.api import describe_undefined
from dimopt.interp.arguments import output_types
from dimopt.interp.comparison import Tolerances, unexpected
from dimopt.interp.dtypes import SMALL_FLOATS
from dimopt.interp.encoding import as_bytes
from dimopt.interp.limits import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS, Budget
from dimopt.interp.notation import read_values, spell_dtype, spell_value
from dimopt.ir import (
    CallLike,
    Diagnostic,
    FloatType,
    FunctionLike,
    IntegralType,
    Type,
    UsageError,
    element_type,
    functions_in,
)

Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def byte_count(text: str | int) -> int:
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?([kmgt]?)(?:i?b)?", str(text).lower())
    if not match:
        raise ValueError(f"'{text}' is not a size such as 1000000, 512M or 2G")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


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


@click.command("dimopt-run", context_settings=common.SETTINGS)
@click.argument("file", default="-")
@_flag("module", metavar="FILE", help="The file, if it is not given as an argument.")
@_flag("function", metavar="NAME", help="The function to run.")
@_flag(
    "input",
    "inputs",
    multiple=True,
    metavar="VALUE",
    help="The next argument or binding: 32, 2x2xf32=1, '2xi8=1 2', 4xi8=@raw.bin or @array.npy.",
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
    default="1,1,1",
    metavar="X,Y,Z",
    help="The grid of a dispatch that reads its workgroup's id.",
)
@_flag(
    "output",
    "outputs",
    multiple=True,
    metavar="PLACE",
    help="Where the next result goes: @file.npy, @file.bin, +file to append, - to print, or ''.",
)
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
@_flag("expected_rtol", default=1e-5, metavar="X", help="Relative tolerance for all floats.")
@_flag(
    "equality_mode",
    type=click.Choice(["approximate", "exact"]),
    default="approximate",
    help="With exact, floats must have the same bits.",
)
@_flag(
    "output_max_element_count",
    type=click.IntRange(0),
    default=1024,
    metavar="N",
    help="How many elements of a result to print.",
)
@_flag(
    "call-first",
    multiple=True,
    metavar="'NAME VALUE...'",
    help="A call to make beforehand, for what it leaves in the globals.",
)
@_flag(
    "seed",
    type=int,
    metavar="N",
    help="Make up elided resources and external parameters, as the checker does with this seed.",
)
@_flag("ordered", is_flag=True, help="Reduce in source order, as the checker does, not by BLAS.")
@_flag(
    "max-memory",
    type=byte_count,
    default=f"{DEFAULT_MAX_MEMORY >> 30}G",
    metavar="SIZE",
    help="Stop when tensors would take more than this.",
)
@_flag(
    "max-steps",
    type=click.IntRange(1),
    default=DEFAULT_MAX_STEPS,
    metavar="N",
    help="Stop after running this many ops.",
)
@click.option("--device", hidden=True, expose_value=False)  # So that IREE's commands carry over.
@common.plugin_option
@common.debug_option
@common.version_option
def command(**flags: Any) -> int:
    """Runs a function of FILE on numpy, and traps on undefined behaviour.

    With no --function, runs each function that has check ops; if there is none, runs `main` or
    the only public function.
    """
    module = common.load_module(flags["module"] or flags["file"])
    limits = {name: flags[name] for name in ("max_memory", "max_steps")}
    instance = Instance(
        module, ordered=flags["ordered"], provider=_provider(flags["seed"]), **limits
    )
    if flags["function"] is None and (tests := _self_checking(functions_in(module))):
        return _run_tests(instance, tests)
    function, budget = instance.function(flags["function"]), Budget(**limits)
    inputs = [value for text in flags["inputs"] for value in read_values(text, budget)]
    expected = [
        value
        for text in flags["expected"]
        for value in ([None] if text == "(ignored)" else read_values(text, budget))
    ]
    for call in flags["call_first"]:
        name, *values = _words(call)
        given = [value for text in values for value in read_values(text, budget)]
        instance.call(name, given, flags["constants"])
    results = instance.call(function, inputs, flags["constants"], flags["workgroup_count"])
    for name, listed in (("--output", flags["outputs"]), ("--expected_output", expected)):
        if listed and len(listed) != len(results):
            raise UsageError(
                f"@{function.symbol} has {len(results)} outputs, but {len(listed)} {name} are given"
            )
    places = flags["outputs"] or ["" if expected else "-"] * len(results)
    _deliver(function, results, places, flags["output_max_element_count"])
    absolute = {name: flags[name] for name in ("f16", "bf16", "f32", "f64")}
    tolerances = Tolerances(absolute, flags["expected_rtol"])
    is_exact = flags["equality_mode"] == "exact"
    return _judge(results, expected, None if is_exact else tolerances) if expected else 0


def _provider(seed: int | None) -> Provider | None:
    if seed is None:
        return None
    from dimopt.check.data import missing_data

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


def _deliver(
    function: FunctionLike, results: Sequence[Tensor], places: Sequence[str], most: int
) -> None:
    if "-" in places:
        print(f"EXEC @{function.symbol}")
    types = [*output_types(function), *[None] * len(results)]
    for position, (result, place, type_) in enumerate(zip(results, places, types, strict=False)):
        if place == "-":
            print(f"result[{position}]: {_spell_result(result, type_, most)}")
        elif place:
            if not result.is_defined:
                message = f"@{function.symbol} {describe_undefined(position, result)}"
                common.report(Diagnostic("warning", function.location, message))
            _save(result, place)


def _spell_result(result: Tensor, type_: Type | None, most: int) -> str:
    element = type_ and element_type(type_)
    is_known = isinstance(element, IntegralType | FloatType)
    text = spell_value(result, str(element) if is_known else spell_dtype(result.dtype), most)
    return text if is_known and element is type_ else f"hal.buffer_view\n{text}"


def _save(result: Tensor, place: str) -> None:
    path, data = place[1:], result.data
    if place[0] not in "@+" or not path:
        raise UsageError(f"an output goes to @file, +file or -, not to '{place}'")
    if data.dtype == object:
        raise UsageError(f"cannot save integers of more than 64 bits to '{path}'; print them")
    chunks = _npy_chunks(data) if path.endswith(".npy") else [as_bytes(data).data]
    if place[0] == "@":
        write_file(path, *chunks)
    else:
        with open(path, "ab") as file:
            file.writelines(chunks)


def _npy_chunks(data: Array) -> list[memoryview]:
    """The header and the elements, with no copy of a large result."""
    data = np.asarray(data, order="C")
    if data.dtype.name in SMALL_FLOATS.values():  # The format has no name for these types.
        data = data.view(f"V{data.itemsize}")
    header = BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(data))
    return [header.getbuffer(), data.reshape(-1).view(np.uint8).data]


def _judge(
    results: Sequence[Tensor], expected: Sequence[Array | None], tolerances: Tolerances | None
) -> int:
    status = 0
    for position, (result, wanted) in enumerate(zip(results, expected, strict=True)):
        if wanted is not None and (reason := unexpected(result, wanted, tolerances)):
            print(f"[FAILED] result[{position}]: {reason}")
            status = common.FAILED
    if not status:
        print("[SUCCESS] all function outputs matched their expected values.")
    return status


def main() -> NoReturn:
    common.run_command(command)
