"""Random programs with guards, loops and calls: what is claimed must hold when they run."""

import random
from itertools import count

import numpy as np
import pytest

import dimopt
from dimopt.analysis.comparison import OPPOSITE
from dimopt.analysis.facts import Facts
from dimopt.dialects.arith.facts import BINARY
from dimopt.ir import Source, functions_in
from dimopt.syntax import read_module

NAMES = [kind.name.removeprefix("arith.") for kind in BINARY]
DIVIDING = [name for name in NAMES if name.startswith(("sh", "rem")) or "div" in name]
WRAPPING = [name for name in NAMES if name not in DIVIDING] + ["addi", "subi"]


class Writer:
    """Writes programs on `i8` that have no undefined behaviour, though they may fail an assert."""

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.lines = []
        self.numbers = count()
        self.has_helper = False

    def name(self):
        return f"%v{next(self.numbers)}"

    def emit(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def number(self, choices=(0, 1, 2, 3, 4, 6, 7, 8, 12, 15, 16, 48, 100, 127, -1, -4, -128)):
        return self.emit(f"arith.constant {self.draw.choice(choices)} : i8")

    def pick(self, scope):
        return self.draw.choice(scope[-4:] if self.draw.random() < 0.6 else scope)

    def operand(self, scope):
        return self.pick(scope) if self.draw.random() < 0.5 else self.number()

    def test(self, scope):
        predicate = self.draw.choice([*OPPOSITE, "eq", "eq"])
        made = self.emit(f"arith.cmpi {predicate}, {self.pick(scope)}, {self.operand(scope)} : i8")
        if self.draw.random() < 0.2:
            joiner = self.draw.choice(["andi", "ori", "xori"])
            return self.emit(f"arith.{joiner} {made}, {self.test(scope)} : i1")
        return made

    def body(self, scope, depth, size):
        scope = list(scope)
        kinds = [self.wrapping] * 5 + [self.dividing] * 3 + [self.select, self.cast, self.assertion]
        kinds += [self.call] * self.has_helper
        kinds += [self.branch, self.branch, self.loop, self.guarded_loop, self.graph] * (depth > 0)
        for _ in range(size):
            scope.append(self.draw.choice(kinds)(scope, depth - 1))
        return scope

    def end(self, terminator, scope, depth):
        last = self.pick(self.body(scope, depth, self.draw.randrange(4)))
        self.lines.append(terminator.format(last))

    def wrapping(self, scope, _):
        name = self.draw.choice(WRAPPING)
        operands = self.draw.sample([self.pick(scope), self.operand(scope)], 2)
        return self.emit(f"arith.{name} {', '.join(operands)} : i8")

    def dividing(self, scope, _):
        name = self.draw.choice(DIVIDING)
        return self.emit(f"arith.{name} {self.pick(scope)}, {self.number((2, 3, 4, 6))} : i8")

    def select(self, scope, _):
        test = self.test(scope)
        return self.emit(f"arith.select {test}, {self.pick(scope)}, {self.operand(scope)} : i8")

    def cast(self, scope, _):
        extend, choice = self.draw.choice(["extsi", "extui"]), self.draw.randrange(3)
        if choice == 0:
            narrow = self.emit(f"arith.trunci {self.pick(scope)} : i8 to i5")
            return self.emit(f"arith.{extend} {narrow} : i5 to i8")
        wide = self.emit(f"arith.index_cast {self.pick(scope)} : i8 to index")
        expr = self.draw.choice(["s0 - s0 mod 6", "(s0 ceildiv 4) * 4 - s0", "s0 * 3", "-s0 mod 8"])
        applied = self.emit(f"affine.apply affine_map<()[s0] -> ({expr})>()[{wide}]")
        applied = applied if choice == 1 else self.emit(f"arith.addi {applied}, {wide} : index")
        return self.emit(f"arith.index_cast {applied} : index to i8")

    def assertion(self, scope, _):
        if self.draw.random() < 0.4:
            self.lines.append(f'cf.assert {self.test(scope)}, "stop"')
        return self.pick(scope)

    def call(self, scope, _):
        arguments = f"{self.pick(scope)}, {self.operand(scope)}"
        return self.emit(f"func.call @helper({arguments}) : (i8, i8) -> i8")

    def branch(self, scope, depth):
        result = self.emit(f"scf.if {self.test(scope)} -> i8 {{")
        self.end("scf.yield {} : i8 }} else {{", scope, depth)
        self.end("scf.yield {} : i8 }}", scope, depth)
        return result

    def loop(self, scope, depth):
        lower, step = self.number((-4, 0, 0, 1)), self.number((1, 2, 3))
        upper = self.emit(f"arith.remsi {self.operand(scope)}, {self.number((5, 9))} : i8")
        counter, carried = self.name(), self.name()
        result = self.emit(
            f"scf.for {counter} = {lower} to {upper} step {step} "
            f"iter_args({carried} = {self.operand(scope)}) -> i8 : i8 {{"
        )
        self.end("scf.yield {} : i8 }}", [*scope, counter, carried], depth)
        return result

    def fuel(self, left, scope):
        """A test that is sure to fail soon, and what is left for the next one."""
        has_fuel = self.emit(f"arith.cmpi sgt, {left}, {self.number((0,))} : i8")
        goes_on = self.emit(f"arith.andi {has_fuel}, {self.test(scope)} : i1")
        return goes_on, self.emit(f"arith.subi {left}, {self.number((1,))} : i8")

    def guarded_loop(self, scope, depth):
        a, left, b, still, result = (self.name() for _ in range(5))
        inits = f"{a} = {self.operand(scope)}, {left} = {self.number((3,))}"
        self.lines.append(f"{result}:2 = scf.while ({inits}) : (i8, i8) -> (i8, i8) {{")
        goes_on, less = self.fuel(left, [*scope, a])
        self.end(f"scf.condition({goes_on}) {{}}, {less} : i8, i8 }}}} do {{{{", [*scope, a], 0)
        self.lines.append(f"^body({b}: i8, {still}: i8):")
        self.end(f"scf.yield {{}}, {still} : i8, i8 }}}}", [*scope, still, b], depth)
        return f"{result}#{self.draw.randrange(2)}"

    def graph(self, scope, depth):
        a, left, b = (self.name() for _ in range(3))
        result = self.emit("scf.execute_region -> i8 {")
        start = f"^head({self.operand(scope)}, {self.number((3,))} : i8, i8)"
        self.lines.append(f"cf.cond_br {self.test(scope)}, {start}, ^out({self.pick(scope)} : i8)")
        self.lines.append(f"^head({a}: i8, {left}: i8):")
        goes_on, less = self.fuel(left, [*scope, a])
        self.lines += [f"cf.cond_br {goes_on}, ^body, ^out({a} : i8)", "^body:"]
        self.end(f"cf.br ^head({{}}, {less} : i8, i8)", [*scope, left, a], depth)
        self.lines.append(f"^out({b}: i8):")
        self.end("scf.yield {} : i8 }}", [*scope, b], 0)
        return result

    def program(self):
        self.lines.append("func.func private @helper(%x: i8, %y: i8) -> i8 {")
        self.end("return {} : i8 }}", ["%x", "%y"], 1)
        self.has_helper = True
        types = ", ".join(["i8"] * 10)
        self.lines.append(f"func.func @main(%x: i8, %y: i8) -> ({types}) {{")
        self.lines.append(f"return {', '.join(self.body(['%x', '%y'], 2, 8))} : {types} }}")
        return "\n".join(self.lines)


def outcome(module, inputs):
    try:
        return [int(result) for result in module.execute("main", *map(np.int8, inputs))]
    except dimopt.DimoptError as trap:
        assert "stop" in str(trap)
        return None


@pytest.mark.parametrize("seed", range(40))
def test_facts_hold_and_folding_keeps_results_and_failures(seed):
    writer = Writer(seed)
    text = writer.program()
    root = read_module(Source("random", text))
    end, facts = functions_in(root)[-1].returns()[0], Facts(root)
    before, after = dimopt.parse(text), dimopt.parse(text).run_pipeline("int-range-optimizations")
    for _ in range(12):
        inputs = [writer.draw.randrange(*writer.draw.choice([(-128, 128), (-2, 9)])) for _ in "xy"]
        results = outcome(before, inputs)
        assert outcome(after, inputs) == results
        for value, result in zip(end.operands, results or (), strict=False):
            assert facts[value].contains(result)
            assert facts.at(end, value).contains(result)


def returned_facts(text):
    root = read_module(Source("generated", text))
    return Facts(root)[functions_in(root)[-1].returns()[0].operands[0]]


def test_a_long_chain_of_guards_is_followed_to_its_end():
    links = "".join(
        f"""%v{n + 1} = arith.addi %v{n}, %v0 : index
            %c{n} = arith.cmpi ne, %v{n + 1}, %x : index
            cf.assert %c{n}, "equal"
        """
        for n in range(2000)
    )
    text = f"""func.func @main(%x: index) -> index {{
        %v0 = arith.constant 3 : index {links} return %v2000 : index }}"""
    assert returned_facts(text).constant == 6003


def test_nested_loops_do_not_multiply_the_work():
    heads = "".join(
        f"%r{n} = scf.for %i{n} = %a0 to %x step %k iter_args(%a{n + 1} = %a{n}) -> index {{\n"
        for n in range(30)
    )
    tails = "".join(f"scf.yield %r{n} : index }}\n" for n in range(30, 0, -1))
    text = f"""func.func @main(%x: index) -> index {{
        %a0 = arith.constant 0 : index
        %k = arith.constant 8 : index
        {heads} %r30 = arith.addi %a30, %k : index {tails} return %r0 : index }}"""
    assert returned_facts(text).divisor == 8


def test_a_deep_tree_of_calls_is_cut_short():
    functions = "".join(
        f"""func.func private @f{n + 1}(%x: index) -> index {{
              %once = call @f{n}(%x) : (index) -> index
              %twice = call @f{n}(%once) : (index) -> index
              %sum = arith.addi %twice, %twice : index
              return %sum : index
            }}"""
        for n in range(1000)
    )
    text = f"func.func private @f0(index) -> index {functions}"
    assert returned_facts(text).divisor % 2 == 0
