"""The vectorized, reducing and BLAS paths against the scalar loop, and attention against numpy."""

import math

import numpy as np
import pytest

from dimopt.dialects.iree_linalg_ext import execute_attention
from dimopt.interp import Instance, Tensor, Trap, dtype_of, structured
from dimopt.ir import Source, verify
from dimopt.syntax import read_module


def load(text):
    module = read_module(Source("test", text))
    verify(module)
    return module


def generic(loops, operands, body, output_count=1, container="tensor"):
    """`operands` are `shape-and-type @ map`. Upper-case loops are reductions."""
    types, maps = zip(*(operand.split(" @") for operand in operands), strict=True)
    whole = [f"{container}<{type_}>" for type_ in types]
    names = [f"%t{number}" for number in range(len(types))]
    split = len(types) - output_count
    kinds = ", ".join('"reduction"' if loop.isupper() else '"parallel"' for loop in loops)
    results = ", ".join(whole[split:]) if container == "tensor" else ""
    values = ", ".join(f"%r{number}" for number in range(output_count)) if results else ""
    elements = [type_.rpartition("x")[2] for type_ in types]
    return f"""func.func @main({", ".join(map(": ".join, zip(names, whole, strict=True)))})
        -> ({results}) {{
      {values and values + " ="} linalg.generic {{iterator_types = [{kinds}], indexing_maps = [
          {", ".join(f"affine_map<({', '.join(loops)}) -> ({each})>" for each in maps)}]}}
          ins({", ".join(names[:split])} : {", ".join(whole[:split])})
          outs({", ".join(names[split:])} : {", ".join(whole[split:])}) {{
      ^bb0({", ".join(f"%{'abcde'[at]}: {each}" for at, each in enumerate(elements))}):
        {body}
      }} {results and f"-> ({results})"}
      return {values and f"{values} : {results}"}
    }}"""


def inputs_for(module, holes, whole_numbers):
    random, inputs = np.random.default_rng(7), []
    for type_ in Instance(module).function().function_type.inputs:
        dtype = dtype_of(type_.element)
        data = random.integers(1, 4, type_.shape) * random.choice([-1, 1], type_.shape)
        if dtype.kind == "i" and dtype.itemsize == 8:
            data = data * 3_000_000_019
        elif dtype.kind not in "ib" and not whole_numbers:
            data = random.normal(size=type_.shape)
        undefined = np.asarray(random.random(type_.shape) < 0.03) if holes else None
        inputs.append(Tensor(np.asarray(data).astype(dtype), undefined))
    return inputs


def assert_same(found, wanted):
    for a, b in zip(found, wanted, strict=True):
        assert a.dtype == b.dtype
        assert a.mask.tolist() == b.mask.tolist()
        assert a.data[~a.mask].tolist() == b.data[~b.mask].tolist()


def multiply_add(type_, flags=""):
    kind = "i" if type_[0] == "i" else "f"
    return f"""%p = arith.mul{kind} %a, %b : {type_}
      %s = arith.add{kind} %c, %p {flags} : {type_}
      linalg.yield %s : {type_}"""


def matmul(type_, flags=""):
    operands = [f"5x7x{type_} @m, K", f"7x3x{type_} @K, n", f"5x3x{type_} @m, n"]
    return "mnK", operands, multiply_add(type_, flags)


def reduction(op, type_):
    body = f"%s = arith.{op} %b, %a : {type_}\n linalg.yield %s : {type_}"
    return "KmL", [f"3x4x3x{type_} @K, m, L", f"4x{type_} @m"], body


ARG_MAX = """%k = linalg.index 1 : index
  %i = arith.index_cast %k : index to i32
  %wins = arith.cmpf ogt, %a, %b : f32
  %best = arith.select %wins, %a, %b : f32
  %at = arith.select %wins, %i, %c : i32
  linalg.yield %best, %at : f32, i32"""

