"""The start and end of a dispatch function, whose sizes are push constants and data is bound."""

from __future__ import annotations

from collections.abc import Sequence

from fuzzing.programs.scalars import combine, compare
from fuzzing.programs.sources import like, new_shape
from fuzzing.programs.tensors import Window, braced_sizes, window_in
from fuzzing.programs.writer import INDEX, Kind, Val, Writer, listed

_CONSTANTS, _INPUTS, _OUTPUTS = 2, 2, 4


def _binding(w: Writer, number: int, access: str, kind: Kind) -> tuple[Val, str]:
    type_ = f"!iree_tensor_ext.dispatch.tensor<{access}:{kind}>{braced_sizes(kind)}"
    text = f"hal.interface.binding.subspan layout(#layout) binding({number}) : {type_}"
    return w.temporary(text, kind), type_


def _format_window(window: Window) -> str:
    return listed(f"{name} = [{listed(each)}]" for name, each in window._asdict().items())


def _whole(kind: Kind) -> Window:
    return Window((0,) * len(kind.axes), kind.axes, (1,) * len(kind.axes))


def load_inputs(w: Writer) -> None:
    bindings = listed(["#hal.pipeline.binding<storage_buffer>"] * (_INPUTS + _OUTPUTS))
    layout = f"#hal.pipeline.layout<constants = {_CONSTANTS}, bindings = [{bindings}]>"
    w.program.declarations.append(f"#layout = {layout}")
    for ordinal in range(_CONSTANTS):
        text = f"hal.interface.constant.load layout(#layout) ordinal({ordinal}) : i32"
        size = w.temporary(f"arith.index_castui {w.temporary(text, INDEX)} : i32 to index", INDEX)
        step = w.one_of(1, 2, 3, 4)
        if w.chance(0.2):
            text = f"iree_tensor_ext.dispatch.workload.ordinal {size}, {ordinal} : index"
            size = w.temporary(text, INDEX)
        row = f"<umin = {step}, umax = 12, udiv = {step}>"
        w.size_op(f"util.assume.int {size}{row} : index", step, 12)
    if has_grid := w.chance(0.2):
        count = w.op("hal.interface.workgroup.count[0] : index", INDEX)
        compare(w, w.op("hal.interface.workgroup.id[0] : index", INDEX), count)
    for number in range(w.between(1, _INPUTS)):
        kind = Kind(w.element(), new_shape(w, w.between(1, 3)))
        updates = 0 if has_grid else w.one_of(0, 0, 1, 2)  # Workgroups would race to update.
        binding, type_ = _binding(w, number, "readwrite" if updates else "readonly", kind)
        for update in range(updates + 1):
            window = window_in(w, kind.axes) if w.chance(0.4) else _whole(kind)
            part = kind.shaped(window.sizes)
            text = f"iree_tensor_ext.dispatch.tensor.load {binding}, {_format_window(window)}"
            loaded = w.op(f"{text} : {type_} -> {part}", part)
            if update < updates:
                w.grow(1)
                _store(w, combine(w, loaded, like(w, part, 0.6)), binding, type_, window)


def _store(w: Writer, value: Val, binding: Val, type_: str, window: Window) -> None:
    text = f"iree_tensor_ext.dispatch.tensor.store {value}, {binding}, {_format_window(window)}"
    w.line(f"{text} : {value.kind} -> {type_}")


def store_outputs(w: Writer, values: Sequence[Val]) -> None:
    storable = [value for value in values if value.kind.container == "tensor"]
    for number, value in enumerate(storable[-_OUTPUTS:], _INPUTS):
        if value.kind.shape is None:
            kind = value.kind.shaped([1])
            value = w.temporary(f"tensor.from_elements {value} : {kind}", kind)
        _store(w, value, *_binding(w, number, "writeonly", value.kind), _whole(value.kind))
