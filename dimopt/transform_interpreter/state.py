"""What a script's handles and params stand for, and which of them may no longer be used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dimopt.dialects.transform.base import TransformOp, is_handle, restriction
from dimopt.ir import (
    CONSTANT,
    AffineMap,
    Attribute,
    DimoptError,
    IntegerAttr,
    Location,
    OpaqueType,
    Operation,
    TypeAttr,
    Value,
)
from dimopt.rewrite import Listener
from dimopt.transform_interpreter.interfaces import Host, Payload, silenceable
from dimopt.transforms.tiling.extents import ExtentFacts
from dimopt.transforms.tiling.plan import reason_against_copies


def has_name(op: Operation, name: str) -> bool:
    return name == op.name or name in op.former_names


class _Invalidation(NamedTuple):
    consumer: Operation
    operand: int
    ancestor: Operation | None
    nested: Operation | None


class TransformState(Listener):
    """As a listener, it keeps handles up to date while patterns replace and erase their ops."""

    def __init__(self, payload_root: Operation, host: Host) -> None:
        self.payload_root = payload_root
        self.root = [payload_root, *payload_root.ancestors()][-1]
        """The whole file, of which the payload may be a part."""
        self.host = host
        self.extents = ExtentFacts()
        self.running: list[Operation] = []
        """The step that is being carried out, after those that it is a part of."""
        self.lost: list[tuple[Operation, Value]] = []
        """Each op that was replaced by nothing like it, with a handle that had it."""
        self._payloads: dict[Value, Payload] = {}
        self._handles: dict[Operation, dict[Value, None]] = {}
        self._successors: dict[Operation, Operation | None] = {}
        self._invalid: dict[Value, _Invalidation] = {}
        self._consumed: dict[Operation, _Invalidation] = {}
        self._copies: Counter[Location] = Counter()

    def payload(self, value: Value) -> Payload:
        return self.ops(value) if is_handle(value.type) else self.params(value)

    def params(self, param: Value) -> list[Attribute]:
        return [item for item in self._payloads[param] if isinstance(item, Attribute)]

    def ops(self, handle: Value) -> list[Operation]:
        found = (self._current(op) for op in self._payloads[handle] if isinstance(op, Operation))
        return [op for op in found if op]

    def forget_extents(self) -> None:
        """For a step that changes ops in place, so that what was known of them may be stale."""
        self.extents = ExtentFacts()

    def count_copies(self, step: Operation, original: Operation, added: int) -> None:
        """Stops a script that multiplies one op past the limit. Copies share their location."""
        self._copies[original.location] += added
        if reason := reason_against_copies(self._copies[original.location] + 1):
            raise DimoptError(step.location, reason).with_note(original.location, "target op")

    def is_gone(self, op: Operation) -> bool:
        return op in self._successors

    def _current(self, op: Operation | None) -> Operation | None:
        while op is not None and op in self._successors:
            op = self._successors[op]
        return op

    def bind(self, values: Iterable[Value], payloads: Iterable[Payload]) -> None:
        for value, payload in zip(values, payloads, strict=True):
            for item in payload:
                _check_fit(value, item)
            for op in self.ops(value) if value in self._payloads else ():
                self._handles.get(op, {}).pop(value, None)
            self._invalid.pop(value, None)
            self._payloads[value] = payload
            for op in self.ops(value):
                self._handles.setdefault(op, {})[value] = None
                # One round of a `foreach` may have destroyed an op that another round holds.
                if op in self._consumed and not self.root.contains(op):
                    self._invalid[value] = self._consumed[op]

    def check_operands(self, user: Operation) -> None:
        for handle in user.operands:
            if handle not in self._payloads:
                raise user.error("uses a value that no earlier step of the script has given")
            if why := self._invalid.get(handle):
                raise _use_after_consumption(user, handle, why)

    def consume(self, consumer: TransformOp, operand: int) -> None:
        """Invalidates the operand, and each other handle to its ops or to ops inside them."""
        handle = consumer.operands[operand]
        if not is_handle(handle.type):
            return
        ops, seen = self.ops(handle), set()
        for op in ops:
            if op in seen and not consumer.allows_repeated_targets:
                raise silenceable(
                    consumer,
                    f"a handle passed as operand #{operand} and consumed by this operation "
                    "points to a payload entity more than once",
                    (op, "repeated target op"),
                )
            seen.add(op)
        for ancestor in ops:
            for nested in ancestor.walk():
                why = self._consumed[nested] = _Invalidation(consumer, operand, ancestor, nested)
                for other in self._handles.pop(nested, ()):
                    self._invalid.setdefault(other, why)
        self._invalid.setdefault(handle, _Invalidation(consumer, operand, None, None))

    def replacing(self, op: Operation, values: list[Value]) -> None:
        handles = self._handles.pop(op, None)
        if not handles:
            return
        successor = self._successors[op] = _successor(op, values)
        if successor:
            self._handles.setdefault(successor, {}).update(handles)
        else:
            self.lost += [(op, handle) for handle in handles if handle not in self._invalid]

    def erasing(self, op: Operation) -> None:
        for each in op.walk():
            self._handles.pop(each, None)
            self._successors.setdefault(each, None)


def _successor(op: Operation, values: Sequence[Value]) -> Operation | None:
    """The one op of the same kind, or the constant, that gives the values, casts aside."""
    makers = set()
    for value in values:
        while value.op and value.op.name == "tensor.cast" != op.name:
            value = value.op.operands[0]
        makers.add(value.op)
    maker = makers.pop() if len(makers) == 1 else None
    return maker if maker and (maker.name == op.name or CONSTANT in maker.traits) else None


def _check_fit(value: Value, item: Operation | Attribute) -> None:
    wanted = restriction(value.type)
    kind = value.type.name if isinstance(value.type, OpaqueType) else ""
    problem = ""
    if isinstance(item, Operation):
        if wanted and not has_name(item, wanted):
            message = f"incompatible payload operation name expected {wanted} vs {item.name}"
            raise DimoptError(value.location, message).with_note(item.location, "payload operation")
    elif kind == "transform.type" and not isinstance(item, TypeAttr):
        problem = f"expected type attribute, got {item}"
    elif kind == "transform.affine_map" and not isinstance(item, AffineMap):
        problem = f"expected affine map attribute, got {item}"
    elif wanted and not isinstance(item, IntegerAttr):
        problem = f"expected parameter to be an integer attribute, got {item}"
    elif isinstance(item, IntegerAttr) and wanted not in ("", str(item.type)):
        problem = (
            f"expected the type of the parameter attribute ('{item.type}') "
            f"to match the parameter type ('{wanted}')"
        )
    if problem:
        raise DimoptError(value.location, problem)


def _use_after_consumption(user: Operation, handle: Value, why: _Invalidation) -> DimoptError:
    cause = "invalidated by a previously executed transform op"
    culprit = f"invalidated by this transform op that consumes its operand #{why.operand}"
    if why.ancestor is None or why.nested is None:
        message = f"op uses a handle associated with empty payload and {cause}"
        return DimoptError(user.location, message).with_note(why.consumer.location, culprit)
    return (
        DimoptError(user.location, f"op uses a handle {cause}")
        .with_note(handle.location, "handle to invalidated ops")
        .with_note(
            why.consumer.location,
            f"{culprit} and invalidates all handles to payload IR entities "
            "associated with this operand and entities nested in them",
        )
        .with_note(why.ancestor.location, "ancestor payload op")
        .with_note(why.nested.location, "nested payload op")
    )
