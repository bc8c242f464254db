"""What the interpreter promises to its callers: state, masks, structured traps and hooks."""

import tracemalloc

import numpy as np
import pytest

from dimopt.interp import (
    BindingTooSmall,
    BrokenAssumption,
    CannotRunError,
    Instance,
    LimitError,
    Origin,
    SizeMismatch,
    Tensor,
    Trap,
)
from dimopt.interp.api import execute
from dimopt.interp.buffers import inserted
from dimopt.interp.limits import Budget
from dimopt.ir import Source, UsageError, verify
from dimopt.syntax import read_module


def load(text):
    module = read_module(Source("test", text))
    verify(module)
    return module


def test_globals_last_between_calls_but_not_between_instances():
    module = load("""
      util.global private mutable @count : i32
      util.initializer {
        %start = arith.constant 10 : i32
        util.global.store %start, @count : i32
        util.return
      }
      util.func public @bump(%by: i32) -> i32 {
        %old = util.global.load @count : i32
        %new = arith.addi %old, %by : i32
        util.global.store %new, @count : i32
        util.return %new : i32
      }""")
    instance = Instance(module)
    assert [instance.call("bump", [n])[0].data for n in (1, 2)] == [11, 13]
    assert execute(module, inputs=[5]) == [15]


def test_undefined_elements_come_back_as_a_mask():
    module = load("""func.func @main(%x: f32) -> tensor<3xf32> {
      %c1 = arith.constant 1 : index
      %empty = tensor.empty() : tensor<3xf32>
      %r = tensor.insert %x into %empty[%c1] : tensor<3xf32>
      return %r : tensor<3xf32>
    }""")
    assert Instance(module).call("main", [2.0])[0].mask.tolist() == [True, False, True]
    with pytest.raises(Trap, match=r"leaves 2 of the 3 elements of result 0 undefined"):
        execute(module, "main", [2.0])


ADD = """func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %b, %c0 : tensor<?xf32>
  %m = util.assume.int %n[<umax = 2>, <umin = 8, udiv = 4>] : index
  %used = util.optimization_barrier %m : index
  %r = linalg.add ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>)
      -> tensor<?xf32>
  return %r : tensor<?xf32>
}"""


def ones(*sizes):
    return [np.ones(size, np.float32) for size in sizes]


def test_a_broken_assumption_names_its_input():
    with pytest.raises(BrokenAssumption) as caught:
        execute(load(ADD), "main", ones(9, 9))
    trap = caught.value
    assert (trap.actual, trap.origins, trap.op.name) == (
        9,
        (Origin("argument", 1, 0),),
        "util.assume.int",
    )


def test_a_size_mismatch_names_both_sides():
    with pytest.raises(SizeMismatch) as caught:
        execute(load(ADD), "main", ones(3, 8))
    sides = [(size.origin, size.actual) for size in (caught.value.wanted, caught.value.found)]
    assert sides == [(Origin("argument", 0, 0), 3), (Origin("argument", 1, 0), 8)]


def test_inputs_are_counted_and_left_unchanged():
    inputs = ones(2, 2)
    assert execute(load(ADD), "main", inputs)[0].tolist() == [2, 2]
    assert inputs[0].tolist() == [1, 1]
    with pytest.raises(UsageError, match="takes 2 inputs"):
        execute(load(ADD), "main", ones(2))


def test_a_provider_gives_the_data_that_the_file_lacks():
    module = load("""
      util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<2xf32>
      util.func public @main() -> tensor<2xf32> {
        %w = util.global.load @w : tensor<2xf32>
        %b = arith.constant dense_resource<bias> : tensor<2xf32>
        %r = arith.addf %w, %b : tensor<2xf32>
        util.return %r : tensor<2xf32>
      }""")
    data = {"model::w": np.float32([1, 2]), "bias": np.float32([10, 20])}
    assert execute(module, provider=lambda name, type_: data[name])[0].tolist() == [11, 22]
    with pytest.raises(CannotRunError, match="model::w"):
        execute(module)


def test_a_short_binding_says_how_long_it_must_be():
    layout = "layout(<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>)"
    module = load(f"""func.func @main() {{
      %n = hal.interface.constant.load {layout} ordinal(0) : index
      %b = hal.interface.binding.subspan {layout} binding(0) offset(%n) : memref<?xf32>{{%n}}
      %used = util.optimization_barrier %b : memref<?xf32>
      return
    }}""")
    with pytest.raises(BindingTooSmall) as caught:
        execute(module, "main", ones(4), constants=[4])
    assert (caught.value.position, caught.value.needed) == (0, 20)


def test_insertions_in_place_leave_every_older_tensor_as_it_was():
    random, budget = np.random.default_rng(0), Budget(1 << 20, 1000)
    versions = [(Tensor.poison((6,), np.dtype(int)), [None] * 6)]
    for number in range(300):
        tensor, wanted = versions[-1 if random.random() < 0.8 else random.integers(len(versions))]
        at = int(random.integers(6))
        if random.random() < 0.1:
            assert tensor.read((at,)).is_defined == (wanted[at] is not None)
        new = inserted(tensor, (at,), Tensor(number), budget)
        versions.append((new, [*wanted[:at], number, *wanted[at + 1 :]]))
    for position in random.permutation(len(versions)):
        tensor, wanted = versions[position]
        assert np.where(tensor.mask, None, tensor.data).tolist() == wanted


def chain(length, keeps_all):
    type_ = "tensor<100000xf32>"
    lines = [f"%{n + 1} = arith.addf %{n}, %{n} : {type_}" for n in range(length)]
    kept = range(1 if keeps_all else length, length + 1)
    types = ", ".join([type_] * len(kept))
    returned = f"return {', '.join(f'%{n}' for n in kept)} : {types}"
    return load(f"func.func @main(%0: {type_}) -> ({types}) {{ {' '.join(lines)} {returned} }}")


def test_the_memory_limit_counts_only_what_is_alive():
    assert execute(chain(20, False), "main", ones(100_000), max_memory=2 << 20)[0][0] == 2**20
    with pytest.raises(LimitError, match="in use"):
        execute(chain(20, True), "main", ones(100_000), max_memory=2 << 20)


def test_working_memory_does_not_grow_with_the_iteration_space():
    module = load("""func.func @main(%a: tensor<4000xf32>) -> tensor<4000xf32> {
      %r = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [
          affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>]}
          ins(%a, %a : tensor<4000xf32>, tensor<4000xf32>) outs(%a : tensor<4000xf32>) {
      ^bb0(%x: f32, %y: f32, %total: f32):
        %s = arith.addf %x, %y : f32
        %t = arith.addf %s, %total : f32
        linalg.yield %t : f32
      } -> tensor<4000xf32>
      return %r : tensor<4000xf32>
    }""")
    execute(module, "main", ones(4000))  # Imports the models.
    tracemalloc.start()
    (result,) = execute(module, "main", ones(4000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result == 8001).all()
    assert peak < 4000 * 4000 * 4 // 10


def test_a_long_chain_of_ops_runs():
    lines = "\n".join(f"%{n + 1} = arith.addi %{n}, %0 : i64" for n in range(12_000))
    module = load(f"func.func @main(%0: i64) -> i64 {{\n{lines}\nreturn %12000 : i64 }}")
    assert execute(module, "main", [2]) == [24_002]
