"""Whatever the op, the extents and the request, the pieces compute what the whole op did."""

import itertools
import random
import re
from typing import NamedTuple

import numpy as np
import pytest

import dimopt
from dimopt.check import QUICK, check_modules
from dimopt.ir import Source
from dimopt.syntax import read_module

ROUNDS = 12
EFFORT = QUICK._replace(inputs=3, attempts=100)
REFUSALS = "failed to (peel|pad|split|tile using)|not thread safe|wrong op kind|expected LinalgOp"
LOOPS = "ijkl"
H = "!transform.any_op"


class Kind(NamedTuple):
    """An op, by the subscripts of its operands. `text` is that of a named op, if it is one."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    text: str = ""
    longest: int = 30
    splittable: str = LOOPS

    @property
    def loops(self):
        return sorted(set(re.findall(rf"\b[{LOOPS}]\b", " ".join(self.inputs + self.outputs))))


ATTENTION = """iree_linalg_ext.attention {indexing_maps = [
    affine_map<(i, j, k, l) -> (i, k)>, affine_map<(i, j, k, l) -> (l, k)>,
    affine_map<(i, j, k, l) -> (l, j)>, affine_map<(i, j, k, l) -> ()>,
    affine_map<(i, j, k, l) -> (i, j)>]} OPERANDS {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } RESULTS"""
CONV = "linalg.depthwise_conv_1d_nwc_wc {strides = dense<2> : tensor<1xi64>, "
CONV += "dilations = dense<3> : tensor<1xi64>} OPERANDS RESULTS"

KINDS = {
    "elementwise": Kind(("i, j", "j, i", ""), ("i, j",)),
    "reduction": Kind(("i, j, k",), ("j",)),
    "two results": Kind(("i, j",), ("j, i", "i")),
    "diagonal": Kind(("i, i",), ("i",)),
    "offset": Kind(("i + 2, j", "3, j"), ("i, j",)),
    "reversed": Kind(("30 - i, j",), ("i, j",)),
    "flipped window": Kind(("2 * i - j + 30", "j"), ("i",)),
    "reversed output": Kind(("i",), ("30 - i",)),
    "strided output": Kind(("i, j",), ("3 * i + j + 1",)),
    "floordiv and mod": Kind(("i floordiv 2, j", "(i + j) mod 3"), ("i, j",)),
    "fill": Kind(("",), ("i, j",), "linalg.fill OPERANDS RESULTS"),
    "matmul": Kind(("i, k", "k, j"), ("i, j",), "linalg.matmul OPERANDS RESULTS"),
    "transpose": Kind(("j, i",), ("i, j",), "linalg.transpose OPERANDS permutation = [1, 0]"),
    "convolution": Kind(("i, 2 * j + 3 * l, k", "l, k"), ("i, j, k",), CONV, longest=9),
    "attention": Kind(("i, k", "l, k", "l, j", ""), ("i, j",), ATTENTION, 9, splittable="ij"),
}


def shape_of(subscripts, extents):
    """The smallest shape that holds every access, counting an empty loop as one trip."""
    exprs = subscripts.replace("floordiv", "//").replace("mod", "%").split(",")
    shape = []
    for expr in filter(None, map(str.strip, exprs)):
        used = {loop: range(max(size, 1)) for loop, size in extents.items() if loop in expr}
        points = (dict(zip(used, at, strict=True)) for at in itertools.product(*used.values()))
        shape.append(extents.get(expr, 1 + max(eval(expr, {}, point) for point in points)))
    return shape


def generic_text(kind):
    """Every input and every loop's counter has a say in each output."""
    dims, operands = ", ".join(kind.loops), kind.inputs + kind.outputs
    maps = ", ".join(f"affine_map<({dims}) -> ({each})>" for each in operands)
    iterators = ", ".join(
        '"parallel"' if all(loop in each.split(", ") for each in kind.outputs) else '"reduction"'
        for loop in kind.loops
    )
    lines = ["%s0 = arith.constant 1.0 : f32"]
    terms = [f"%x{n}" for n in range(len(kind.inputs))]
    for n in range(len(kind.loops)):
        lines += [
            f"%i{n} = linalg.index {n} : index",
            f"%w{n} = arith.index_cast %i{n} : index to i32",
            f"%f{n} = arith.sitofp %w{n} : i32 to f32",
        ]
        terms.append(f"%f{n}")
    for n, term in enumerate(terms):
        lines.append(f"%d{n} = arith.addf %s{n}, %s{n} : f32")
        lines.append(f"%s{n + 1} = arith.subf {term}, %d{n} : f32")
    outs = range(len(kind.inputs), len(operands))
    lines += [f"%y{n} = arith.addf %x{n}, %s{len(terms)} : f32" for n in outs]
    lines.append(
        f"linalg.yield {', '.join(f'%y{n}' for n in outs)} : {', '.join(['f32'] * len(outs))}"
    )
    arguments = ", ".join(f"%x{n}: f32" for n in range(len(operands)))
    body = "\n".join(lines)
    return f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
        OPERANDS {{
      ^bb0({arguments}):
      {body}
    }} RESULTS"""


def function_text(kind, shapes, dynamic_loops, on_memrefs):
    types = []
    for subscripts, shape in zip(kind.inputs + kind.outputs, shapes, strict=True):
        axes = zip(subscripts.split(","), shape, strict=False)
        sizes = [
            "?" if set(re.findall(r"\w+", expr)) & dynamic_loops else size for expr, size in axes
        ]
        text = "".join(f"{size}x" for size in sizes) + "f32"
        types.append(f"{'memref' if on_memrefs else 'tensor'}<{text}>" if shape else text)
    names, count = [f"%a{n}" for n in range(len(types))], len(kind.inputs)
    ins, outs = (
        f"{', '.join(names[side])} : {', '.join(types[side])}"
        for side in (slice(count), slice(count, None))
    )
    results = ", ".join(types[count:])
    op = (kind.text or generic_text(kind)).replace("OPERANDS", f"ins({ins}) outs({outs})")
    if on_memrefs:
        body = f"{op.replace('RESULTS', '')}\nreturn {outs}"
    else:
        values = ", ".join(f"%r{n}" for n in range(len(kind.outputs)))
        arrow = f"-> ({results})" if len(kind.outputs) > 1 else f"-> {results}"
        body = f"{values} = {op.replace('RESULTS', arrow)}\nreturn {values} : {results}"
    arguments = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, types, strict=True))
    return f"func.func @main({arguments}) -> ({results}) {{\n{body}\n}}\n"


def script_text(steps):
    return f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: {H} {{transform.readonly}}) {{
        %op = transform.structured.match interface{{TilingInterface}} in %root : ({H}) -> {H}
        {steps}
        transform.yield
      }}
    }}"""


