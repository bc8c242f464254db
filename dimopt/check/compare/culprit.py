"""Names the first op of the second module whose result went wrong.

Both runs are recorded. Walking back from the wrong output, and stopping at each value that the
first run has too, leaves the suspects. The culprit is the first of them that makes something else
of the same operands than an op of the first run did. If tiling or padding leaves no such pair, it
is the first that computes numbers which the first run has nowhere. Blame then moves on to an
operand for as long as the op and its counterpart are alike, and only their operands differ.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import prod

import numpy as np

from dimopt.check.changes import Changes
from dimopt.check.compare.comparator import Comparator
from dimopt.check.compare.matching import Matcher, Values
from dimopt.check.compare.refinement import form_difference, value_difference, wrong_elements
from dimopt.check.compare.trace import Event, Trace, has_body
from dimopt.check.program import attributes_key
from dimopt.check.run.calls import Call
from dimopt.check.run.coverage import is_control_flow
from dimopt.check.run.numerics import holds_floats, numerics_of
from dimopt.check.verdicts import Culprit, Difference
from dimopt.dialects.arith.base import Elementwise
from dimopt.interp import RunError, Tensor, Trap
from dimopt.ir import CONSTANT, Numerics, Operation
from dimopt.ir.structure import structure_of

_MOST_SUSPECTS = 2000


@np.errstate(all="ignore")
def find_culprit(
    comparator: Comparator, call: Call, difference: Difference, changes: Changes
) -> Culprit | None:
    if difference.kind not in ("value", "shape", "trap"):
        return None
    old, new = Trace(), Trace()
    before, after = comparator.before.run(call, old), comparator.after.run(call, new)
    if before.error or (after.error and not isinstance(after.error, Trap)):
        return None
    search = _Search(old, new, [*map(Tensor, call.inputs)], changes)
    if after.error:
        return search.behind_trap(after.error)
    return search.behind(_roots(old, difference), _roots(new, difference))


def _roots(trace: Trace, difference: Difference) -> Sequence[Event | None]:
    """The events that made the wrong output."""
    kind, _, number = (difference.output or "").partition(" ")
    is_result = kind == "result" and int(number) < len(trace.results)
    return [trace.results[int(number)]] if is_result else trace.writes


class _Search:
    def __init__(self, old: Trace, new: Trace, inputs: Sequence[Tensor], changes: Changes) -> None:
        self._old, self._new = old, new
        self._changes = changes
        self._values = Values()
        self._in_old = Matcher(old.events, inputs, self._values)
        self._in_new = Matcher(new.events, inputs, self._values)

    def behind_trap(self, error: RunError) -> Culprit | None:
        """The op that traps, unless it was given a value that had gone wrong before."""
        assert error.op
        holders = (self._new.last_runs.get(op) for op in (error.op, *error.op.ancestors()))
        if (event := next(filter(None, holders), None)) is None:
            return Culprit(error.op)
        twins = [each for each in self._old.last_runs.values() if _is_alike(each.op, event.op)]
        if twins:
            twin = max(twins, key=lambda each: self._likeness(each, event))
            blamed, counterpart = self._descend(event, twin)
            if blamed is not event:
                return self._culprit(blamed, counterpart)
        return Culprit(error.op)

    def behind(
        self, old_roots: Iterable[Event | None], new_roots: Iterable[Event | None]
    ) -> Culprit | None:
        suspects = self._suspects(new_roots, self._in_old)
        others = self._suspects(old_roots, self._in_new)
        if not suspects:
            return None
        if pair := self._first_contradiction(suspects):
            return self._culprit(*self._descend(*pair))
        event = self._first_stranger(suspects, self._in_old)
        if CONSTANT in event.op.traits and not any(CONSTANT in each.op.traits for each in others):
            # It replaces no constant, so the fault is in the op that now uses it.
            event = next((each for each in suspects if event in each.operands), event)
        twin = max(others, key=lambda each: self._likeness(each, event), default=None)
        if twin and self._likeness(twin, event)[0] < 2:  # Tiles and padded values share no operand.
            twin = self._first_stranger(others, self._in_new)
            sizes = {len(_body_of(each.op)) for each in (twin, event)}
            twin = twin if _computes(twin) and _computes(event) and len(sizes) == 1 else None
        return self._culprit(*self._descend(event, twin)) if twin else self._culprit(event, None)

    def _suspects(self, roots: Iterable[Event | None], matcher: Matcher) -> list[Event]:
        """The changed events behind `roots`, as far back as a value that is surely right."""
        pending = [*filter(None, roots)]
        seen, found = {*pending}, []
        while pending:
            if self._changes.is_changed((event := pending.pop()).op):
                found.append(event)
            fresh = [each for each in event.operands if each and each not in seen]
            seen.update(fresh)
            pending += (x for x in fresh if not (matcher.has_equal(x) and self._is_telling(x)))
        return sorted(found, key=lambda event: event.order)

    def _is_telling(self, event: Event) -> bool:
        """Whether it could not match by chance, as a mask or a copy of an operand can."""
        values, own = self._values, event.contents
        if own is None or not holds_floats(own) or not values.varies(own):
            return False
        return all(
            _size_of(x) != event.size or values.key(x) != values.key(own) for x in event.inputs
        )

    def _first_contradiction(self, suspects: Sequence[Event]) -> tuple[Event, Event] | None:
        """An op with its counterpart, which made something else of the very same operands."""
        olds, news = (self._by_operands(trace.events) for trace in (self._old, self._new))
        for event in suspects:
            key = self._operands_key(event)
            twins = [each for each in olds.get(key, ()) if self._may_be_twins(each, event)]
            if any(self._agree(twin, event) for twin in twins):
                continue
            for twin in twins:
                if not any(
                    self._agree(twin, each) for each in news[key] if each.op is not event.op
                ):
                    return event, twin
        return None

    def _by_operands(self, events: Iterable[Event]) -> dict[Hashable, list[Event]]:
        grouped = defaultdict(list)
        for event in events:
            if event.contents and event.op.operands and not is_control_flow(event.op):
                grouped[self._operands_key(event)].append(event)
        return grouped

    def _operands_key(self, event: Event) -> Hashable:
        operands = event.inputs[: len(event.op.operands)]
        return event.size, event.result, *map(self._values.key, operands)

    def _may_be_twins(self, old: Event, new: Event) -> bool:
        """Ops on sizes, and ops that only move data, often have equal operands by chance."""
        if not self._changes.is_changed(old.op):
            return False
        is_one_kind = old.op.name == new.op.name or all(structure_of(x.op) for x in (old, new))
        if is_one_kind and _computes(old) and _computes(new):
            return True
        if any(self._changes.is_changed(x.op) for x in (*old.operands, *new.operands) if x):
            return False
        are_elementwise = all(isinstance(each.op, Elementwise) for each in (old, new))
        return old.op.name == new.op.name or (
            are_elementwise and old.op.result_types == new.op.result_types
        )

    def _agree(self, old: Event, new: Event) -> bool:
        values = self._values
        is_equal = values.key(old.contents) == values.key(new.contents)
        return is_equal or values.are_close(old.contents, new.contents)

    def _first_stranger(self, suspects: Sequence[Event], matcher: Matcher) -> Event:
        """The first that computes numbers which the other run has nowhere, or the next best."""
        unmatched = [each for each in suspects if not matcher.has_equal(each)]
        computed = [*filter(_computes, unmatched)][:_MOST_SUSPECTS]
        apart = [each for each in computed if not matcher.has_close(each)]
        # New masks and positions are what padding rightly computes, so floats come first.
        floats_first = sorted(apart, key=lambda each: not holds_floats(each.contents))
        stranger = next((each for each in floats_first if not matcher.has_similar(each)), None)
        if found := stranger or self._misplaced_tile(apart, unmatched):
            return found
        novel = (each for each in (*apart, *computed, *suspects) if self._changes.is_novel(each.op))
        return next(novel, [*apart, *computed, *unmatched, *suspects][0])

    def _misplaced_tile(self, tiles: Sequence[Event], suspects: Sequence[Event]) -> Event | None:
        """All the numbers are right, so a tile was read from the wrong place or written to one."""
        seen: set[Hashable] = set()
        for tile in tiles:
            if (key := (tile.op, self._values.key(tile.contents))) in seen and self._is_telling(
                tile
            ):
                return next((x for x in tile.operands if x and x.size and not _computes(x)), tile)
            seen.add(key)
        known = {*tiles}
        writes = (
            x for x in suspects if any(t in known and t and t.size < x.size for t in x.operands)
        )
        return next((each for each in writes if not _computes(each)), None)

    def _likeness(self, old: Event, new: Event) -> tuple[int, ...]:
        """How well `old` does as the counterpart of `new`. Among equals, the first does best."""
        keys = [{*map(self._telling_key, each.inputs)} - {None} for each in (old, new)]
        is_first_wrong = all(x is None or self._in_new.has_equal(x) for x in old.operands)
        return (
            len(keys[0] & keys[1]) + is_first_wrong + _is_alike(old.op, new.op),
            old.op.name == new.op.name,
            is_first_wrong,
            old.size == new.size,
            -old.order,
        )

    def _telling_key(self, contents: object) -> Hashable:
        """Many ops share an empty or a zeroed tensor, so that says nothing about which is which."""
        if not isinstance(contents, Tensor):
            return None
        flat = self._values.flat(contents)
        is_blank = bool(contents.shape) and bool((flat == flat[:1]).all())
        return None if is_blank else self._values.key(contents)

    def _descend(self, new: Event, old: Event) -> tuple[Event, Event]:
        while _is_alike(old.op, new.op) and len(old.inputs) == len(new.inputs):
            key, is_same_op = self._values.key, attributes_key(old.op) == attributes_key(new.op)
            pairs = [
                (self._values.are_close(a, b), at)
                for at, (a, b) in enumerate(zip(old.inputs, new.inputs, strict=True))
                if key(a) != key(b) and (is_same_op or _size_of(a) == _size_of(b))
            ]
            is_rounding, at = min(pairs, default=(True, -1))
            if at < 0 or (is_rounding and not is_same_op):
                break
            first, second = self._maker(old.operands[at]), self._maker(new.operands[at])
            if not (first and second and self._changes.is_changed(second.op)):
                break  # The operand is right in itself, and is the wrong one to use here.
            if not _computes(second) and first.op.name != second.op.name:
                break
            old, new = first, second
        return new, old

    def _maker(self, event: Event | None) -> Event | None:
        """Looks through the ops that only give their operand another shape."""
        key = self._values.key
        while (
            event and not event.op.regions and event.operands and event.op.numerics is Numerics.NONE
        ):
            if (
                event.contents is None
                or not event.contents.shape
                or key(event.inputs[0]) != key(event.contents)
            ):
                break
            event = event.operands[0]
        return event

    def _culprit(self, new: Event, old: Event | None) -> Culprit:
        if old is None:
            inner = (op for op in new.op.walk()[1:] if self._changes.is_novel(op) and op.results)
            return Culprit(next(inner, new.op) if has_body(new.op) else new.op)
        return Culprit(*_first_unlike(new.op, old.op), _result_difference(old, new))


def _computes(event: Event) -> bool:
    """Whether it makes new data. Sizes, slices and copies may rightly be unlike any before."""
    op, contents = event.op, event.contents
    if contents is None or not (contents.shape or holds_floats(contents)):
        return False
    if structure := structure_of(op):
        body = structure.body()
        return body is None or len(body.ops) > 1
    return bool(numerics_of(op)) or has_body(op) or isinstance(op, Elementwise)


def _size_of(contents: object) -> int:
    return prod(getattr(contents, "shape", ()))


def _body_of(op: Operation) -> list[Operation]:
    """What it does to each element. A named op has such a body too, though not in the text."""
    structure = structure_of(op)
    if structure and (body := structure.body()):
        return [each for inner in body.ops for each in inner.walk()]
    return op.walk()[1:] if has_body(op) else []


def _forms(body: Sequence[Operation]) -> list[Hashable]:
    """For each op, what it does and to which values of the body."""
    blocks = dict.fromkeys(op.block for op in body)
    values = [
        *(each for block in blocks for each in block.arguments),
        *(r for op in body for r in op.results),
    ]
    numbers = {value: at for at, value in enumerate(values)}
    return [(op.name, attributes_key(op), *map(numbers.get, op.operands)) for op in body]


def _is_alike(old: Operation, new: Operation) -> bool:
    """Whether they do the same to each element. Blocking and tiling change only their maps."""
    bodies = _forms(_body_of(old)), _forms(_body_of(new))
    if structure_of(old) and structure_of(new):
        return bodies[0] == bodies[1] and (bool(bodies[0]) or old.name == new.name)
    return (old.name, attributes_key(old), bodies[0]) == (new.name, attributes_key(new), bodies[1])


def _first_unlike(new: Operation, old: Operation) -> tuple[Operation, Operation]:
    """The first ops at which two bodies part, or else the ops themselves."""
    news, olds = _body_of(new), _body_of(old)
    for ours, theirs, *forms in zip(news, olds, _forms(news), _forms(olds), strict=False):
        # A named op's body is not in the text, so the report names the op itself.
        if forms[0] != forms[1] and len(news) == len(olds) and new.regions:
            return ours, theirs if old.regions else old
    return new, old


def _result_difference(old: Event, new: Event) -> Difference | None:
    """None if they cannot be laid side by side, as a tile and the whole cannot."""
    if old.contents is None or new.contents is None or old.size != new.size:
        return None
    name = "its result"
    after = new.contents.reshape(old.contents.shape)
    if found := form_difference(name, old.contents, after):
        return found
    wrong = wrong_elements(old.contents, after)
    return None if wrong is None else value_difference(name, old.contents, after, wrong)
