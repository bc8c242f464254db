"""Compiles a function with LLVM's own tools, and runs or times it: an oracle for `dimopt-run`.

    python tools/run_mlir.py program.mlir 25x34xf32 weights.npy index=5 [--repeats N]

The outputs are the function's results, and then the last contents of its memref arguments.
Arrays cross as raw bytes on the runner's standard input and output.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import ArrayLike, NDArray

from dimopt.interp.dtypes import dtype_of, wrap
from dimopt.ir import (
    F64,
    INDEX,
    FunctionType,
    IntegralType,
    MemRefType,
    Source,
    Type,
    element_type,
    shapes_compatible,
)
from dimopt.syntax import Parser
from dimopt.syntax.aliases import FileTables

OPT, RUNNER = "mlir-opt-22", "mlir-runner-22"

_GENERIC = "--mlir-print-op-generic"
_BUFFERIZE = [
    "--convert-elementwise-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map",
]
_OPTIMIZE = ["--canonicalize", "--cse", "--canonicalize", "--fold-memref-alias-ops"]
_TO_LLVM = """
    --expand-realloc --convert-bufferization-to-memref
    --convert-linalg-to-loops --lower-vector-mask --convert-vector-to-scf=full-unroll
    --scf-forall-to-for --expand-strided-metadata --affine-expand-index-ops --lower-affine
    --convert-scf-to-cf --arith-expand --convert-math-to-funcs --convert-math-to-llvm
    --convert-math-to-libm --convert-vector-to-llvm --convert-arith-to-llvm
    --finalize-memref-to-llvm --convert-func-to-llvm --convert-index-to-llvm --convert-cf-to-llvm
    --convert-ub-to-llvm --reconcile-unrealized-casts
""".split()  # noqa: SIM905

_DRIVER = """
func.func private @read(i32, index, index) -> index
func.func private @write(i32, index, index) -> index
func.func private @rtclock() -> f64
func.func @driver() {{
  %stdin = arith.constant 0 : i32
  %stdout = arith.constant 1 : i32
  {}
  return
}}
"""


class ToolError(Exception):
    """One of LLVM's tools refused the program, or the program crashed."""


class Run(NamedTuple):
    outputs: list[NDArray[Any]]
    seconds: float | None
    """The best time of a call, if it was timed."""