class Request(NamedTuple):
    pipeline: str
    script: str = ""
    static_loops: tuple[int, ...] = ()
    may_refuse: bool = False


def results(count):
    return f": ({H}) -> ({', '.join([H] * count)})"


def random_request(rng, kind, loops):
    loop, target = rng.choice(loops), rng.choice([1, 2, 3, 4, 6, 8, 9, 16])
    sizes = [rng.choice([0, 1, 3, 4, 6]) if n in loops else 0 for n in range(max(loops) + 1)]
    sizes[loop] = target
    tiled = tuple(n for n, size in enumerate(sizes) if size)
    where = f"{{dimension = {loop}, target_size = {target}}} : ({H}) -> {H}"

    def tile(handle, size):
        return (
            f"transform.structured.tile_using_for {handle} tile_sizes [{'0, ' * loop}{size}]"
            f" : ({H}, {H}) -> ({H}, {H})"
        )

    chunks = ",".join(str(rng.randrange(12)) for _ in range(rng.randint(1, 4)))
    order = rng.sample(range(len(sizes)), len(sizes))
    continuous = f"""%tiles, %chunks = transform.structured.continuous_tile_sizes %op {where}
        %parts = transform.structured.split %op after %chunks
            {{dimension = {loop}, multiway}} : {H}, {H}
        transform.foreach %parts, %tiles : {H}, {H} {{
        ^bb0(%part: {H}, %size: {H}):
          {tile("%part", "%size")}
        }}"""
    plain = f"""transform.structured.tile_using_for %op tile_sizes {sizes} interchange = {order}
        : ({H}) -> ({", ".join([H] * (len(tiled) + 1))})"""
    multitile = f"""%low, %high, %at = transform.structured.multitile_sizes %op {where}
        %parts = transform.structured.split %op after %at {{dimension = {loop}}} : {H}, {H}
        %first, %rest = transform.split_handle %parts {{fail_on_payload_too_small = false}}
            : ({H}) -> ({H}, {H})
        {tile("%first", "%low")}"""
    one = [0] * loop + [target]
    peeled = f"""%t:2 = transform.structured.tile_using_for %op tile_sizes {one}
            : ({H}) -> ({H}, !transform.op<"scf.for">)
        transform.loop.peel %t#1 {{peel_front = {rng.choice(["true", "false"])}}}
            : (!transform.op<"scf.for">) -> ({H}, {H})"""
    threads = rng.choice(["num_threads", "tile_sizes"])
    forall = f"transform.structured.tile_using_forall %op {threads} {one} {results(2)}"
    padded = f"""transform.structured.pad %op pad_to_multiple_of [{target}]
        use_prescribed_tensor_shapes {{padding_dimensions = [{loop}], padding_values = [
        {", ".join(rng.choices(["0.0 : f32", "1.0 : f32", "0x7FC00000 : f32"], [4, 1, 1], k=2))}]}}
        {results(3)}"""
    partial = f"transform.structured.tile_reduction_using_for %op by tile_sizes = {sizes}"
    options = rng.choice(["", ", inner_parallel", ", use_scaling_algorithm", ", use_alloc"])
    split = f"""transform.structured.split_reduction %op {{split_factor = {rng.choice([2, 3])},
        insert_split_dimension = {rng.randrange(2)}{options}}} {results(4)}"""
    interchanged = f"""%generic = transform.structured.generalize %op {results(1)}
        transform.structured.interchange %generic
            iterator_interchange = {rng.sample(range(len(kind.loops)), len(kind.loops))} {results(1)}"""
    partial += results(2 * len(kind.outputs) + 2)
    interpret = "transform-interpreter,transform-erase-schedule"
    return rng.choice(
        [
            *(
                Request(interpret, script_text(steps), may_refuse=True)
                for steps in (peeled, forall, padded, partial, split, interchanged)
            ),
            Request(f"continuous-tile{{target-sizes={','.join(map(str, sizes))}}}", "", tiled),
            Request(
                f"continuous-tile-sizes{{dimension={loop} target-size={target}}},multiway-split"
            ),
            Request(f"multiway-split{{dimension={loop} chunk-sizes={chunks}}}"),
            Request(interpret, script_text(continuous), (loop,)),
            Request(interpret, script_text(plain)),
            Request(interpret, script_text(multitile)),
        ]
    )


