"""However a chain of ops is tiled and fused, it computes what it did."""

import random
from math import prod
from typing import NamedTuple

import numpy as np
import pytest

import dimopt

ROUNDS = 10
H = "!transform.any_op"
SQUARE = """{ ^bb0(%x: f32, %o: f32):
  %y = arith.mulf %x, %x : f32
  %z = arith.subf %y, %o : f32
  linalg.yield %z : f32 }"""
BY_INDEX = """{ ^bb0(%i: index, %j: index):
  %k = arith.subi %i, %j : index
  %w = arith.index_cast %k : index to i32
  %f = arith.sitofp %w : i32 to f32
  tensor.yield %f : f32 }"""


class Tensor(NamedTuple):
    name: str
    shape: tuple[int, ...]
    type: str

    def __str__(self):
        return f"{self.name} : {self.type}"


class Chain:
    """Writes ops that each take a matrix and give one. Dynamic sizes hide behind `%zero`."""

    def __init__(self, rng, is_dynamic):
        self.rng, self.is_dynamic = rng, is_dynamic
        self.arguments, self.lines, self.sizes = [], [], {}

    def tensor(self, shape, static_axes=0):
        count = len(shape) - static_axes if self.is_dynamic else 0
        sizes = ["?"] * count + [str(size) for size in shape[count:]]
        name = f"%t{len(self.arguments)}_{len(self.lines)}"
        return Tensor(name, tuple(shape), f"tensor<{'x'.join(sizes)}xf32>")

    def size(self, number):
        if self.is_dynamic and number not in self.sizes:
            self.lines.append(f"%c{number} = arith.constant {number} : index")
            self.lines.append(f"%n{number} = arith.addi %zero, %c{number} : index")
            self.sizes[number] = f"%n{number}"
        return self.sizes.get(number, str(number))

    def argument(self, *shape):
        self.arguments.append(self.tensor(shape))
        return self.arguments[-1]

    def op(self, shape, text, static_axes=0):
        result = self.tensor(shape, static_axes)
        self.lines.append(f"{result.name} = {text.replace('TYPE', result.type)}")
        return result

    def empty(self, *shape, static_axes=0):
        sizes = map(self.size, shape[: len(shape) - static_axes] if self.is_dynamic else ())
        return self.op(shape, f"tensor.empty({', '.join(sizes)}) : TYPE", static_axes)

    def init(self, *shape):
        choice = self.rng.randrange(3)
        if choice == 0:
            return self.argument(*shape)
        filled = self.op(shape, f"linalg.fill ins(%two : f32) outs({self.empty(*shape)}) -> TYPE")
        return filled if choice == 1 else self.generic(self.argument(*shape), "i, j", filled)

    def generic(self, x, subscripts, init, loops="i, j"):
        maps = f"affine_map<({loops}) -> ({subscripts})>, affine_map<({loops}) -> (i, j)>"
        kinds = ", ".join(['"parallel"'] * 2 + ['"reduction"'] * ("k" in loops))
        traits = f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        return self.op(
            init.shape, f"linalg.generic {traits} ins({x}) outs({init}) {SQUARE} -> TYPE"
        )

    def binary(self, name, x, y, init):
        operands = f"ins({x.name}, {y.name} : {x.type}, {y.type}) outs({init})"
        return self.op(init.shape, f"linalg.{name} {operands} -> TYPE")

    def matmul(self, x):
        m, k, n = *x.shape, self.rng.randint(1, 9)
        return self.binary("matmul", x, self.argument(k, n), self.init(m, n))

    def accumulate(self, x):
        m, n = x.shape
        return self.binary("matmul", self.argument(m, 3), self.argument(3, n), x)

    def diamond(self, x):
        other = self.generic(x, "i, j", self.init(*x.shape))
        return self.binary("sub", x, other, self.empty(*x.shape))

    def transpose(self, x):
        return self.generic(x, "j, i", self.init(*x.shape[::-1]))

    def convolution(self, x):
        m, n = x.shape
        filter_ = self.argument(min(m, 2), min(n, 3))
        init = self.init(m - filter_.shape[0] + 1, n - filter_.shape[1] + 1)
        return self.binary("conv_2d", x, filter_, init)

    def softmax(self, x):
        operands = f"ins({x}) outs({self.empty(*x.shape)})"
        return self.op(x.shape, f"linalg.softmax dimension(1) {operands} -> TYPE")

    def pad(self, x):
        low, high = ([self.rng.randrange(6) for _ in x.shape] for _ in range(2))
        shape = [*map(sum, zip(x.shape, low, high, strict=True))]
        return self.op(
            shape, f"tensor.pad {x.name} low{low} high{high} {BY_INDEX} : {x.type} to TYPE"
        )

    def slice(self, x):
        offsets = [self.rng.randrange(size) // 2 for size in x.shape]
        shape = [self.rng.randint(1, a - b) for a, b in zip(x.shape, offsets, strict=True)]
        bounds = f"{offsets} [{', '.join(map(self.size, shape))}] [1, 1]"
        return self.op(shape, f"tensor.extract_slice {x.name}{bounds} : {x.type} to TYPE")

    def reshape(self, x):
        count = prod(x.shape)
        rows = self.rng.choice([n for n in range(1, count + 1) if count % n == 0])
        flat = self.op([count], f"tensor.collapse_shape {x.name} [[0, 1]] : {x.type} into TYPE")
        shape = (rows, count // rows)
        groups = f"[[0, 1]] output_shape [{', '.join(map(self.size, shape))}]"
        return self.op(shape, f"tensor.expand_shape {flat.name} {groups} : {flat.type} into TYPE")

    def repack(self, x):
        tiles = [self.rng.randint(1, 4) for _ in x.shape]
        order = self.rng.sample(range(2), 2)
        shape = [*(-(-x.shape[axis] // tiles[axis]) for axis in order), *tiles]
        layout = f"outer_dims_perm = {order} inner_dims_pos = [0, 1] inner_tiles = {tiles} into"
        dest = self.empty(*shape, static_axes=2)
        text = f"linalg.pack {x.name} padding_value(%two : f32) {layout} {dest.name}"
        packed = self.op(shape, f"{text} : {x.type} -> TYPE", static_axes=2)
        text = f"linalg.unpack {packed.name} {layout} {self.empty(*x.shape).name}"
        return self.op(x.shape, f"{text} : {packed.type} -> TYPE")

    def text(self, results):
        arguments = ", ".join(f"{each.name}: {each.type}" for each in self.arguments)
        names, types = (", ".join(getattr(r, field) for r in results) for field in ("name", "type"))
        body = "\n".join(["%two = arith.constant 2.0 : f32", *self.lines])
        return f"""func.func @main(%zero: index, {arguments}) -> ({types}) {{
          {body}
          return {names} : {types}
        }}"""


LINKS = [
    "matmul",
    "accumulate",
    "diamond",
    "transpose",
    "convolution",
    "softmax",
    "pad",
    "slice",
    "reshape",
    "repack",
]


def handles(count):
    return f": ({H}) -> ({', '.join([H] * count)})"


def random_steps(rng):
    """Steps that tile the last op, `%root`, and fuse what feeds it."""
    sizes = rng.choice([[1, 0], [0, 1], [1, 1]])
    sizes = [size * rng.choice([1, 2, 3, 4, 8]) for size in sizes]
    loops, cleanup = sum(map(bool, sizes)), rng.choice(["", "apply_cleanup"])
    threads = rng.choice(["num_threads", "tile_sizes"])
    into = f"""
        %producer = transform.structured.match attributes {{producer}} in %top {handles(1)}
        transform.structured.fuse_into_containing_op %producer into %t#1 : ({H}, {H}) -> ({H}, {H})"""
    return rng.choice(
        [
            f"transform.structured.fuse %root tile_sizes {sizes} {{{cleanup}}} {handles(loops + 1)}",
            f"transform.structured.fuse %root tile_sizes {sizes} {{use_forall}} {handles(2)}",
            f"%t:2 = transform.structured.tile_using_forall %root {threads} {sizes} {handles(2)}{into}",
            f"%t:{loops + 1} = transform.structured.tile_using_for %root tile_sizes {sizes} {handles(loops + 1)}{into}",
        ]
    )


def script(steps):
    return f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%top: {H} {{transform.readonly}}) {{
        %return = transform.structured.match ops{{["func.return"]}} in %top {handles(1)}
        %root = transform.get_producer_of_operand %return[0] {handles(1)}
        %fed = transform.get_producer_of_operand %root[0] {handles(1)}
        transform.annotate %fed "producer" : {H}
        {steps}
        transform.yield
      }}
    }}"""


def assert_same_results(chain, text, pipeline, rng):
    before = dimopt.parse(text)
    after = before.run_pipeline(pipeline)
    numbers = np.random.default_rng(rng.getrandbits(32))
    inputs = [numbers.integers(-2, 3, each.shape).astype(np.float32) for each in chain.arguments]
    wanted = before.execute("main", 0, *inputs)
    for module in (after, after.run_pipeline("canonicalize,cse")):
        for got, expected in zip(module.execute("main", 0, *inputs), wanted, strict=True):
            scale = np.abs(expected).max(initial=1) * 1e-5
            np.testing.assert_allclose(got, expected, 1e-5, scale, err_msg=f"{pipeline}\n{text}")


@pytest.mark.parametrize("link", LINKS)
def test_fused_tiles_agree_with_the_whole(link):
    rng = random.Random(link)
    for _ in range(ROUNDS):
        chain = Chain(rng, is_dynamic=rng.random() < 0.5)
        values = [chain.argument(rng.randint(1, 12), rng.randint(1, 12))]
        last = rng.choice(["matmul", "transpose", "convolution", "pad", "repack"])
        for name in (rng.choice(LINKS), link, last):
            values.append(getattr(chain, name)(values[-1]))
        text = chain.text([values[-1], *rng.sample(values[1:-1], rng.randrange(2))])
        if rng.random() < 0.3:
            sizes = rng.choice(["4,2,2", "0,0,2"] if last == "matmul" else ["3", "0,4", "2,3"])
            options = f"target-sizes={sizes} fuse=true in-place={rng.randrange(2)}"
            assert_same_results(chain, text, f"continuous-tile{{{options}}}", rng)
        else:
            assert_same_results(
                chain, text + script(random_steps(rng)), "transform-interpreter", rng
            )
