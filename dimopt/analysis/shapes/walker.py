"""Runs a function on symbolic sizes. `ShapeWalker` is also what the ops' models are written to.

Most ops need no model of their own. Their model of the facts interface already says which sizes
are equal, and which are sums or products of others, so it is run and listened to. A model of the
shapes interface adds what that cannot say: integer arithmetic, the elements of small tensors, and
control flow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from dimopt.analysis.facts import Known, Term, sizes_of
from dimopt.analysis.facts.known import Relation
from dimopt.analysis.facts.known import Solver as FactsSolver
from dimopt.analysis.facts.sizes import facts_model
from dimopt.analysis.facts.state import SolverState
from dimopt.analysis.facts.terms import initial_facts
from dimopt.analysis.lattice import IntFacts
from dimopt.analysis.poison import PoisonUses
from dimopt.analysis.progression import Progression, exactly
from dimopt.analysis.shapes.keys import Element, Key, constant_size, keys_of, value_of
from dimopt.analysis.shapes.operators import ceildiv, select, unsigned
from dimopt.analysis.shapes.ranges import ZERO
from dimopt.analysis.shapes.size import Size, product
from dimopt.analysis.shapes.solver import Cause, Scope, Solver, Unknown
from dimopt.ir import (
    ISOLATED,
    SHAPES,
    AssertLike,
    Block,
    CallLike,
    FunctionLike,
    Operation,
    Region,
    ShapedType,
    Value,
)
from dimopt.ir.dominance import reverse_postorder
from dimopt.ir.poison import propagates_poison
from dimopt.ir.traits import NO_EFFECT

# These limits cost only precision, and keep the work linear in the program.
_MAX_TEXT = 400
_MAX_TERMS = 12
_MAX_CALL_DEPTH = 20
_MAX_LOOP_ROUNDS = 4
_MAX_OPS_IN_REPEATED_CALLS = 50_000


Frame = dict[Key, Size]
"""What one call of a function computes."""


class ShapeWalker:
    """`walker[key]` is the size of an axis, or the value of an integer or an element.

    Integers are read as signed, except that an `i1` is 0 or 1. What no model defines is a new
    unknown.
    """

    def __init__(self, function: FunctionLike, given: Mapping[Key, int], learns: bool) -> None:
        """Unless it `learns`, only what ops compute is used, and nothing that they require."""
        self.function = function
        self.solver = Solver()
        self.frames: dict[FunctionLike, list[Frame]] = {}
        self.origins: dict[str, Key] = {}
        """What each unknown was made for."""
        self.op: Operation = function
        self._learns = learns
        self._scope = Scope(None)
        self._scopes: dict[Block, Scope] = {}
        self._frame: Frame = {}
        self._listener = _FactsListener(self, function)
        self._poison = PoisonUses()
        self._varying: set[Key | int] = set()
        self._calls: list[FunctionLike] = []
        """The functions that are being walked, from the outermost in."""
        self._walked: list[FunctionLike] = []
        """The function of each frame, in the order in which they were made."""
        self._skipped: set[FunctionLike] = set()
        self._pending: list[FunctionLike] = []
        self._allowance = _MAX_OPS_IN_REPEATED_CALLS
        self._walk_function(function, {key: Size.of(size) for key, size in given.items()})
        # A function whose call was not followed may have got any sizes there.
        for callee in self._pending:
            with self._unsure():
                self._walk_function(callee, {})

    def __getitem__(self, key: Key | int) -> Size:
        if isinstance(key, int):
            return Size.of(key)
        size = self._frame.get(key)
        if size is None:
            size = self._frame[key] = constant_size(key) or self._declare(key)
        return self.solver.simplify(size)

    def __setitem__(self, key: Key | int, size: Size) -> None:
        """Defines a part of a result. If it is already defined, the two must be equal."""
        if isinstance(key, int) or key in self._frame:
            if (known := self[key]) != size:
                self.require(known - size, ZERO)
            return
        size = self.solver.simplify(size)
        if size.name or (len(size.terms) <= _MAX_TERMS and len(str(size)) <= _MAX_TEXT):
            self._frame[key] = size

    def is_open(self, key: Key | int) -> bool:
        """Whether it is part of a result of the current op that has no definition yet."""
        return not isinstance(key, int) and value_of(key).op is self.op and key not in self._frame

    def require(self, size: Size, values: Progression) -> None:
        """The current op is valid only if the size is one of `values`."""
        if self._learns and self._is_surely_valid(self.op):
            self.solver.require(size, values, Cause(self.op, self._scope))

    def _is_surely_valid(self, op: Operation) -> bool:
        """A misused op without effects only gives poison, which matters only if it is used."""
        if not propagates_poison(op) or self._poison.first_use(op) is not None:
            return True
        # An import says what shape the caller must pass, whether or not the tensor is used.
        is_of_argument = any(each in self.function.code.entry.arguments for each in op.operands[:1])
        return is_of_argument and op.effects() is not NO_EFFECT

    def holds(self, condition: Size) -> None:
        self.require(condition, exactly(1))

    def range(self, size: Size) -> Progression:
        return self.solver.range(self.solver.simplify(size))

    def assign(self, keys: Iterable[Key | int], sizes: Iterable[Size | None]) -> None:
        """Defines each key that has a size."""
        for key, size in zip(keys, sizes, strict=True):
            if size is not None:
                self[key] = size

    def _declare(self, key: Key) -> Size:
        value, solver = value_of(key), self.solver
        values = initial_facts(value if isinstance(key, Element) else key).signed
        is_input = (
            not value.op and value.block is self.function.code.entry and len(self._calls) == 1
        )
        is_input = is_input and not isinstance(key, Element) and not self._scopes[value.block].depth
        age: tuple[int, ...] = (2, len(solver.unknowns))
        if is_input:
            age = (0, value.index, key[1]) if isinstance(key, tuple) else (1, value.index)
        values = values.negated() if values == Progression(-1, 0, 1) else values
        size = solver.declare(Unknown(self._scopes[value.block], values, age, is_input))
        self.origins[str(size)] = key
        return size

    # Regions.

    def visit(
        self, region: Region, arguments: Sequence[Size | None] = (), like: Sequence[Value] = ()
    ) -> list[Size | None]:
        """Walks a region that may not run, and returns the sizes that it yields.

        `arguments` has what is known of the last keys of its arguments. The result has a size for
        each key of `like`, or None for one that means nothing outside the region.
        """
        op, outer = self.op, self._scope
        for block in reverse_postorder(region) if region.blocks else ():
            self._scope = Scope(outer)
            keys = keys_of(block.arguments) if block is region.entry else []
            self._walk_block(block, keys[len(keys) - len(arguments) :], arguments[: len(keys)])
        self.op, self._scope = op, outer
        end = region.entry.last if len(region.blocks) == 1 else None
        if end is None or len(end.operands) < len(like):
            return [None] * len(keys_of(like))
        passed = keys_of(end.operands[len(end.operands) - len(like) :], like)
        return [self._outside(self[key]) for key in passed]

    def _outside(self, size: Size) -> Size | None:
        depths = (self.solver.unknowns[name].scope.depth for name in size.dims)
        return size if max(depths, default=0) <= self._scope.depth else None

    def branch(self, regions: Sequence[Region], condition: Size | None = None) -> None:
        """The op's results come from one of the regions: the first of two, if `condition` is 1."""
        results = self.op.results
        columns = zip(*(self.visit(region, like=results) for region in regions), strict=True)
        for key, (first, *others) in zip(keys_of(results), columns, strict=True):
            if first is not None and all(first == other for other in others):
                self[key] = first
            elif first is not None and condition is not None and others[0] is not None:
                self[key] = select(condition, first, others[0])

    def iterate(
        self,
        inits: Sequence[Value],
        carried: Sequence[Value],
        trip: Callable[[list[Size | None]], list[Size | None]],
    ) -> list[Size | None]:
        """The sizes that a loop carries unchanged. `trip` walks one iteration, given those."""
        keys, firsts = keys_of(carried), [self[key] for key in keys_of(inits, carried)]
        rounds = 0
        while True:
            # What has varied once stays so, which keeps nested loops from taking exponential time.
            kept = [
                None if key in self._varying else size
                for key, size in zip(keys, firsts, strict=True)
            ]
            mark, calls = len(self._frame), len(self._walked)
            changed = [
                key
                for key, old, new in zip(keys, kept, trip(kept), strict=True)
                if old is not None and self.solver.simplify(old) != new
            ]
            if not changed:
                return kept
            rounds += 1
            self._varying.update(changed if rounds < _MAX_LOOP_ROUNDS else keys)
            self._forget(self.op, mark)
            while len(self._walked) > calls:
                self.frames[self._walked.pop()].pop()

    def evaluate(self, body: Block, given: Mapping[Value, Size]) -> list[Size]:
        """What a block of scalar ops yields for one iteration. Nothing in it is remembered."""
        op, mark = self.op, len(self._frame)
        self._scopes[body] = self._scope
        self._frame.update(given.items())
        with self._unsure():
            for inner in body.ops:
                if not any(result in given for result in inner.results):
                    self._run(inner)
            yielded = [self[value] for value in body.terminator.operands]
        self.op = op
        self._forget(op, mark, body)
        return yielded

    def _forget(self, op: Operation, mark: int, body: Block | None = None) -> None:
        """Drops what the frame has gained inside `op` since it had `mark` entries."""
        gained = [self._frame.popitem() for _ in range(len(self._frame) - mark)]
        for key, size in reversed(gained):
            block = value_of(key).block
            if block is not body and not (block.parent and op.contains(block.owner)):
                self._frame[key] = size

    @contextmanager
    def _unsure(self) -> Iterator[None]:
        outer, self._scope = self._scope, Scope(self._scope)
        yield
        self._scope = outer

    # Ops.

    def _walk_block(
        self, block: Block, keys: Sequence[Key | int] = (), sizes: Sequence[Size | None] = ()
    ) -> None:
        self._scopes[block] = self._scope
        self.assign(keys, sizes)
        self._add_tensors(block.arguments)
        for op in block.ops:
            self._run(op)

    def _run(self, op: Operation) -> None:
        self.op = op
        if len(self._calls) > 1 and len(self.frames[self._calls[-1]]) > 1:
            self._allowance -= 1
        model = SHAPES.of(op)
        is_dynamic = any(map(_is_dynamic, op.operands)) or any(map(_is_dynamic, op.results))
        if model:
            model(op, self)
        elif isinstance(op, AssertLike) and op.condition:
            self.holds(self[op.condition])
        elif isinstance(op, CallLike):
            self._call(op)
        elif ISOLATED not in op.traits:
            for region in op.regions:
                self.visit(region)
        if is_dynamic or (model is None and not op.regions):
            self._listener.hear(op)
        if is_dynamic:
            self._add_tensors(op.results)

    def _add_tensors(self, values: Iterable[Value]) -> None:
        for value in filter(_is_dynamic, values):
            shape = tuple([self[term] for term in sizes_of(value)])
            if self._learns and self._is_surely_valid(self.op):
                self.solver.add_tensor(shape, Cause(self.op, self._scope))
            elif not (self._scope.depth or len(self._calls) > 1 or propagates_poison(self.op)):
                self.solver.limit(shape, self._scope)

    def _call(self, call: CallLike) -> None:
        callee = call.target()
        if callee is None or callee.is_declaration:
            return
        is_repeat = callee in self.frames and self._allowance <= 0
        if is_repeat or callee in self._calls or len(self._calls) > _MAX_CALL_DEPTH:
            if callee not in self._skipped:
                self._skipped.add(callee)
                self._pending.append(callee)
            return
        parameters = callee.code.entry.arguments
        passed = zip(keys_of(parameters), keys_of(call.arguments, parameters), strict=True)
        frame = {key: self[given] for key, given in passed if not isinstance(key, int)}
        returned = self._walk_function(callee, frame)
        self.op = call
        self.assign(keys_of(call.results), returned or [None] * len(keys_of(call.results)))

    def _walk_function(self, function: FunctionLike, frame: Frame) -> list[Size]:
        """Gives the sizes of its results' keys, if it is one block."""
        caller, self._frame, self.op = self._frame, frame, function
        self.frames.setdefault(function, []).append(frame)
        self._calls.append(function)
        self._walked.append(function)
        entry, *others = reverse_postorder(function.code)
        self._walk_block(entry)
        for block in others:
            with self._unsure():
                self._walk_block(block)
        ends = [] if others else function.returns()
        returned = [self[key] for end in ends for key in keys_of(end.operands)]
        self._calls.pop()
        self._frame = caller
        return returned


