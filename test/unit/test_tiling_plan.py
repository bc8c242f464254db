"""The plans cover each extent that the facts allow, exactly and with no size to spare."""

import itertools

import pytest

import dimopt
from dimopt.analysis.progression import between
from dimopt.ir import AffineMap
from dimopt.transforms.tiling import plan
from dimopt.transforms.tiling.multitile import multitile_sizes
from dimopt.transforms.tiling.plan import plan_over_symbol


@pytest.mark.parametrize("target", [1, 2, 3, 6, 9, 12, 16])
def test_a_continuous_plan_covers_every_possible_extent(target):
    for step, low, count in itertools.product([1, 2, 3, 4, 6, 16], [0, 1, 4, 7, 16], [0, 1, 2, 40]):
        extents = range(low, low + step * count + 1, step)
        chunks = plan_over_symbol(between(low, extents[-1], step, low), target)
        at = AffineMap(0, 1, [chunk.size for chunk in chunks]).evaluate
        for extent in extents:
            covered = at([extent])
            assert sum(covered) == extent
            assert all(n >= 0 and n % c.tile == 0 for n, c in zip(covered, chunks, strict=True))
        if count == 0:
            assert all(at([low]))


def test_two_tile_sizes_cover_the_extent():
    for units, target, divisor in itertools.product(range(1, 30), range(1, 12), [1, 2, 4]):
        low, high, split_point = multitile_sizes(units * divisor, target, divisor)
        assert high == low + divisor and low % divisor == 0 < low < target + divisor
        assert split_point % low == 0 == (units * divisor - split_point) % high


@pytest.mark.parametrize("divisor", [2, 4, 6, 8])
def test_tiles_that_facts_prune_are_not_missed(divisor):
    module = dimopt.parse(f"""
        func.func @main(%size: index) -> tensor<?xindex> {{
          %n = util.assume.int %size<umin = 0, umax = 64, udiv = {divisor}> : index
          %empty = tensor.empty(%n) : tensor<?xindex>
          %r = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>],
                                iterator_types = ["parallel"]}} outs(%empty : tensor<?xindex>) {{
          ^bb0(%unused: index):
            %i = linalg.index 0 : index
            linalg.yield %i : index
          }} -> tensor<?xindex>
          return %r : tensor<?xindex>
        }}""")
    for pipeline in (
        "continuous-tile{target-sizes=12}",
        "continuous-tile-sizes{target-size=12},multiway-split",
    ):
        tiled = module.run_pipeline(pipeline)
        assert tiled.to_text().count("linalg.generic") < 5
        for size in range(0, 25, divisor):
            assert tiled.execute("main", size)[0].tolist() == list(range(size))


def exp_of_rank(rank):
    type_ = f"tensor<{'?x' * rank}f32>"
    return f"""func.func @main(%a: {type_}) -> {type_} {{
      %r = linalg.exp ins(%a : {type_}) outs(%a : {type_}) -> {type_}
      return %r : {type_}
    }}"""


def test_too_many_tiles_are_refused_before_any_is_made():
    with pytest.raises(dimopt.DimoptError, match="390,625 copies of the op"):
        dimopt.parse(exp_of_rank(8)).run_pipeline(f"continuous-tile{{target-sizes={'16,' * 8}}}")


def test_a_script_cannot_multiply_an_op_past_the_limit(monkeypatch):
    monkeypatch.setattr(plan, "MAX_COPIES", 20)
    split = """%p{next} = transform.structured.split %p{loop} after 1 {{dimension = {loop}}}
        : !transform.any_op"""
    steps = "\n".join(split.format(loop=loop, next=loop + 1) for loop in range(5))
    script = f"""transform.sequence failures(suppress) {{
      ^bb0(%top: !transform.any_op):
      %p0 = transform.structured.match ops{{["linalg.exp"]}} in %top
          : (!transform.any_op) -> !transform.any_op
      {steps}
    }}"""
    with pytest.raises(dimopt.DimoptError, match="21 copies of the op, and the limit is 20"):
        dimopt.parse(exp_of_rank(5) + script).run_pipeline("transform-interpreter")


def test_the_output_of_a_split_grows_in_proportion_to_its_chunks():
    module = dimopt.parse(exp_of_rank(1))
    short, long = (
        module.run_pipeline(f"multiway-split{{chunk-sizes={'3,' * count}}}").to_text()
        for count in (20, 200)
    )
    assert len(long) < 11 * len(short)