class Case(NamedTuple):
    text: str
    request: Request
    shapes: list[list[int]]


def random_case(kind, rng):
    allowed = [n for n, loop in enumerate(kind.loops) if loop in kind.splittable]
    extents = {
        loop: rng.choice([0, 1, *(rng.randint(2, kind.longest) for _ in range(10))])
        if loop in kind.splittable
        else rng.randint(1, 5)
        for loop in kind.loops
    }
    # MLIR has no static form of most ops with an empty loop.
    share = rng.choice([0, 0.5, 1])
    dynamic = {loop for loop, size in extents.items() if not size or rng.random() < share}
    shapes = [shape_of(each, extents) for each in kind.inputs + kind.outputs]
    request = random_request(rng, kind, allowed)
    text = function_text(kind, shapes, dynamic, on_memrefs=rng.random() < 0.25)
    return Case(text + request.script, request, shapes)


def assert_static_tiles(text, kind, loops):
    """Each output axis that one of `loops` indexes has a static size in every tile."""
    subscripts = kind.outputs[0].split(", ")
    for shape in re.findall(r"outs\([^:]*: \w+<([\dx?]+)xf32", text):
        sizes = dict(zip(subscripts, shape.split("x"), strict=True))
        assert all(sizes.get(kind.loops[loop]) != "?" for loop in loops), text


@pytest.mark.parametrize("name", KINDS)
def test_pieces_agree_with_the_whole(name):
    kind, rng, agreed = KINDS[name], random.Random(name), 0
    done = 0
    while done < ROUNDS:
        case = random_case(kind, rng)
        before = dimopt.parse(case.text)
        try:
            after = before.run_pipeline(case.request.pipeline)
        except dimopt.DimoptError as error:
            # A reversed output has no slices of dynamic size.
            is_reversed = name == "reversed output" and "no slice can follow" in str(error)
            assert is_reversed or (case.request.may_refuse and re.search(REFUSALS, str(error)))
            continue
        done += 1
        if name != "reversed output" and case.request.static_loops:
            assert_static_tiles(after.to_text(), kind, case.request.static_loops)
        numbers = np.random.default_rng(rng.getrandbits(32))
        inputs = [numbers.integers(1, 5, shape).astype(np.float32) for shape in case.shapes]
        wanted = before.execute("main", *map(np.copy, inputs))
        cleaned = after.run_pipeline("canonicalize,cse").execute("main", *map(np.copy, inputs))
        for got, expected in zip(cleaned, wanted, strict=True):
            tolerance = 1e-5 if name == "attention" else 0
            np.testing.assert_allclose(got, expected, tolerance, err_msg=case.text)
        # The case's own extents include the edges. The checker picks others for what is dynamic.
        modules = [read_module(Source(name, each.to_text())) for each in (before, after)]
        (verdict,) = check_modules(*modules, seed=rng.getrandbits(32), effort=EFFORT)
        assert verdict.outcome != "differs", f"{verdict}\n{case.request.pipeline}\n{case.text}"
        # It may find no sizes that fit a map like `30 - i`, and its few inputs may miss a tile.
        agreed += verdict.outcome == "agrees" or "no input made it run" in verdict.reason
    assert agreed >= ROUNDS * (0.5 if "reversed" in name else 1)