def _is_dynamic(value: Value) -> bool:
    return isinstance(value.type, ShapedType) and None in value.type.shape


class _FactsListener(Known):
    """Takes the statements of an op's facts model as definitions and requirements.

    Regions are left to the op's model of the shapes interface.
    """

    def __init__(self, walker: ShapeWalker, function: FunctionLike) -> None:
        super().__init__(SolverState(function), FactsSolver())
        self._walker = walker

    def hear(self, op: Operation) -> None:
        if model := facts_model(op):
            self._state.op = op
            model(op, self)

    def equal(self, a: Term, b: Term) -> None:
        walker = self._walker
        if walker.is_open(a):
            walker[a] = walker[b]
        elif walker.is_open(b):
            walker[b] = walker[a]
        elif (first := walker[a]) != (second := walker[b]):
            walker.require(first - second, ZERO)

    def relate(self, total: Term, relation: Relation, parts: Sequence[Term]) -> None:
        walker = self._walker
        sizes = [walker[part] for part in parts]
        if relation == "tile count":
            size = ceildiv(*sizes)
        else:
            size = product(sizes) if relation == "product" else sum(sizes, Size())
        if walker.is_open(total):
            walker[total] = size
        else:
            walker.require(walker[total] - size, ZERO)

    def bound(self, term: Term, facts: IntFacts | None) -> None:
        if facts and facts.width > 1:
            size = self._walker[term]
            self._walker.require(size, facts.signed)
            if facts.natural and facts.negative:  # Such as `umin = 1`, which no signed range says.
                self._walker.require(unsigned(size, facts.width), facts.unsigned)

    def once(self, analyse: object, function: FunctionLike) -> None:
        """The other analysis is this one."""

    def derive(self, *arguments: object, **options: object) -> None:
        """A rule about ranges says nothing exact."""