MAC = multiply_add("f32")
NESTS = {
    **{f"matmul {t}": matmul(t) for t in ("f32", "f16", "bf16", "f64", "i8", "i32", "i64", "i1")},
    "matmul nsw": matmul("i8", "overflow<nsw>"),
    "blocked": (
        "mijKL",
        ["2x3x2x4xf32 @m, i, K, L", "4x5x2xf32 @L, j, K", "5x2x3xf32 @j, m, i"],
        MAC,
    ),
    "batched": ("bmnK", ["2x3x4xf32 @b, m, K", "2x5x4xf32 @b, n, K", "2x3x5xf32 @b, m, n"], MAC),
    "dot": ("K", ["40xf32 @K", "40xf32 @K", "f32 @"], MAC),
    "one factor is not summed": ("mK", ["4x9xf32 @m, K", "4xf32 @m", "4xf32 @m"], MAC),
    "output wider than the factors": ("mnK", ["4x9xf32 @m, K", "9xf32 @K", "4x3xf32 @m, n"], MAC),
    "convolution": (
        "wfKC",
        ["13x2xf32 @w * 2 + K * 2, C", "3x2x3xf32 @K, C, f", "5x3xf32 @w, f"],
        MAC,
    ),
    "small float windows": (
        "wK",
        ["6xf8E5M2 @w + K", "2xf8E5M2 @K", "5xf8E5M2 @w"],
        multiply_add("f8E5M2"),
    ),
    "reversed": ("mK", ["4x6xf32 @3 - m, 5 - K", "6xf32 @K", "4xf32 @m"], MAC),
    "not linear": ("mK", ["3x2xf32 @(m + K) floordiv 4, K mod 2", "6xf32 @K", "5xf32 @m"], MAC),
    "overlapping writes": ("mK", ["4xf32 @m", "3xf32 @K", "6xf32 @m + K"], MAC),
    "writes by a quotient": ("m", ["6xf32 @m", "6xf32 @m", "3xf32 @m floordiv 2"], MAC),
    "diagonal": ("m", ["4x4xf32 @m, m", "4x2xf32 @m, 1", "4x4xf32 @m, m"], MAC),
    "dequantized": (
        "mnK",
        ["3x5xf32 @m, K", "4x5xi8 @n, K", "4xf32 @n", "3x4xf32 @m, n"],
        """%w = arith.sitofp %b : i8 to f32
        %x = arith.mulf %w, %c : f32
        %p = arith.mulf %a, %x : f32
        %s = arith.addf %p, %d : f32
        linalg.yield %s : f32""",
    ),
    **{op: reduction(op, "f32") for op in ("addf", "mulf", "subf", "maximumf", "minnumf")},
    **{op: reduction(op, "i8") for op in ("addi", "muli", "subi", "maxui", "minsi", "xori")},
    "last write wins": ("mK", ["3x5xf32 @m, K", "3xf32 @m"], "linalg.yield %a : f32"),
    "transposed": ("mn", ["3x5xf32 @m, n", "5x3xf32 @n, m"], "linalg.yield %a : f32"),
    "arg max": ("mK", ["2x300xf32 @m, K", "2xf32 @m", "2xi32 @m"], ARG_MAX, 2),
    "swapped accumulators": (
        "mK",
        ["2x5xf32 @m, K", "2xf32 @m", "2xf32 @m"],
        "%s = arith.addf %a, %b : f32\n linalg.yield %c, %s : f32, f32",
        2,
    ),
    "outputs of different ranks": (
        "mK",
        ["3x5xf32 @m, K", "3xf32 @m", "3x5xf32 @m, K"],
        "%s = arith.addf %a, %b : f32\n linalg.yield %s, %s : f32, f32",
        2,
    ),
    "a guarded division": (
        "mn",
        ["3x4xi32 @m, n", "3x4xi32 @m, n"],
        """%n = linalg.index 1 : index
        %i = arith.index_cast %n : index to i32
        %zero = arith.constant 0 : i32
        %ok = arith.cmpi ne, %i, %zero : i32
        %q = scf.if %ok -> i32 {
          %d = arith.divsi %a, %i : i32
          scf.yield %d : i32
        } else {
          scf.yield %b : i32
        }
        linalg.yield %q : i32""",
    ),
    "a loop whose length varies": (
        "m",
        ["5xf32 @m", "5xf32 @m"],
        """%m = linalg.index 0 : index
        %one = arith.constant 1 : index
        %r = scf.for %i = %one to %m step %one iter_args(%x = %b) -> f32 {
          %y = arith.addf %x, %a : f32
          scf.yield %y : f32
        }
        linalg.yield %r : f32""",
    ),
}


@pytest.fixture(params=["whole", "in small chunks"])
def chunks(request, monkeypatch):
    if request.param != "whole":
        for name in ("CHUNK", "_SMALLEST_PANEL", "_FEW_LANES"):
            monkeypatch.setattr(structured, name, 3)
        monkeypatch.setattr(execute_attention, "_SCORES_AT_ONCE", 10)


def compare_with_scalar_loop(module, *, fast=True):
    for holes in (False, True):
        for ordered in (True, False) if fast else (True,):
            inputs = inputs_for(module, holes, whole_numbers=not ordered)
            wanted = Instance(module, ordered=ordered, vectorize=False).call("main", inputs)
            assert_same(Instance(module, ordered=ordered).call("main", inputs), wanted)


