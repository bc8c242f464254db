"""Programs of any size, each large in one way. All have a `@main` of one `index` that can run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from dimopt.passes.table import pass_names

_OPTIONS = {
    "specialize-dims": "sizes=s0:8",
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


def generate_chain(count: int) -> str:
    link = f"""tensor.generate %size {{{{
    ^bb0(%i: index):
      %here = tensor.extract {{x}}[%i] : {_ROW}
      %first = tensor.extract {{x}}[%c0] : {_ROW}
      %product = arith.mulf %here, %first : f32
      tensor.yield %product : f32
    }} : {_ROW}""".replace("{{", "{")
    return _chain(count // 5, "%row", [link], _ROW)


def growing_chain(count: int) -> str:
    """Each size is a sum of the one before, and is read."""
    pad = f"{{ ^bb0(%i: index): tensor.yield %one : f32 }} : {_ROW} to {_ROW}"
    lines = [
        f"%p{i} = tensor.pad %t{i} low[%small] high[1] {pad}\n"
        f"%t{i + 1} = tensor.concat dim(0) %p{i}, %row : ({_ROW}, {_ROW}) -> {_ROW}\n"
        f"%d{i} = tensor.dim %t{i + 1}, %c0 : {_ROW}\n%s{i + 1} = arith.xori %s{i}, %d{i} : index"
        for i in range(count // 5)
    ]
    start = f"%t0 = tensor.cast %row : {_ROW} to {_ROW}\n%s0 = arith.addi %n, %n : index"
    return _main([start, *lines], f"%s{count // 5}")


def carried_chain(count: int) -> str:
    """A tensor goes through one loop after another, and its size is read after each."""
    lines = [
        f"%t{i + 1} = scf.for %i = %c0 to %d{i} step %c4 iter_args(%a = %t{i}) -> {_ROW} {{\n"
        f"%b = tensor.insert %one into %a[%i] : {_ROW}\nscf.yield %b : {_ROW}\n}}\n"
        f"%d{i + 1} = tensor.dim %t{i + 1}, %c0 : {_ROW}"
        for i in range(count // 4)
    ]
    start = f"%t0 = tensor.cast %row : {_ROW} to {_ROW}\n%d0 = tensor.dim %t0, %c0 : {_ROW}"
    return _main([start, *lines], f"%t{count // 4}", _ROW)


def guard_chain(count: int) -> str:
    """Assertions and branches, one after another."""
    lines = [
        f'%b{i} = arith.cmpi uge, %s{i}, %small : index\ncf.assert %b{i}, "grows"\n'
        f"%s{i + 1} = scf.if %is_small -> index {{\n%more = arith.addi %s{i}, %c4 : index\n"
        f"scf.yield %more : index\n}} else {{ scf.yield %s{i} : index }}"
        for i in range(count // 6)
    ]
    return _main(["%s0 = arith.addi %size, %small : index", *lines], f"%s{count // 6}")


def call_chain(count: int) -> str:
    """Each function calls the next, though a run goes no further than the first."""
    last = count // 7
    functions = "".join(
        f"func.func private @f{i}(%n: index, %go: i1) -> index {{\n"
        f"%r = scf.if %go -> index {{\n%twice = arith.addi %n, %n : index\n"
        f"%next = func.call @f{(i + 1) % last}(%twice, %go) : (index, i1) -> index\n"
        "scf.yield %next : index\n} else { scf.yield %n : index }\nreturn %r : index\n}\n"
        for i in range(last)
    )
    lines = [
        "%go = arith.cmpi eq, %n, %c0 : index",
        "%r = func.call @f0(%size, %go) : (index, i1) -> index",
    ]
    return _main(lines, "%r", before=functions)


def variable_chain(count: int) -> str:
    """Each variable is stored from the one after it, so facts take a round for each."""
    last = count // 4
    declarations = "".join(
        f"util.global private mutable @g{i} = 4 : index\n" for i in range(last + 1)
    )
    lines = [
        f"%old{i} = util.global.load @g{i + 1} : index\n%new{i} = arith.ori %old{i}, %c4 : index\n"
        f"util.global.store %new{i}, @g{i} : index"
        for i in range(last)
    ]
    return _main([*lines, f"util.global.store %n, @g{last} : index"], "%new0", before=declarations)


def tensor_variables(count: int) -> str:
    last = count // 4
    start = "dense<1.0> : tensor<4xf32>"
    declarations = "".join(
        f"util.global private mutable @g{i} : {_ROW} = {start}\n" for i in range(last)
    )
    lines = [
        f"util.global.store %t{i}, @g{i} : {_ROW}\n%l{i} = util.global.load @g{i} : {_ROW}\n"
        f"%t{i + 1} = arith.addf %l{i}, %row : {_ROW}"
        for i in range(last)
    ]
    return _main([f"%t0 = arith.negf %row : {_ROW}", *lines], f"%t{last}", _ROW, declarations)


def tensor_uses(count: int) -> str:
    """One result of a linalg op, one `tensor.empty` and one buffer are each used by many ops."""
    lines = [
        f"%t{i} = linalg.exp ins(%row : {_ROW}) outs(%empty : {_ROW}) -> {_ROW}\n"
        f"%x{i} = tensor.extract %t{i}[%c0] : {_ROW}\n%y{i} = tensor.extract %row[%c1] : {_ROW}\n"
        f"%z{i} = arith.addf %x{i}, %y{i} : f32\nmemref.store %z{i}, %buffer[%c0] : memref<?xf32>"
        for i in range(count // 5)
    ]
    end = "%r = memref.load %buffer[%c0] : memref<?xf32>"
    return _main(["%buffer = memref.alloc(%size) : memref<?xf32>", *lines, end], "%r", "f32")


def many_carried(count: int) -> str:
    """One loop, which hands each of many values on to the next."""
    last = count // 2
    carried = ", ".join(f"%a{i} = %size" for i in range(last))
    types = ", ".join(["index"] * last)
    lines = [f"%b{i} = arith.ori %a{(i + 1) % last}, %c4 : index" for i in range(1, last)]
    yielded = ", ".join(f"%b{i}" for i in range(last))
    sums = [f"%s{i + 1} = arith.xori %s{i}, %r#{i} : index" for i in range(last)]
    return _main(
        [
            f"%r:{last} = scf.for %i = %c0 to %some step %c1 iter_args({carried}) -> ({types}) {{",
            "%b0 = arith.addi %a1, %n : index",
            *lines,
            f"scf.yield {yielded} : {types}\n}}\n%s0 = arith.addi %n, %n : index",
            *sums,
        ],
        f"%s{last}",
    )


def binding_uses(count: int) -> str:
    """A dispatch that reads and writes one binding many times."""
    layout = (
        "#hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>"
    )
    type_ = f"!iree_tensor_ext.dispatch.tensor<readwrite:{_ROW}>{{%size}}"
    window = "%b, offsets = [0], sizes = [%size], strides = [1]"
    lines = [
        f"%l{i} = iree_tensor_ext.dispatch.tensor.load {window} : {type_} -> {_ROW}\n"
        f"%t{i} = arith.addf %l{i}, %row : {_ROW}\n"
        f"iree_tensor_ext.dispatch.tensor.store %t{i}, {window} : {_ROW} -> {type_}"
        for i in range(count // 3)
    ]
    subspan = f"%b = hal.interface.binding.subspan layout({layout}) binding(0) : {type_}"
    body = _START + "\n".join([subspan, *lines])
    return _main([], "%size", before=f"func.func @dispatch(%n: index) {{\n{body}\nreturn\n}}\n")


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
    "generate": generate_chain,
    "growing": growing_chain,
    "passed": carried_chain,
    "guards": guard_chain,
    "calls": call_chain,
    "globals": variable_chain,
    "weights": tensor_variables,
    "shared": tensor_uses,
    "carries": many_carried,
    "binding": binding_uses,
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
