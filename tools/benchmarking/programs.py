"""Generates the benchmarks' inputs."""

from __future__ import annotations

import random
import struct
from collections.abc import Iterator
from random import Random

OPS_PER_FUNCTION = 32


def many_ops(count: int, unique: bool = False) -> str:
    """Functions that every peer reads. With `unique`, no two share their shapes and constants."""
    rng = random.Random(0)
    return "".join(
        _function(n, rng, unique) for n in range(max(1, round(count / OPS_PER_FUNCTION)))
    )


def _function(number: int, rng: random.Random, unique: bool) -> str:
    k = 1000 + number if unique else rng.choice([32, 64, 128, 256, 512, 768])
    n = 5000 + number if unique else rng.choice([32, 64, 128, 256, 1024, 4096])
    e = rng.choice(["f16", "f32"])
    scale = f"{number + 2}.5" if unique else rng.choice(["0.5", "1.5", "2.0", "0.125"])
    a, b, c, x, v = (f"tensor<{s}x{e}>" for s in (f"?x{k}", f"{k}x{n}", f"?x{n}", f"?x{n}x1", n))
    both = "affine_map<(d0, d1) -> (d0, d1)>"
    maps = f"indexing_maps = [{both}, affine_map<(d0, d1) -> (d1)>, {both}]"
    traits = f'{{{maps}, iterator_types = ["parallel", "parallel"]}}'
    return f"""func.func @f{number}(%a: {a}, %b: {b}, %n: index) -> ({x}, index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.000000e+00 : {e}
  %k = arith.constant {scale} : {e}
  %bias = arith.constant dense<{scale}> : {v}
  %m = tensor.dim %a, %c0 : {a}
  %m2 = tensor.dim %a, %c0 : {a}
  %e = tensor.empty(%m) : {c}
  %f = linalg.fill ins(%zero : {e}) outs(%e : {c}) -> {c}
  %mm = linalg.matmul ins(%a, %b : {a}, {b}) outs(%f : {c}) -> {c}
  %g = linalg.generic {traits} ins(%mm, %bias : {c}, {v}) outs(%e : {c}) {{
  ^bb0(%in: {e}, %in_0: {e}, %out: {e}):
    %0 = arith.addf %in, %in_0 : {e}
    %1 = arith.mulf %0, %k : {e}
    %2 = math.exp %1 : {e}
    %3 = arith.maximumf %2, %zero : {e}
    linalg.yield %3 : {e}
  }} -> {c}
  %r = scf.for %i = %c0 to %m2 step %c16 iter_args(%acc = %e) -> ({c}) {{
    %sz = arith.minsi %n, %c16 : index
    %s = tensor.extract_slice %g[%i, 0] [%sz, {n}] [1, 1] : {c} to {c}
    %t = tensor.insert_slice %s into %acc[%i, 0] [%sz, {n}] [1, 1] : {c} into {c}
    scf.yield %t : {c}
  }}
  %x = tensor.expand_shape %r [[0], [1, 2]] output_shape [%m, {n}, 1] : {c} into {x}
  %p = arith.addi %n, %c0 : index
  %q = arith.muli %p, %c1 : index
  %u = affine.apply affine_map<()[s0] -> (s0 * {k} + 1)>()[%q]
  %lt = arith.cmpi slt, %u, %m : index
  %sel = arith.select %lt, %u, %m2 : index
  %dead = arith.subi %sel, %c1 : index
  %w = arith.divui %sel, %c16 : index
  return %x, %w : {x}, index
}}
"""


def _maps(loops: str, *operands: str) -> str:
    spelled = (f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in operands)
    return f"indexing_maps = [{', '.join(spelled)}]"


def _size_of(tensor: str, type_: str, axis: int) -> str:
    """Defines `%size`, which is promised to be a multiple of 16."""
    return f"""%axis = arith.constant {axis} : index
  %dim = tensor.dim {tensor}, %axis : {type_}
  %size = util.assume.int %dim<umin = 16, umax = 4096, udiv = 16> : index"""


def matmul() -> str:
    t = "tensor<?x?xf32>"
    return f"""func.func @main(%a: {t}, %b: {t}) -> {t} {{
  {_size_of("%a", t, 0)}
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%size, %size) : {t}
  %c = linalg.fill ins(%zero : f32) outs(%empty : {t}) -> {t}
  %r = linalg.matmul ins(%a, %b : {t}, {t}) outs(%c : {t}) -> {t}
  return %r : {t}
}}"""