@pytest.mark.parametrize("container", ["tensor", "memref"])
@pytest.mark.parametrize("name", NESTS)
def test_a_nest_matches_the_scalar_loop(name, container, chunks):
    module = load(generic(*NESTS[name], container=container))
    compare_with_scalar_loop(module, fast=name != "small float windows")


def test_ordinary_bodies_never_fall_back_to_the_scalar_loop(monkeypatch):
    monkeypatch.delattr(structured._Run, "_run_singly")
    for name in NESTS.keys() - {"writes by a quotient", "a loop whose length varies"}:
        module = load(generic(*NESTS[name]))
        assert Instance(module).call("main", inputs_for(module, False, True))


def test_a_shifted_copy_within_one_buffer_sees_its_own_stores():
    module = load("""func.func @main(%m: memref<5xi32>) {
      %from = memref.subview %m[0] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1]>>
      %to = memref.subview %m[1] [4] [1] : memref<5xi32> to memref<4xi32, strided<[1], offset: 1>>
      linalg.copy ins(%from : memref<4xi32, strided<[1]>>)
                  outs(%to : memref<4xi32, strided<[1], offset: 1>>)
      return
    }""")
    assert Instance(module).call("main", [np.int32([7, 1, 2, 3, 4])])[0].data.tolist() == [7] * 5


def test_looking_ahead_raises_only_the_traps_that_are_reached():
    """On the first accumulator, 1, the last step would divide by zero. By then it is 2."""
    body = """%less = arith.subi %b, %a : i32
      %q = arith.divsi %a, %less : i32
      %wins = arith.cmpi sgt, %a, %b : i32
      %s = arith.select %wins, %a, %b : i32
      linalg.yield %s : i32"""
    instance = Instance(load(generic("K", ["?xi32 @K", "i32 @"], body)))
    assert instance.call("main", [np.int32([0, 0, 0, 0, 2, 1]), 1])[0].data == 2
    with pytest.raises(Trap, match="by zero"):
        instance.call("main", [np.int32([0, 0, 0, 0, 2, 2]), 1])


def attention(shapes, maps, loops, mask, region="iree_linalg_ext.yield %s : f32"):
    q, k, v, m, o = (f"tensor<{shape}>" for shape in shapes)
    listed = [*maps[:3], "", *maps[3:4] * mask, maps[4]]
    return load(f"""func.func @main(%q: {q}, %k: {k}, %v: {v}, %m: {m}) -> {o} {{
      %scale = arith.constant 0.5 : f32
      %e = tensor.empty() : {o}
      %r = iree_linalg_ext.attention {{indexing_maps = [
          {", ".join(f"affine_map<({loops}) -> ({each})>" for each in listed)}]}}
          ins(%q, %k, %v, %scale{", %m" * mask} : {q}, {k}, {v}, f32{f", {m}" * mask})
          outs(%e : {o}) {{
      ^bb0(%s: f32):
        {region}
      }} -> {o}
      return %r : {o}
    }}""")


def plain_attention(mask_type, **settings):
    shapes = ["2x6x4xf32", "2x8x4xf32", "2x8x3xf32", f"6x8x{mask_type or 'i1'}", "2x6x3xf32"]
    maps = ["b, m, d", "b, s, d", "b, s, n", "m, s", "b, m, n"]
    return attention(shapes, maps, "b, m, d, s, n", bool(mask_type), **settings)


def softmax_of(scores):
    with np.errstate(invalid="ignore"):
        weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("mask_type", [None, "i1", "i8", "f32"])
def test_attention_matches_numpy(mask_type, ordered, chunks):
    module = plain_attention(mask_type)
    q, k, v, mask = (each.data for each in inputs_for(module, False, False))
    scores = 0.5 * q @ k.swapaxes(1, 2)
    if mask_type == "f32":
        scores += mask
    elif mask_type:
        mask[0], mask[1, 3] = (2 if mask_type == "i8" else 0), 0
        scores = np.where(mask & 1, scores, -np.inf)
    (found,) = Instance(module, ordered=ordered).call("main", [q, k, v, mask])
    np.testing.assert_allclose(found.data, softmax_of(scores) @ v, atol=1e-6)
    assert np.isnan(found.data[:, 0]).all() == (mask_type in ("i1", "i8"))


