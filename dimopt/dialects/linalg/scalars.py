"""The scalar computation that a named op implies, as steps from which ops are made on demand."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir import (
    F64,
    I1,
    Block,
    ComplexType,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerType,
    Location,
    Operation,
    Type,
    UnknownOp,
    Value,
)
from dimopt.ir.constraints import is_signless
from dimopt.ir.registry import find_op

UNARY_UNTIL_MLIR22 = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"
UNARY_SINCE_MLIR24 = "sin cos tan acos acosh asin asinh atan atanh log10 log1p log2"

# For each function of two values, its op on floats, integers, booleans and complex numbers.
_BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", "", "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", "", "complex.div"),
    "div_unsigned": ("", "arith.divui", "", ""),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", ""),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", ""),
    "max_unsigned": ("arith.maximumf", "arith.maxui", "arith.maxui", ""),
    "min_unsigned": ("arith.minimumf", "arith.minui", "arith.minui", ""),
    "powf": ("math.powf", "", "", ""),
}
FUNCTIONS = f"{UNARY_UNTIL_MLIR22} {UNARY_SINCE_MLIR24} {' '.join(_BINARY)} select"


def arity(function: str) -> int:
    return 3 if function == "select" else 2 if function in _BINARY else 1


class ElementTypeError(Exception):
    """The computation has no meaning on these element types."""


class Formula:
    """Straight-line scalar code. A value is a number: the arguments come first, then the steps."""

    def __init__(self, argument_types: Sequence[Type], is_unsigned: bool) -> None:
        self.argument_count = len(argument_types)
        self.types = list(argument_types)
        self.is_unsigned = is_unsigned
        self.steps: list[tuple[str, tuple[int, ...]]] = []
        self.output = len(argument_types) - 1
        self.yielded = self.output

    def _step(self, name: str, type_: Type, *operands: int) -> int:
        self.steps.append((name, operands))
        self.types.append(type_)
        return len(self.types) - 1

    def finish(self, value: int) -> None:
        if (got := self.types[value]) is not (wanted := self.types[self.output]):
            raise ElementTypeError(
                f"computes '{got}', which doesn't match the element type of its output ('{wanted}')"
            )
        self.yielded = value

    def cast(self, value: int, to: Type | None = None) -> int:
        """`value` as another type; by default, the output's."""
        source, to = self.types[value], to or self.types[self.output]
        if source is to:
            return value
        if isinstance(to, ComplexType) and isinstance(to.element, FloatType):
            return self._cast_to_complex(value, to)
        if isinstance(source, FloatType) and isinstance(to, FloatType):
            if source.width == to.width:  # Such as f16 and bf16, which f64 holds exactly.
                return self.cast(self.cast(value, F64), to)
            return self._step(
                "arith.extf" if source.width < to.width else "arith.truncf", to, value
            )
        sign = "u" if self.is_unsigned else "s"
        match source, to:
            case (IntegerType(0), _) | (_, IntegerType(0)):
                pass  # arith has no casts for a type with no bits.
            case FloatType(), IntegerType(_, ""):
                return self._step(f"arith.fpto{sign}i", to, value)
            case IntegerType(_, ""), FloatType():
                return self._step(f"arith.{sign}itofp", to, value)
            case IndexType(), IntegerType(_, ""):
                return self._step("arith.index_cast", to, value)
            case IntegerType(old, ""), IntegerType(new, ""):
                return self._step(f"arith.ext{sign}i" if old < new else "arith.trunci", to, value)
        raise ElementTypeError(f"could not cast operand of type '{source}' to '{to}'")

    def _cast_to_complex(self, value: int, to: ComplexType) -> int:
        source = self.types[value]
        if isinstance(source, ComplexType):
            parts = [self._step(f"complex.{part}", source.element, value) for part in ("re", "im")]
        else:
            parts = [self.cast(value, to.element), self._step("0", to.element)]
        return self._step("complex.create", to, *[self.cast(part, to.element) for part in parts])

    def apply(self, function: str, *operands: int) -> int:
        """One of `FUNCTIONS`."""
        *others, type_ = [self.types[value] for value in operands]
        if function == "select":
            name = "arith.select" if others == [I1, type_] else ""
        elif function in _BINARY:
            name = _binary_op(function, type_) if others == [type_] else ""
        elif not isinstance(type_, FloatType):
            name = ""
        elif function == "reciprocal":
            return self.apply("div", self._step("1", type_), *operands)
        elif function == "square":
            return self.apply("mul", *operands, *operands)
        else:
            name = {"abs": "math.absf", "negf": "arith.negf"}.get(function, f"math.{function}")
        if not name:
            listed = " and ".join(f"'{each}'" for each in (*others, type_))
            raise ElementTypeError(f"cannot compute '{function}' of {listed}")
        return self._step(name, type_, *operands)

    def accumulate_product(self) -> int:
        """out + a * b, where any third and fourth inputs are the zero points of a and b."""
        factors = []
        for operand in (0, 1):
            factor = self.cast(operand)
            if self.argument_count > 3:
                factor = self.apply("sub", factor, self.cast(operand + 2))
            factors.append(factor)
        return self.apply("add", self.output, self.apply("mul", *factors))

    def block(self, location: Location) -> Block:
        block, inputs = Block(), self.types[: self.argument_count]
        values: list[Value] = [block.add_argument(type_, location) for type_ in inputs]
        for name, operands in self.steps:
            op = _scalar_op(name, [values[number] for number in operands], self.types[len(values)])
            values += op.results
            block.insert(op)
        block.insert(_scalar_op("linalg.yield", [values[self.yielded]]))
        for op in block.ops:
            op.location = location
        return block


def _binary_op(function: str, type_: Type) -> str:
    on_floats, on_integers, on_booleans, on_complex = _BINARY[function]
    if isinstance(type_, IntegerType) and is_signless(type_):
        return on_booleans if type_ is I1 else on_integers
    if isinstance(type_, ComplexType):
        return on_complex
    return on_floats if isinstance(type_, FloatType) else ""


def _scalar_op(name: str, operands: Sequence[Value], *types: Type) -> Operation:
    """A name that is a digit stands for that constant."""
    if name.isdigit():
        assert isinstance(types[0], FloatType)
        op = _scalar_op("arith.constant", (), *types)
        op.attributes["value"] = FloatAttr(float(name), types[0])
        return op
    op = (find_op(name) or UnknownOp)(operands, types)
    if isinstance(op, UnknownOp):
        op.name = name
    return op
