"""Programs of any size, each large in one way. All have a `@main` of one `index` that can run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from dimopt.passes.table import pass_names

_OPTIONS = {
    "assume-dims": "multiple-of=4",
    "continuous-tile": "target-sizes=2",
    "continuous-tile-sizes": "dimension=0 target-size=4",
    "multiway-split": "dimension=0 chunk-sizes=2",
}

_ROW = "tensor<?xf32>"
_START = f"""\
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c4 = arith.constant 4 : index
%one = arith.constant 1.0 : f32
%small = arith.remui %n, %c4 : index
%some = arith.addi %small, %c1 : index
%size = arith.muli %some, %c4 : index
%is_small = arith.cmpi ult, %n, %c4 : index
%empty = tensor.empty(%size) : {_ROW}
%row = linalg.fill ins(%one : f32) outs(%empty : {_ROW}) -> {_ROW}
"""
_SCRIPT = """\
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %ops = transform.structured.match ops{["linalg.add"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tiles, %loops = transform.structured.tile_using_for %ops tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""


def every_pass() -> dict[str, str]:
    """Each pass by name, as a pipeline with the options that it cannot do without."""
    return {
        name: f"{name}{{{_OPTIONS[name]}}}" if name in _OPTIONS else name
        for name in pass_names()
        if name != "transform-preload-library"  # It reads other files, not the module.
    }


def _main(lines: Iterable[str], result: str, type_: str = "index", before: str = "") -> str:
    body = _START + "\n".join(lines)
    head = f"func.func @main(%n: index) -> {type_}"
    return f"{before}{head} {{\n{body}\nreturn {result} : {type_}\n}}\n{_SCRIPT}"


def _chain(count: int, first: str, links: Sequence[str], type_: str = "index") -> str:
    """Each link uses `{x}`, the result of the one before. Whole rounds of `links` are made."""
    names = [first, *(f"%v{i}" for i in range(count + -count % len(links)))]
    lines = (
        f"{name} = {links[i % len(links)].replace('{x}', names[i])}"
        for i, name in enumerate(names[1:])
    )
    return _main(lines, names[-1], type_)


def arith_chain(count: int) -> str:
    links = ("addi {x}, %size", "muli {x}, %c4", "remui {x}, %some", "maxsi {x}, %c1")
    return _chain(count, "%size", [f"arith.{link} : index" for link in links])


def affine_chain(count: int) -> str:
    links = (
        "affine.apply affine_map<()[a, b] -> (a * 3 + b)>()[{x}, %size]",
        "affine.apply affine_map<()[a] -> (a floordiv 2)>()[{x}]",
        "affine.apply affine_map<()[a] -> (a mod 1000)>()[{x}]",
    )
    return _chain(count, "%size", links)


def tensor_chain(count: int) -> str:
    links = (
        f"tensor.extract_slice {{x}}[0] [%size] [1] : {_ROW} to {_ROW}",
        f"tensor.insert %one into {{x}}[%c0] : {_ROW}",
        f"tensor.expand_shape {{x}} [[0, 1]] output_shape [%some, 4] : {_ROW} into tensor<?x4xf32>",
        f"tensor.collapse_shape {{x}} [[0, 1]] : tensor<?x4xf32> into {_ROW}",
        f"tensor.insert_slice {{x}} into %row[0] [%size] [1] : {_ROW} into {_ROW}",
    )
    return _chain(count, "%row", links, _ROW)


def linalg_chain(count: int) -> str:
    link = f"linalg.add ins({{x}}, %row : {_ROW}, {_ROW}) outs({{x}} : {_ROW}) -> {_ROW}"
    return _chain(count, "%row", [link], _ROW)


def loop_chain(count: int) -> str:
    link = """scf.for %i = %c0 to %some step %c1 iter_args(%sum = {x}) -> index {
      %more = arith.addi %sum, %i : index
      scf.yield %more : index
    }"""
    return _chain(count // 3, "%size", [link])


def block_chain(count: int) -> str:
    last = count // 2
    lines = [
        f"^b{i}(%a{i}: index):\n%s{i} = arith.addi %a{i}, %c4 : index\n"
        f"cf.cond_br %is_small, ^b{i + 1}(%s{i} : index), ^b{last}(%a{i} : index)"
        for i in range(last)
    ]
    return _main(["cf.br ^b0(%size : index)", *lines, f"^b{last}(%end: index):"], "%end")


def many_uses(count: int) -> str:
    """One tensor, its size and a few constants are each used by a share of all the ops."""
    lines = [
        f"%d{i} = tensor.dim %row, %c0 : {_ROW}\n%k{i} = arith.constant {i} : index\n"
        f"%p{i} = arith.muli %d{i}, %k{i} : index\n%s{i + 1} = arith.xori %s{i}, %p{i} : index"
        for i in range(count // 4)
    ]
    return _main(["%s0 = arith.addi %n, %n : index", *lines], f"%s{count // 4}")


def wide_module(count: int) -> str:
    """Many small functions, each with a variable of its own, all called from one."""
    numbers = range(count // 10)
    functions = "".join(
        f"util.global private mutable @g{i} = {i} : index\n"
        f"func.func private @f{i}(%n: index) -> index {{\n%c4 = arith.constant 4 : index\n"
        f"%old = util.global.load @g{i} : index\n%size = arith.muli %old, %c4 : index\n"
        f"%new = arith.addi %size, %n : index\nutil.global.store %new, @g{i} : index\n"
        "return %new : index\n}\n"
        for i in numbers
    )
    calls = (f"%r{i + 1} = func.call @f{i}(%r{i}) : (index) -> index" for i in numbers)
    lines = ["%r0 = arith.addi %size, %size : index", *calls]
    return _main(lines, f"%r{len(numbers)}", before=functions)


def nest(depth: int) -> str:
    """Loops and conditionals inside one another, each of which runs once, around a linalg op."""
    text = f"%t{depth} = linalg.add ins(%row, %row : {_ROW}, {_ROW}) outs(%row : {_ROW}) -> {_ROW}"
    for level in reversed(range(depth)):
        inner = f"{text}\nscf.yield %t{level + 1} : {_ROW}\n}}"
        if level % 2:
            text = f"scf.if %is_small -> {_ROW} {{\n{inner} else {{ scf.yield %row : {_ROW} }}"
        else:
            loop = f"scf.for %i{level} = %c0 to %some step %c4 iter_args(%a{level} = %row)"
            text = f"{loop} -> {_ROW} {{\n{inner}"
        text = f"%t{level} = {text}"
    return _main([text], "%t0", _ROW)


SHAPES: dict[str, Callable[[int], str]] = {
    "arith": arith_chain,
    "affine": affine_chain,
    "tensor": tensor_chain,
    "linalg": linalg_chain,
    "loops": loop_chain,
    "blocks": block_chain,
    "uses": many_uses,
    "wide": wide_module,
}
"""Each takes about how many ops to make."""


def hex_constant(size: int) -> str:
    """A file of about `size` bytes, nearly all of them in one `dense<"0x...">`."""
    return _constant(f'dense<"0x{_digits(size)}">', size)


def resource(size: int) -> str:
    blobs = f'{{-# dialect_resources: {{builtin: {{weights: "0x04000000{_digits(size)}"}}}} #-}}\n'
    return _constant("dense_resource<weights>", size) + blobs


def _digits(size: int) -> str:
    return "0000803F00000040" * (size // 16)


def _constant(value: str, size: int) -> str:
    type_ = f"tensor<{size // 16 * 2}xf32>"
    return _main([f"%weights = arith.constant {value} : {type_}"], "%weights", type_)
