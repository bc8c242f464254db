"""Symbolic sizes are held to the real ones: under arithmetic, and when random programs run."""

import operator
import random

import numpy as np
import pytest
from fuzzing.programs import Flavor, generate

from dimopt.analysis.facts import is_tracked
from dimopt.analysis.progression import between
from dimopt.analysis.shapes import Place, Shapes, Size
from dimopt.analysis.shapes import operators as sym
from dimopt.analysis.shapes.solver import Cause, Scope, Solver, Unknown
from dimopt.interp import Buffer, Instance, RunError, Tensor, dtype_of
from dimopt.interp.listeners import ValueListener
from dimopt.ir import I1, ShapedType, Source, element_type, entry_function, verify
from dimopt.rewrite import Rewriter
from dimopt.syntax import read_module
from dimopt.transforms.sizes import SymbolicSizeBuilder
from dimopt.transforms.specialize import specialize_entry


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if a * b > 0 else -1)


OPERATORS = [
    *[(each, each) for each in (operator.add, operator.sub, operator.mul)] * 3,
    (sym.floordiv, operator.floordiv),
    (sym.ceildiv, lambda a, b: -(-a // b)),
    (sym.mod, operator.mod),
    (sym.truncdiv, toward_zero),
    (sym.rem, lambda a, b: a - b * toward_zero(a, b)),
    (sym.minimum, min),
    (sym.maximum, max),
    (sym.XOR.apply, operator.xor),
    (lambda a, b: sym.wrap(a + b, 5), lambda a, b: (a + b + 16) % 32 - 16),
    (lambda a, b: sym.unsigned(sym.wrap(a - b, 5), 5), lambda a, b: (a - b) % 32),
    (lambda a, b: sym.select(sym.is_zero(a - 1), b, a), lambda a, b: b if a == 1 else a),
    (lambda a, b: sym.select(sym.is_nonnegative(a - b), a, b + 1), lambda a, b: a if a >= b else b + 1),
]  # fmt: skip


def random_size(draw, names, depth):
    """A size, and a function that computes it with Python's integers."""
    if depth == 0 or draw.random() < 0.15:
        if draw.random() < 0.4:
            number = draw.choice([-3, -1, 0, 1, 2, 3, 4, 6, 16])
            return Size.of(number), lambda _: number
        name = draw.choice(names)
        return Size.dim(name), lambda point: point[name]
    symbolic, concrete = draw.choice(OPERATORS)
    (a, first), (b, second) = (random_size(draw, names, depth - 1) for _ in "ab")
    return symbolic(a, b), lambda point: concrete(first(point), second(point))


def value_at(compute, point):
    try:
        return compute(point)
    except ZeroDivisionError:
        return None


def test_the_solver_keeps_every_point_that_meets_its_requirements():
    draw, cause = random.Random(0), Cause(read_module(Source("empty", "")), Scope(None))
    for _ in range(500):
        solver, point = Solver(), {}
        for age in range(3):
            values = between(draw.choice([-9, 0, 1]), draw.choice([8, 40]), draw.choice([1, 1, 4]))
            unknown = solver.declare(Unknown(cause.scope, values, (age,), draw.random() < 0.7))
            point[unknown.name] = draw.randrange(values.low, values.high + 1, values.step)
        drawn = [random_size(draw, [*point], draw.randint(1, 3)) for _ in range(6)]
        known = [
            (size, n) for size, compute in drawn if (n := value_at(compute, point)) is not None
        ]
        for size, number in known[:3]:
            slack = draw.choice([0, 0, 4])
            solver.require(size, between(number - slack, number + slack, slack // 2, number), cause)
        solver.settle(fold_unknowns=True)
        assert solver.conflict is None
        for size, number in known:
            simple = solver.simplify(size)
            assert size.substitute(point) == simple.substitute(point) == number, (size, simple)
            assert solver.range(simple).contains(number), (size, simple)


def test_built_sizes_compute_their_values():
    draw = random.Random(1)
    for _ in range(150):
        size, compute = random_size(draw, ["s0", "s1"], 3)
        root = read_module(
            Source("built", "func.func @main(%a: index, %b: index) -> index { return %a : index }")
        )
        block = entry_function(root).code.entry
        rewriter = Rewriter.before(block.terminator)
        built = SymbolicSizeBuilder(rewriter, dict(zip(["s0", "s1"], block.arguments, strict=True)))
        rewriter.set_operand(block.terminator, 0, built.value(size))
        verify(root)
        point = {"s0": draw.randrange(20), "s1": draw.randrange(20)}
        if (number := value_at(compute, point)) is not None:
            assert Instance(root).call("main", [*point.values()])[0].data == number, size


def draw_inputs(draw, shapes):
    """Mostly with sizes that the analysis allows, as few others let the program return."""
    chosen = {}
    for dim in shapes.dims:
        allowed = dim.values.clip(0, 48) or dim.values
        size = allowed.low + allowed.step * draw.randrange(3)
        chosen |= dict.fromkeys(dim.places, size if allowed.contains(size) else allowed.low)
    inputs = []
    for argument in shapes.function.code.entry.arguments:

        def size_at(axis, at=argument.index):
            is_free = Place(at, axis) not in chosen or draw.random() < 0.1
            return draw.choice([0, 1, 2, 4, 6, 16]) if is_free else chosen[Place(at, axis)]

        dtype = dtype_of(element_type(argument.type))
        if isinstance(argument.type, ShapedType):
            sizes = enumerate(argument.type.shape)
            shape = [size_at(axis) if size is None else size for axis, size in sizes]
            inputs.append(np.random.default_rng(0).integers(0, 4, shape).astype(dtype))
        else:
            inputs.append(np.array(size_at(None)).astype(dtype))
    return inputs


def check_sizes(shapes, point, value, contents):
    """Returns how many claims were checked."""
    claims = []
    if isinstance(value.type, ShapedType) and isinstance(contents, Tensor | Buffer):
        claims += zip(shapes.shape(value), contents.shape, strict=True)
    if isinstance(contents, Tensor) and is_tracked(element := element_type(value.type)):
        is_defined = ~np.broadcast_to(
            contents.undefined is not None and contents.undefined, contents.shape
        )
        if isinstance(value.type, ShapedType):
            seen = zip(shapes.elements(value), contents.data.flat, is_defined.flat, strict=False)
        else:
            seen = ((shapes.size(value), each, True) for each in contents.data[is_defined][:4])
        claims += [(size, int(n) & 1 if element is I1 else int(n)) for size, n, ok in seen if ok]
    decided = [(size, n) for size, n in claims if size is not None and size.dims <= point.keys()]
    for size, number in decided:
        assert size.substitute(point) == number, f"{value.location}: {size} at {point}"
    return sum(size.constant is None for size, _ in decided)


def check_program(seed):
    draw = random.Random(seed)
    text = generate(draw, draw.choice([Flavor.UPSTREAM, Flavor.IREE]))
    root = read_module(Source(f"seed {seed}", text))
    shapes, checked = Shapes(entry_function(root)), 0
    for _ in range(3):
        inputs, seen = draw_inputs(draw, shapes), []
        listener = ValueListener(lambda *pair, seen=seen: seen.append(pair))
        try:
            results = Instance(root, listeners=[listener]).call("main", [x.copy() for x in inputs])
        except RunError:
            continue
        sizes = {
            place: int(inputs[place.argument]) if place.axis is None else inputs[place.argument].shape[place.axis]
            for dim in shapes.dims
            for place in dim.places
        }  # fmt: skip
        point = {dim.name: sizes[dim.places[0]] for dim in shapes.dims}
        assert shapes.conflict is None
        assert all(dim.values.contains(point[dim.name]) for dim in shapes.dims)
        checked += sum(check_sizes(shapes, point, *pair) for pair in seen[:3000])
        if sizes:
            check_specialized(root.clone(), sizes, inputs, results)
    return checked


def check_specialized(root, sizes, inputs, results):
    specialize_entry(entry_function(root), sizes)
    verify(root)
    for before, after in zip(results, Instance(root).call("main", inputs), strict=True):
        assert before.shape == after.shape
        defined = ... if before.undefined is None else ~before.undefined
        np.testing.assert_allclose(
            *(each.data[defined].astype(float) for each in (before, after)), rtol=1e-2, atol=1e-2
        )


@pytest.mark.parametrize("first", range(0, 60, 30))
def test_symbolic_sizes_are_the_real_ones_and_specializing_keeps_results(first):
    assert sum(map(check_program, range(first, first + 30))) > 100