def _call(command: Sequence[str], given: bytes) -> bytes:
    """Input and output are files, so that one `read` or `write` moves a whole array."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(given)
        stdin.seek(0)
        done = subprocess.run(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
            timeout=300,
            check=False,
        )
        stdout.seek(0)
        printed = stdout.read()
    if done.returncode:
        said = (done.stderr or printed)[:1500].decode(errors="replace")
        raise ToolError(f"{command[0]} exited with {done.returncode}: {said}")
    return printed


def opt(text: str, *flags: str) -> str:
    """What mlir-opt prints."""
    return _call([OPT, *flags], text.encode()).decode()


def _type_at(text: str) -> Type:
    return Parser(FileTables(Source("<type>", text)), text).type()


def _signature(generic_text: str, function: str) -> FunctionType:
    pattern = rf'"func.func".*function_type = (.*sym_name = "{re.escape(function)}")'
    if not (found := re.search(pattern, generic_text)):
        raise ToolError(f"there is no function @{function}")
    signature = _type_at(found[1])
    assert isinstance(signature, FunctionType)
    return signature


class _Driver:
    """Writes the function that feeds the payload and sends back what it gives."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.sent: list[MemRefType] = []

    def value(self, op: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {op}")
        return f"%v{len(self.lines) - 1}"

    def index(self, number: int) -> str:
        return self.value(f"arith.constant {number} : index")

    def _transfer(self, function: str, buffer: str, type_: MemRefType, sizes: list[str]) -> None:
        count = self.index(dtype_of(type_.element).itemsize)
        for size in sizes:
            count = self.value(f"arith.muli {count}, {size} : index")
        start = self.value(f"memref.extract_aligned_pointer_as_index {buffer} : {type_} -> index")
        file = "%stdin" if function == "read" else "%stdout"
        self.value(
            f"func.call @{function}({file}, {start}, {count}) : (i32, index, index) -> index"
        )

    def receive(self, type_: Type, shape: Sequence[int]) -> str:
        whole = MemRefType(shape, element_type(type_))
        buffer = self.value(f"memref.alloc() {{alignment = 64}} : {whole}")
        self._transfer("read", buffer, whole, [*map(self.index, shape)])
        if isinstance(type_, MemRefType):
            return self.value(f"memref.cast {buffer} : {whole} to {type_}")
        return self.value(f"memref.load {buffer}[] : {whole}")

    def _boxed(self, value: str, type_: Type) -> tuple[str, MemRefType]:
        box = self.value(f"memref.alloca() : memref<{type_}>")
        self.lines.append(f"memref.store {value}, {box}[] : memref<{type_}>")
        return box, MemRefType((), type_)

    def send(self, value: str, type_: Type) -> None:
        """The sizes go first, and then the elements, copied to lie side by side."""
        if not isinstance(type_, MemRefType):
            value, type_ = self._boxed(value, type_)
        sizes = [
            self.value(f"memref.dim {value}, {self.index(n)} : {type_}") for n in range(type_.rank)
        ]
        for size in sizes:
            self._transfer("write", *self._boxed(size, INDEX), [])
        dense = MemRefType(type_.shape, type_.element)
        dynamic = ", ".join(sizes[axis] for axis in dense.dynamic_axes)
        copy = self.value(f"memref.alloc({dynamic}) : {dense}")
        self.lines.append(f"linalg.copy ins({value} : {type_}) outs({copy} : {dense})")
        self._transfer("write", copy, dense, sizes)
        self.sent.append(dense)

    def time(self, call: str, repeats: int, calls: int) -> None:
        zero, one, type_ = self.index(0), self.index(1), MemRefType([repeats], F64)
        times = self.value(f"memref.alloc() : {type_}")
        self.lines.append(f"scf.for %repeat = {zero} to {self.index(repeats)} step {one} {{")
        end, before = self.index(calls), self.value("func.call @rtclock() : () -> f64")
        self.lines.append(f"scf.for %call = {zero} to {end} step {one} {{ {call} }}")
        after = self.value("func.call @rtclock() : () -> f64")
        taken = self.value(f"arith.subf {after}, {before} : f64")
        self.lines.append(f"memref.store {taken}, {times}[%repeat] : {type_} }}")
        self.send(times, type_)

    def decode(self, data: bytes) -> list[NDArray[Any]]:
        arrays, offset = [], 0
        for type_ in self.sent:
            shape = np.frombuffer(data, np.int64, type_.rank, offset)
            offset += shape.nbytes
            flat = np.frombuffer(data, dtype_of(type_.element), prod(shape), offset)
            offset += flat.nbytes
            if isinstance(type_.element, IntegralType) and type_.element.width > 1:
                flat = wrap(flat, type_.element)  # LLVM leaves the spare bits of a byte open.
            arrays.append(flat.reshape(shape))
        return arrays


def _execute(text: str, function: str, given: bytes) -> bytes:
    # Inlined, the payload would see the driver's constant sizes, or be optimized away.
    name = f'sym_name = "{function}"'
    lowered = opt(text, *_TO_LLVM, _GENERIC).replace(name, f"no_inline, {name}")
    libraries = Path(shutil.which(RUNNER) or RUNNER).resolve().parent.parent / "lib"
    support = [str(path) for path in sorted(libraries.glob("libmlir_c_runner_utils.so*"))[:1]]
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
        file.write(lowered)
        file.flush()
        flags = ["-O3", "-e", "driver", "--entry-point-result=void"]
        return _call([RUNNER, file.name, *flags, f"--shared-libs={','.join(support)}"], given)


def run(
    text: str,
    inputs: Sequence[ArrayLike],
    function: str = "main",
    repeats: int = 0,
    *,
    calls: int = 1,
    optimize: bool = False,
) -> Run:
    """With `repeats`, also times that many rounds of `calls` calls each."""
    text = opt(text, "--test-transform-dialect-erase-schedule", _GENERIC)
    in_place = [isinstance(type_, MemRefType) for type_ in _signature(text, function).inputs]
    text = opt(text, *_BUFFERIZE, *(_OPTIMIZE if optimize else ()), _GENERIC)
    signature = _signature(text, function)
    if len(inputs) != len(signature.inputs):
        raise ToolError(f"@{function} takes {len(signature.inputs)} inputs, not {len(inputs)}")
    driver, arguments, given = _Driver(), [], []
    for type_, each in zip(signature.inputs, inputs, strict=True):
        array = np.asarray(each).astype(dtype_of(element_type(type_)))
        if not shapes_compatible(type_.shape if isinstance(type_, MemRefType) else (), array.shape):
            raise ToolError(f"an input of shape {array.shape} does not fit {type_}")
        arguments.append(driver.receive(type_, array.shape))
        given.append(array.tobytes())
    call = f'func.call @"{function}"({", ".join(arguments)}) : {signature}'
    driver.lines.append(
        f"%results:{len(signature.results)} = {call}" if signature.results else call
    )
    for number, type_ in enumerate(signature.results):
        driver.send(f"%results#{number}", type_)
    for argument, type_, is_output in zip(arguments, signature.inputs, in_place, strict=True):
        if is_output:
            driver.send(argument, type_)
    if repeats:
        driver.time(call, repeats, calls)
    head, opener, rest = text.partition("({\n")
    program = head + opener + _DRIVER.format("\n  ".join(driver.lines)) + rest
    outputs = driver.decode(_execute(program, function, b"".join(given)))
    return Run(outputs[:-1], float(outputs[-1].min()) / calls) if repeats else Run(outputs, None)


def make_input(spec: str, generator: np.random.Generator) -> NDArray[Any]:
    """`x.npy`, `3xf32=1,2,3`, `index=5`, or `3x4xf32` for small integers, whose sums are exact."""
    if spec.endswith(".npy"):
        return np.asarray(np.load(spec))
    written, _, listed = spec.partition("=")
    *sizes, element = re.split(r"(?<=\d)x", written)
    shape, dtype = tuple(map(int, sizes)), dtype_of(_type_at(element))
    if not listed:
        return np.asarray(generator.integers(-9, 10, shape)).astype(dtype)
    return np.resize(np.array(listed.split(","), float), shape).astype(dtype)


@click.command(help=__doc__)
@click.argument("program", type=click.File())
@click.argument("inputs", nargs=-1)
@click.option("--function", default="main", show_default=True)
@click.option("--repeats", default=0, help="Time this many calls, and print the best.")
def main(program: Any, inputs: Sequence[str], function: str, repeats: int) -> None:
    generator = np.random.default_rng(0)
    arrays = [make_input(spec, generator) for spec in inputs]
    try:
        outputs, seconds = run(program.read(), arrays, function, repeats, optimize=repeats > 0)
    except ToolError as error:
        raise click.ClickException(str(error)) from None
    for output in outputs:
        click.echo(output)
    if seconds is not None:
        click.echo(f"best {seconds * 1e6:.2f} us")


if __name__ == "__main__":
    main()
