"""Copies a run of ops into their padded form. The originals are not changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import nan

from dimopt.analysis.shapes import Shapes, Size
from dimopt.analysis.shapes.solver import MAX_ELEMENTS
from dimopt.dialects.tensor import build as tensor
from dimopt.interfaces.padding import (
    Body,
    Boundary,
    Layout,
    Layouts,
    Padded,
    Padder,
    is_product_of_dims,
    zero_of,
)
from dimopt.ir import (
    PADDING,
    Attribute,
    Block,
    FloatType,
    IntegralType,
    Operation,
    OpFoldResult,
    ShapedType,
    TensorType,
    Type,
    Value,
    constant_of,
    is_speculatable,
    shape_of_mixed,
)
from dimopt.rewrite import Builder, constant_attribute
from dimopt.transforms.padding import forms
from dimopt.transforms.padding.bodies import GuardedBody
from dimopt.transforms.padding.rounding import Rounding, Targets
from dimopt.transforms.sizes import fits_index


class CopyingPadder(Padder):
    """A tensor is padded when an op first wants that, and sliced when one first cannot take it."""

    def __init__(
        self,
        b: Builder,
        shapes: Shapes,
        dims: Mapping[str, Value],
        targets: Targets,
        is_hostile: bool,
    ) -> None:
        self.b = self._top = b
        self._shapes, self._targets, self._is_hostile = shapes, targets, is_hostile
        self._rounding = Rounding(b, shapes, dims, targets)
        self._checked_shapes: dict[tuple[Size, ...], tuple[Size, ...]] = {}
        self._real: dict[Value, Value] = {}
        self._forms: dict[Value, Padded] = {}
        self._padded_as: dict[tuple[Value, tuple[Layout, ...]], Padded] = {}
        self._masks: dict[tuple[object, ...], Value] = {}
        self._body: GuardedBody | None = None
        self._kept: dict[Operation, str] = {}
        self.boundaries: dict[Operation, str] = {}
        """Each op that stands between padded ops, or computes on real tensors, with the reason."""
        self.counts: Counter[str] = Counter()

    def copy(self, ops: Sequence[Operation], may_be_poison: Collection[Operation]) -> None:
        """The symbolic shapes do not unify the sizes of the ops that `may_be_poison`."""
        for op in ops:
            self.b.location = op.location
            model = PADDING.of(op) if self._is_affected(op) else None
            takes_padded = any(
                value in self._forms for each in op.walk() for value in each.operands
            )
            if model is None:
                self.keep(op)
                if takes_padded:
                    self._kept[op] = "nothing says how to pad it"
                continue
            try:
                if op in may_be_poison and any(map(_is_shaped, op.results)):
                    raise Boundary("its result may go unused, so its sizes need not agree")
                model(op, self)
                self.counts["padded op"] += any(result in self._forms for result in op.results)
            except Boundary as boundary:
                self.keep(op)
                if takes_padded:
                    self.boundaries[op] = str(boundary)

    def _is_affected(self, op: Operation) -> bool:
        return any(
            value in self._forms or changes_type(self._shapes, value, self._targets)
            for each in op.walk()
            for value in (*each.operands, *each.results)
        )

    # Sizes.

    def shape(self, value: Value) -> tuple[Size, ...]:
        if not isinstance(value.type, TensorType) or value.type.encoding:
            raise Boundary(f"'{value.type}' is not a ranked tensor without an encoding")
        symbolic = self._shapes.shape(value)
        if symbolic not in self._checked_shapes:
            self._checked_shapes[symbolic] = self._checked(symbolic)
        return self._checked_shapes[symbolic]

    def _checked(self, symbolic: tuple[Size, ...]) -> tuple[Size, ...]:
        shape = tuple(size.substitute(self._rounding.exact) for size in symbolic)
        if any(size.dims - self._rounding.known for size in shape):
            raise Boundary("one of its sizes depends on data")
        if not all(map(fits_index, shape)):
            raise Boundary("one of its sizes reads an index that may be negative as unsigned")
        if any(self.never_fits(Size.of(0), size) for size in shape):
            raise Boundary("one of its sizes is negative")
        if any(self.never_fits(size, Size.of(MAX_ELEMENTS)) for size in shape):
            raise Boundary("at these sizes it is too large for any memory")
        return shape

    def size(self, number: OpFoldResult) -> Size | None:
        size = Size.of(number) if isinstance(number, int) else self._shapes.size(number)
        if size is None or size.dims - self._rounding.known or not fits_index(size):
            return None
        return size.substitute(self._rounding.exact)

    def grows(self, size: Size) -> bool:
        return self._rounding.grows(size)

    def is_monotone(self, size: Size) -> bool:
        return self._rounding.is_monotone(size)

    def prefix(self, size: Size) -> Layout:
        if not self.is_monotone(size):
            raise Boundary(f"its size {size} might shrink as the dims grow")
        return (size,)

    def always_fits(self, needed: Size, available: Size) -> bool:
        return self.is_monotone(needed) and self._rounding.always_fits(needed, available)

    def never_fits(self, needed: Size, available: Size) -> bool:
        return (self._rounding.at_static_sizes(needed - available).constant or 0) > 0

    def real_size(self, size: Size) -> OpFoldResult:
        return self._rounding.real.mixed(size)

    def padded_size(self, size: Size) -> OpFoldResult:
        return (self._rounding.padded if self.grows(size) else self._rounding.real).mixed(size)

    # Values.

    def real(self, value: Value) -> Value:
        if value not in self._real and value in self._forms:
            form, b = self._forms[value], self._top
            sliced = forms.unpad(b, self._rounding, form.value, self._settled(value, form.layouts))
            self.counts["slice"] += sliced is not form.value
            self._real[value] = tensor.cast(b, sliced, value.type)
        return self._real.get(value, value)

    def _settled(self, value: Value, layouts: Layouts) -> tuple[Layout, ...]:
        pairs = zip(layouts, self.shape(value), strict=True)
        return tuple(layout or self.prefix(size) for layout, size in pairs)

    def padded_form(self, value: Value) -> Padded | None:
        return self._forms.get(value)

    def padded(self, value: Value, layouts: Layouts | None = None) -> Padded:
        own = self.layouts(value)
        pairs = [*zip(layouts or own, own, strict=True)]
        wanted = tuple(asked or had for asked, had in pairs)
        if value in self._forms and all(not had or asked in (None, had) for asked, had in pairs):
            return self._forms[value]._replace(layouts=wanted)
        key = value, self._settled(value, wanted)
        if key not in self._padded_as:
            self._padded_as[key] = self._pad(*key)
        return self._padded_as[key]

    def _pad(self, value: Value, layouts: tuple[Layout, ...]) -> Padded:
        assert isinstance(value.type, TensorType)
        element, b = value.type.element, self._top
        if not any(self.grows(size) for size in self.shape(value)):
            return Padded(self._typed(value, self.real(value)), layouts)
        tail = zero_of(element)
        if self._is_hostile:
            tail = constant_attribute(_hostile_value(element), element)
        if value.op in self._kept:
            self.boundaries[value.op] = self._kept[value.op]
        padded = forms.pad(b, self._rounding, self.real(value), layouts, b.materialize(tail))
        self.counts["pad"] += 1
        return Padded(self._typed(value, padded), layouts, tail)

    def _typed(self, original: Value, padded: Value) -> Value:
        """Each padded form is static exactly where its padded sizes are constants."""
        assert isinstance(padded.type, TensorType)
        shape = shape_of_mixed(self.padded_sizes(original))
        return tensor.cast(self._top, padded, padded.type.with_shape(shape))

    def masked(self, padded: Padded, axes: Collection[int], filler: Attribute | Value) -> Padded:
        constant = constant_of(filler) if isinstance(filler, Value) else filler
        if not axes or (constant is not None and padded.tail is constant):
            return padded
        key = padded.value, frozenset((axis, padded.layouts[axis]) for axis in axes), filler
        if key not in self._masks:
            b, layouts = self._top, {axis: padded.layouts[axis] or () for axis in axes}
            self._masks[key] = forms.mask(
                b, self._rounding, padded.value, layouts, b.materialize(filler)
            )
            self.counts["mask"] += 1
        return Padded(self._masks[key], padded.layouts)

    def undefined(self, value: Value) -> Value:
        assert isinstance(value.type, TensorType)
        return tensor.empty(self._top, self.padded_sizes(value), value.type.element)

    def define(self, result: Value, form: Padded | Value) -> None:
        if isinstance(form, Value):
            self._real[result] = form
        else:
            self._settled(result, form.layouts)  # It must be possible to slice it.
            self._forms[result] = form._replace(value=self._typed(result, form.value))

    def keep(self, op: Operation) -> None:
        for each in op.walk():
            for value in each.operands:
                self.real(value)
        for result in op.results:
            self._forms.pop(result, None)
        if self._body and not (is_speculatable(op) and _has_only_scalars(op)):
            raise Boundary(f"the '{op.name}' in its body might fail in a tail")
        self.b.clone(op, self._real)

    # Bodies of loop nests.

    def copy_body(
        self,
        body: Block,
        layouts: Layouts,
        index_op: type[Operation],
        reads: Mapping[Operation, int],
    ) -> Body:
        copy = GuardedBody(self._top, self._rounding, body, layouts, index_op, self._real)
        self._body, self.b = copy, self._top.at(copy.block)
        segments = [size for layout in layouts for size in layout or () if self.grows(size)]
        self.may_run_only_tails = not all(map(is_product_of_dims, segments))
        try:
            for op in body.ops[:-1]:
                if op in reads:
                    self._real[op.results[0]] = copy.real_index(self.b, reads[op])
                elif (model := PADDING.of(op)) and not any(map(_is_shaped, op.results)):
                    model(op, self)
                else:
                    self.keep(op)
        except Boundary:
            for op in reversed(copy.block.ops):
                op.erase()
            raise
        finally:
            self._body, self.b, self.may_run_only_tails = None, self._top, False
        return copy

    def guard(self, value: Value, safe: int) -> Value:
        body, value = self._body, self.real(value)
        if body is None or not (self.may_run_only_tails or body.may_differ_in_tail(value)):
            return value
        return body.guard(self.b, value, constant_attribute(safe, value.type))


def changes_type(shapes: Shapes, value: Value, targets: Collection[str]) -> bool:
    """Whether one of its `?` is padded, or becomes static."""
    if not isinstance(value.type, TensorType) or not value.type.dynamic_axes:
        return False
    sizes = [shapes.shape(value)[axis] for axis in value.type.dynamic_axes]
    return any(not size.dims or not size.dims.isdisjoint(targets) for size in sizes)


def _hostile_value(element: Type) -> float:
    """What does the most harm if it is not kept from the real elements."""
    if isinstance(element, FloatType):
        return element.format.largest if element.format.specials == "none" else nan
    assert isinstance(element, IntegralType)
    return (1 << element.width >> 1) - 1 or 1


def _is_shaped(value: Value) -> bool:
    return isinstance(value.type, ShapedType)


def _has_only_scalars(op: Operation) -> bool:
    return not any(_is_shaped(v) for each in op.walk() for v in (*each.operands, *each.results))