def test_the_score_region_sees_scores_times_log2_e(chunks):
    region = "%t = math.tanh %s : f32\n iree_linalg_ext.yield %t : f32"
    module = plain_attention(None, region=region)
    q, k, v, mask = (each.data for each in inputs_for(module, False, False))
    scores = np.tanh(0.5 * q @ k.swapaxes(1, 2) * math.log2(math.e)) * math.log(2)
    (found,) = Instance(module).call("main", [q, k, v, mask])
    np.testing.assert_allclose(found.data, softmax_of(scores) @ v, atol=1e-6)


def test_ordered_attention_gives_the_same_bits_when_blocked(chunks):
    plain = plain_attention("f32")
    shapes = ["2x2x3x2x2xf32", "2x4x2x2x2xf32", "2x4x2x3xf32", "2x3x4x2xf32", "2x2x3x3xf32"]
    maps = ["b, m, i, d, e", "b, s, t, d, e", "b, s, t, n", "m, i, s, t", "b, m, i, n"]
    blocked = attention(shapes, maps, "b, m, i, d, e, s, t, n", True)
    inputs = inputs_for(plain, True, False)
    types = Instance(blocked).function().function_type.inputs
    split = [each.reshape(type_.shape) for each, type_ in zip(inputs, types, strict=True)]
    for keep in (lambda each: each, lambda each: each.data):
        wanted = Instance(plain, ordered=True).call("main", [*map(keep, inputs)])
        (found,) = Instance(blocked, ordered=True).call("main", [*map(keep, split)])
        assert_same([found.reshape((2, 6, 3))], wanted)


@pytest.mark.parametrize("count", [0, 1, 2, 7, 16, 37])
@pytest.mark.parametrize("predicate", ["slt", "sle"])
def test_sort_is_stable(predicate, count):
    type_ = "tensor<2x?xi32>"
    module = load(f"""func.func @main(%k: {type_}, %v: {type_}) -> {type_} {{
      %r:2 = iree_linalg_ext.sort dimension(1) outs(%k, %v : {type_}, {type_}) {{
      ^bb0(%a: i32, %b: i32, %c: i32, %d: i32):
        %less = arith.cmpi {predicate}, %a, %b : i32
        iree_linalg_ext.yield %less : i1
      }} -> {type_}, {type_}
      return %r#1 : {type_}
    }}""")
    keys = np.random.default_rng(count).integers(0, 5, (2, count), np.int32)
    (found,) = Instance(module).call("main", [keys, np.indices(keys.shape, np.int32)[1]])
    assert found.data.tolist() == np.argsort(keys, kind="stable").tolist()


@pytest.mark.parametrize("inclusive", ["true", "false"])
@pytest.mark.parametrize("op", ["addf", "subf", "maximumf"])
def test_scan_matches_the_scalar_loop(op, inclusive):
    types = "tensor<3x11xf32>, tensor<3xf32>"
    module = load(f"""func.func @main(%x: tensor<3x11xf32>, %start: tensor<3xf32>) -> ({types}) {{
      %r:2 = iree_linalg_ext.scan dimension(1) inclusive({inclusive}) ins(%x : tensor<3x11xf32>)
          outs(%x, %start : {types}) {{
      ^bb0(%a: f32, %b: f32):
        %s = arith.{op} %a, %b : f32
        iree_linalg_ext.yield %s : f32
      }} -> {types}
      return %r#0, %r#1 : {types}
    }}""")
    compare_with_scalar_loop(module)


def test_arg_compare_takes_the_first_best_and_skips_nan():
    types = "tensor<4xf32>, tensor<4xi32>"
    module = load(f"""func.func @main(%x: tensor<4x3000xf32>, %v: tensor<4xf32>, %i: tensor<4xi32>)
        -> ({types}) {{
      %base = arith.constant 10 : index
      %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : tensor<4x3000xf32>)
          outs(%v, %i : {types}) index_base(%base : index) {{
      ^bb0(%a: f32, %b: f32):
        %wins = arith.cmpf ogt, %a, %b : f32
        iree_linalg_ext.yield %wins : i1
      }} -> {types}
      return %r#0, %r#1 : {types}
    }}""")
    data = np.random.default_rng(0).integers(0, 999, (4, 3000)).astype(np.float32)
    data[:, ::7] = np.nan
    start = np.float32([-1, -1, -1, 1000])
    values, indices = Instance(module).call("main", [data, start, np.int32([-1] * 4)])
    assert values.data.tolist() == [*np.nanmax(data, 1)[:3], 1000]
    assert indices.data.tolist() == [*np.nanargmax(data, 1)[:3] + 10, -1]
