"""Six kernels and layers with a dynamic length, as MLIR. Their weights are arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

# What each index letter counts. `t` and `s` are lengths, and so dynamic.
_SIZES = {"t": "?", "s": "?", "h": 12, "d": 64, "k": 64, "w": 768, "f": 3072, "m": 1024, "n": 1024}


class _Tensor(NamedTuple):
    name: str
    indices: str

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{_SIZES[index]}x' for index in self.indices)}f32>"

    def seen_as(self, indices: str) -> _Tensor:
        return _Tensor(self.name, indices)


class _Function:
    def __init__(self, *arguments: str) -> None:
        self.arguments = [_Tensor(f"%arg{n}", indices) for n, indices in enumerate(arguments)]
        self.lines = ["%zero = arith.constant 0.0 : f32"]

    def _add(self, text: str) -> str:
        self.lines.append(f"%{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def _empty(self, indices: str, inputs: tuple[_Tensor, ...]) -> _Tensor:
        sizes = []
        for index in (index for index in indices if _SIZES[index] == "?"):
            source = next(each for each in inputs if index in each.indices)
            axis = self._add(f"arith.constant {source.indices.index(index)} : index")
            sizes.append(self._add(f"tensor.dim {source.name}, {axis} : {source.type}"))
        type_ = _Tensor("", indices).type
        return _Tensor(self._add(f"tensor.empty({', '.join(sizes)}) : {type_}"), indices)

    def generic(self, indices: str, body: str, *inputs: _Tensor) -> _Tensor:
        """`body` computes `%r` from `%a`, `%b` and `%out`, which starts at 0 in a reduction."""
        loops = "".join(dict.fromkeys(indices + "".join(each.indices for each in inputs)))
        out = self._empty(indices, inputs)
        if loops != indices:
            fill = f"linalg.fill ins(%zero : f32) outs({out.name} : {out.type}) -> {out.type}"
            out = _Tensor(self._add(fill), indices)
        kinds = ", ".join('"parallel"' if loop in indices else '"reduction"' for loop in loops)
        arguments = "".join(f"%{name}: f32, " for name in "ab"[: len(inputs)])
        return _Tensor(
            self._add(
                f"linalg.generic {{indexing_maps = {_maps(loops, *inputs, out)}, "
                f"iterator_types = [{kinds}]}} ins({_typed(inputs)}) outs({_typed((out,))}) {{\n"
                f"^bb0({arguments}%out: f32):\n{body}\nlinalg.yield %r : f32\n}} -> {out.type}"
            ),
            indices,
        )

    def product(self, indices: str, a: _Tensor, b: _Tensor) -> _Tensor:
        body = "%p = arith.mulf %a, %b : f32\n%r = arith.addf %out, %p : f32"
        return self.generic(indices, body, a, b)

    def sum(self, a: _Tensor, b: _Tensor) -> _Tensor:
        return self.generic(a.indices, "%r = arith.addf %a, %b : f32", a, b)

    def attention(self, query: _Tensor, key: _Tensor, value: _Tensor) -> _Tensor:
        out, scale = self._empty("htd", (query,)), self._add("arith.constant 0.125 : f32")
        maps = _maps("htdks", query, key, value, _Tensor(scale, ""), out)
        operands = _typed((query, key, value)).replace(" :", f", {scale} :") + ", f32"
        text = (
            f"iree_linalg_ext.attention <indexing_maps = {maps}> ins({operands}) "
            f"outs({_typed((out,))}) {{\n^bb0(%score: f32):\n"
            f"iree_linalg_ext.yield %score : f32\n}} -> {out.type}"
        )
        return _Tensor(self._add(text), "htd")

    def normalized(self, x: _Tensor) -> _Tensor:
        """Each row, divided by its root mean square."""
        squares = self.generic(
            "t", "%p = arith.mulf %a, %a : f32\n%r = arith.addf %out, %p : f32", x
        )
        body = (
            f"%count = arith.constant {_SIZES['w']}.0 : f32\n%mean = arith.divf %b, %count : f32\n"
            "%scale = math.rsqrt %mean : f32\n%r = arith.mulf %a, %scale : f32"
        )
        return self.generic(x.indices, body, x, squares)

    def feed_forward(self, x: _Tensor, *weights: _Tensor) -> _Tensor:
        up, up_bias, down, down_bias = weights
        hidden = self.sum(self.product("tf", x, up), up_bias)
        hidden = self.generic("tf", "%r = arith.maximumf %a, %zero : f32", hidden)
        return self.sum(self.product("tw", hidden, down), down_bias)

    def returning(self, result: _Tensor) -> str:
        arguments = ", ".join(f"{each.name}: {each.type}" for each in self.arguments)
        end = f"return {result.name} : {result.type}\n}}\n"
        return "\n".join([f"func.func @main({arguments}) -> {result.type} {{", *self.lines, end])


def _maps(loops: str, *tensors: _Tensor) -> str:
    maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(t.indices)})>" for t in tensors]
    return f"[{', '.join(maps)}]"


def _typed(tensors: tuple[_Tensor, ...]) -> str:
    return f"{', '.join(t.name for t in tensors)} : {', '.join(t.type for t in tensors)}"


def _product(a: str, b: str, result: str) -> str:
    f = _Function(a, b)
    return f.returning(f.product(result, *f.arguments))


def _attention() -> str:
    f = _Function("htk", "hsk", "hsd")
    return f.returning(f.attention(*f.arguments))


def _perceptron() -> str:
    f = _Function("tw", "fw", "f", "wf", "w")
    return f.returning(f.feed_forward(*f.arguments))


def _layer() -> str:
    f = _Function("tw", "hdw", "hdw", "hdw", "whd", "fw", "f", "wf", "w")
    x, normal = f.arguments[0], f.normalized(f.arguments[0])
    query, key, value = (f.product("htd", normal, weight) for weight in f.arguments[1:4])
    mixed = f.attention(query.seen_as("htk"), key.seen_as("hsk"), value.seen_as("hsd"))
    x = f.sum(x, f.product("tw", mixed, f.arguments[4]))
    return f.returning(f.sum(x, f.feed_forward(f.normalized(x), *f.arguments[5:])))


KERNELS: Mapping[str, Callable[[], str]] = {
    "matmul": lambda: _product("tm", "nm", "tn"),
    "scores": lambda: _product("htk", "hsk", "hts"),
    "weighted sum": lambda: _product("hts", "hsd", "htd"),
    "attention": _attention,
    "perceptron": _perceptron,
    "layer": _layer,
}
