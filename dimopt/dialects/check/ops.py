"""The ops of `check`. Each fails the run if what it states is false."""

from __future__ import annotations

from dimopt.dialects.util.constants import can_hold
from dimopt.ir import (
    EXECUTE,
    F32,
    I32,
    SINCE_MLIR22,
    Attr,
    Attribute,
    Effect,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    OpaqueType,
    Operand,
    Operation,
    OptionalOperand,
    attribute_type,
)
from dimopt.syntax import Directive, Draft, OpParser, Parser, Printer
from dimopt.syntax.kinds import ANY, Kind

_DEVICE = "(`<` $device^ `>`)? `` `(`"
_TOLERANCES = "`` custom<Tolerances>($atol, $rtol)"


class _Float32(Kind[float]):
    description = "32-bit float attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, FloatAttr) and attribute.type is F32

    def decode(self, attribute: FloatAttr) -> float:
        return attribute.value

    def encode(self, value: float) -> Attribute:
        return FloatAttr(value, F32)

    def read(self, parser: Parser) -> Attribute:
        at, number = parser.position, parser.attribute()
        if isinstance(number, IntegerAttr) and parser.words[at].startswith("0x"):
            return FloatAttr.from_bits(I32.unsigned(number.value), F32)
        if not isinstance(number, FloatAttr):
            raise parser.error("expected floating point literal", at)
        return self.encode(number.value)


_FLOAT32 = _Float32()


class Tolerances(Directive):
    """`, atol 0.1, rtol 0.2`, each only where it is not the default."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        for name in self.names:
            if parser.peek() == "," and parser.peek(1) == name:
                parser.expect(",", name)
                draft.attributes[name] = _FLOAT32.read(parser)

    def write(self, printer: Printer, op: Operation) -> None:
        # IREE cannot read an `rtol` with no `atol` ahead of it, although it prints one.
        count = 2 if "rtol" in op.attributes else "atol" in op.attributes
        for name in self.names[:count]:
            printer.write(f", {name} {F32.format.to_text(F32.format.encode(getattr(op, name)))}")


class ExpectOp(Operation):
    def effects(self) -> Effect:
        return Effect.WRITE


class ExpectScalarOp(ExpectOp):
    operand = Operand(IntegerType)

    syntax = "`(` $operand `)` attr-dict `:` type($operand)"


class ExpectTrueOp(ExpectScalarOp, name="check.expect_true"):
    """An integer is not zero."""

    promises = {EXECUTE}


class ExpectFalseOp(ExpectScalarOp, name="check.expect_false"):
    """An integer is zero."""

    promises = {EXECUTE}


class ExpectTensorOp(ExpectOp):
    """About tensors, or about buffer views on `device`."""

    device = OptionalOperand(OpaqueType("hal.device"))


class ExpectAllTrueOp(ExpectTensorOp, name="check.expect_all_true"):
    """No element is zero."""

    operand = Operand()

    syntax = f"{_DEVICE} $operand `)` attr-dict `:` type($operand)"
    promises = {EXECUTE}


class ComparesOperands(ExpectTensorOp):
    lhs = Operand()
    rhs = Operand(like="lhs")

    promises = {EXECUTE}


class ComparesWithValue(ExpectTensorOp):
    lhs = Operand()
    value = Attr(ANY)

    promises = {EXECUTE}

    def verify(self) -> None:
        if not can_hold(self.lhs.type, attribute_type(self.value)):
            raise self.error("failed to verify that all of {lhs, value} have same type")


class Tolerant(Operation):
    """Elements agree if `|lhs - rhs| <= atol + rtol * |rhs|`."""

    atol = Attr(_FLOAT32, default=FloatAttr(1e-4, F32).value, known_in=SINCE_MLIR22)
    rtol = Attr(_FLOAT32, default=0.0, known_in=SINCE_MLIR22)


class ExpectEqOp(ComparesOperands, name="check.expect_eq"):
    """Two tensors are equal."""

    syntax = f"{_DEVICE} $lhs `,` $rhs `)` attr-dict `:` type($lhs)"


class ExpectEqConstOp(ComparesWithValue, name="check.expect_eq_const"):
    """A tensor equals a constant."""

    syntax = f"{_DEVICE} $lhs `,` $value `)` attr-dict `:` type($lhs)"


class ExpectAlmostEqOp(ComparesOperands, Tolerant, name="check.expect_almost_eq"):
    """Two tensors of floats are close."""

    syntax = f"{_DEVICE} $lhs `,` $rhs {_TOLERANCES} `)` attr-dict `:` type($lhs)"


class ExpectAlmostEqConstOp(ComparesWithValue, Tolerant, name="check.expect_almost_eq_const"):
    """A tensor of floats is close to a constant."""

    syntax = f"{_DEVICE} $lhs `,` $value {_TOLERANCES} `)` attr-dict `:` type($lhs)"