def _attention(result: str, q: str, k: str, v: str, out: str, t: str, batch: str) -> str:
    maps = _maps(f"{batch}mnds", f"{batch}md", f"{batch}sd", f"{batch}sn", "", f"{batch}mn")
    return f"""{result} = iree_linalg_ext.attention <{maps}>
      ins({q}, {k}, {v}, %scale : {t}, {t}, {t}, f32) outs({out} : {t}) {{
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  }} -> {t}"""


def attention() -> str:
    t = "tensor<4x32x?x128xf32>"
    return f"""func.func @main(%q: {t}, %k: {t}, %v: {t}) -> {t} {{
  {_size_of("%q", t, 2)}
  %keys = tensor.dim %k, %axis : {t}
  %length = util.assume.int %keys<udiv = 16> : index
  %scale = arith.constant 0.125 : f32
  %empty = tensor.empty(%size) : {t}
  {_attention("%r", "%q", "%k", "%v", "%empty", t, "bh")}
  return %r : {t}
}}"""


def transformer(layers: int) -> str:
    """Attention and a gated feed-forward step in each layer, over a dynamic sequence."""
    rng = random.Random(0)
    t, square = "tensor<1x?x64xf32>", "tensor<1x64x64xf32>"
    lines = []
    for name in ("q", "k", "v", "o", "gate", "up", "down"):
        data = struct.pack("<4096f", *(rng.gauss(0, 0.05) for _ in range(4096))).hex()
        lines.append(f'%w{name} = arith.constant dense<"0x{data}"> : {square}')

    def fresh(line: str) -> str:
        lines.append(f"%{len(lines)} = {line}")
        return f"%{len(lines) - 1}"

    def project(x: str, weight: str) -> str:
        zeros = fresh(f"linalg.fill ins(%zero : f32) outs(%empty : {t}) -> {t}")
        return fresh(
            f"linalg.batch_matmul ins({x}, %w{weight} : {t}, {square}) outs({zeros} : {t}) -> {t}"
        )

    def combine(op: str, x: str, y: str) -> str:
        traits = (
            f'{_maps("bsd", *["bsd"] * 3)}, iterator_types = ["parallel", "parallel", "parallel"]'
        )
        return fresh(f"""linalg.generic {{{traits}}} ins({x}, {y} : {t}, {t}) outs(%empty : {t}) {{
  ^bb0(%a: f32, %b: f32, %out: f32):
    %squashed = math.tanh %a : f32
    %c = {op} %squashed, %b : f32
    linalg.yield %c : f32
  }} -> {t}""")

    x = "%x"
    for layer in range(layers):
        for _ in range(40):  # An exported layer spends about so many on norms and rotations.
            x = combine("arith.subf", x, "%x")
        q, k, v = (project(x, name) for name in "qkv")
        lines.append(_attention(f"%mixed{layer}", q, k, v, "%empty", t, "b"))
        x = combine("arith.addf", project(f"%mixed{layer}", "o"), x)
        gated = combine("arith.mulf", project(x, "gate"), project(x, "up"))
        x = combine("arith.addf", project(gated, "down"), x)
    body = "\n  ".join(lines)
    return f"""util.func public @main(%x: {t}) -> {t} {{
  {_size_of("%x", t, 1)}
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.125 : f32
  %empty = tensor.empty(%size) : {t}
  {body}
  util.return {x} : {t}
}}"""


def heavy_perceptron(size: int) -> Iterator[str]:
    """About `size` characters, nearly all of them weights, in pieces that take little memory."""
    width = 2048
    rows, weights = f"tensor<?x{width}xf32>", f"tensor<{width}x{width}xf32>"
    layers = size // (8 * width * width)
    yield f"""func.func @main(%x0: {rows}) -> {rows} {{
  %c0 = arith.constant 0 : index
  %d = tensor.dim %x0, %c0 : {rows}
  %n = util.assume.int %d<umin = 16, udiv = 16> : index
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero[%n] : {rows}
"""
    for layer in range(layers):
        yield f"""  %w{layer} = arith.constant dense_resource<w{layer}> : {weights}
  %x{layer + 1} = linalg.matmul ins(%x{layer}, %w{layer} : {rows}, {weights})
      outs(%zeros : {rows}) -> {rows}
"""
    yield f"  return %x{layers} : {rows}\n}}\n{{-# dialect_resources: {{ builtin: {{\n"
    noise = Random(0)
    for layer in range(layers):
        yield f'{"," * bool(layer)} w{layer}: "0x04000000'
        yield from (noise.randbytes(4 * width).hex() for _ in range(width))
        yield '"\n'
    yield "} } #-}\n"
