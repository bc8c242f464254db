"""Value bounds on random 4-bit programs, against every run of each program."""

import operator
import random
from itertools import product

import pytest

from dimopt.analysis.bounds import ValueBounds
from dimopt.ir import Source, functions_in
from dimopt.syntax import read_module

WIDTH = 4
SPAN = 1 << WIDTH
NUMBERS = range(-SPAN // 2, SPAN // 2)


def wrap(number):
    return (number + SPAN // 2) % SPAN - SPAN // 2


def unsigned(function):
    return lambda a, b: function(a % SPAN, b % SPAN)


def checked(function):
    """For the ops whose result is undefined unless it fits."""

    def apply(a, b):
        if (result := function(a, b)) != wrap(result):
            raise ArithmeticError
        return result

    return apply


def shift(function):
    def apply(a, b):
        if not 0 <= b < WIDTH:
            raise ArithmeticError
        return function(a, b)

    return apply


def ceildiv(a, b):
    return -(-a // b)


OPS = {
    "addi {}, {}": operator.add,
    "subi {}, {}": operator.sub,
    "muli {}, {}": operator.mul,
    "addi {}, {} overflow<nsw>": checked(operator.add),
    "muli {}, {} overflow<nsw>": checked(operator.mul),
    "divsi {}, {}": checked(lambda a, b: int(a / b)),
    "remsi {}, {}": lambda a, b: a - b * int(a / b),
    "floordivsi {}, {}": checked(operator.floordiv),
    "ceildivsi {}, {}": checked(ceildiv),
    "divui {}, {}": unsigned(operator.floordiv),
    "remui {}, {}": unsigned(operator.mod),
    "ceildivui {}, {}": unsigned(ceildiv),
    "minsi {}, {}": min,
    "maxsi {}, {}": max,
    "minui {}, {}": unsigned(min),
    "maxui {}, {}": unsigned(max),
    "andi {}, {}": operator.and_,
    "shli {}, {}": shift(operator.lshift),
    "shrsi {}, {}": shift(operator.rshift),
    "shrui {}, {}": shift(unsigned(operator.rshift)),
}
ORDERS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}
PREDICATES = {
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"s{name}": order for name, order in ORDERS.items()},
    **{f"u{name}": unsigned(order) for name, order in ORDERS.items()},
}


class Program:
    """Its text, and the values of `%v0`, `%v1`, ... in each run that is still defined."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.runs = [[*inputs] for inputs in product(NUMBERS, repeat=2)]
        self.count = 2

    def define(self, text, compute):
        self.lines.append(f"%v{self.count} = arith.{text} : i{WIDTH}")
        self.count += 1
        survivors = []
        for run in self.runs:
            try:
                survivors.append([*run, wrap(compute(run))])
            except ArithmeticError:
                continue
        self.runs = survivors

    def operand(self, chance_of_constant=0.0):
        if self.rng.random() >= chance_of_constant:
            return self.rng.randrange(self.count)
        number = self.rng.choice([*NUMBERS, 1, 2, 2, 3, 4])
        self.define(f"constant {number}", lambda run: number)
        return self.count - 1

    def condition(self):
        name, holds = self.rng.choice([*PREDICATES.items()])
        a, b = self.operand(), self.operand(0.4)
        label = f"%c{len(self.lines)}"
        self.lines.append(f"{label} = arith.cmpi {name}, %v{a}, %v{b} : i{WIDTH}")
        return label, lambda run: holds(run[a], run[b])

    def add_statement(self):
        roll, a, b = self.rng.random(), self.operand(), self.operand(0.5)
        if roll < 0.15:
            label, holds = self.condition()
            self.lines.append(f'cf.assert {label}, "holds"')
            self.runs = [*filter(holds, self.runs)]
        elif roll < 0.3:
            label, holds = self.condition()
            self.define(f"select {label}, %v{a}, %v{b}", lambda run: run[a if holds(run) else b])
        else:
            text, function = self.rng.choice([*OPS.items()])
            self.define(text.format(f"%v{a}", f"%v{b}"), lambda run: function(run[a], run[b]))

    @property
    def text(self):
        results = ", ".join(f"%v{number}" for number in range(self.count))
        types = ", ".join([f"i{WIDTH}"] * self.count)
        head = f"func.func @main(%v0: i{WIDTH}, %v1: i{WIDTH}) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"return {results} : {types}", "}"])


@pytest.mark.parametrize("seed", range(6))
def test_every_answer_holds_in_every_run(seed):
    rng, is_tight = random.Random(seed), []
    for _ in range(25):
        program = Program(rng)
        for _ in range(5):
            program.add_statement()
        if not program.runs:
            continue
        [function] = functions_in(read_module(Source("random.mlir", program.text)))
        [end] = function.returns()
        known = ValueBounds(function).at(end)
        for _ in range(6):
            a, b = rng.sample(range(program.count), 2)
            gap = known[end.operands[a]] - known[end.operands[b]]
            gaps = [run[a] - run[b] for run in program.runs]
            low, high = known.interval(gap)
            assert low <= min(gaps), (program.text, a, b)
            assert high >= max(gaps), (program.text, a, b)
            assert not known.proves(gap < max(gaps)), (program.text, a, b)
            is_tight.append(known.proves(gap <= max(gaps)))
    assert sum(is_tight) > len(is_tight) / 3
