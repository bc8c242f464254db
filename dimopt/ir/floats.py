"""Binary floating-point formats: exact rounding to bits and back, and MLIR's spelling."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

# Which bit patterns are not finite numbers.
Specials = Literal["ieee", "nan_is_all_ones", "nan_is_negative_zero", "none"]


class FloatFormat(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: Specials = "ieee"
    has_sign: bool = True
    stores_leading_bit: bool = False  # Only x87's f80 does.

    @property
    def width(self) -> int:
        return self.has_sign + self.exponent_bits + self.fraction_bits + self.stores_leading_bit

    @property
    def _sign_bit(self) -> int:
        return self.has_sign << (self.width - 1)

    @property
    def _largest_finite(self) -> int:
        """As a magnitude: the exponent and fraction fields, side by side."""
        all_ones = (1 << (self.exponent_bits + self.fraction_bits)) - 1
        if self.specials == "ieee":
            return all_ones - (1 << self.fraction_bits)
        return all_ones - (self.specials == "nan_is_all_ones")

    @property
    def largest(self) -> float:
        return self.decode(self._pack(False, self._largest_finite))

    def _pack(self, negative: bool, magnitude: int) -> int:
        if self.stores_leading_bit:
            exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
            magnitude = (exponent << 1 | (exponent > 0)) << self.fraction_bits | fraction
        if self.specials == "nan_is_negative_zero" and magnitude == 0:
            return 0
        return magnitude | (self._sign_bit if negative else 0)

    def _magnitude(self, bits: int) -> int:
        bits &= ~self._sign_bit
        if self.stores_leading_bit:
            fraction = bits & ((1 << self.fraction_bits) - 1)
            return bits >> (self.fraction_bits + 1) << self.fraction_bits | fraction
        return bits

    def _beyond_finite(self, negative: bool, is_nan: bool) -> int:
        if self.specials == "nan_is_negative_zero":
            return self._sign_bit
        if self.specials == "none":
            return self._pack(negative, self._largest_finite)
        quiet = 1 << (self.fraction_bits - 1) if is_nan and self.specials == "ieee" else 0
        return self._pack(negative, self._largest_finite + 1 | quiet)

    def encode(self, value: float) -> int:
        """The bits nearest to `value`, ties to even. An int is rounded just once."""
        if isinstance(value, int):
            return self._round(value < 0, abs(value), 1)
        negative = math.copysign(1, value) < 0
        if not math.isfinite(value):
            return self._beyond_finite(negative, math.isnan(value))
        return self._round(negative, *abs(value).as_integer_ratio())

    def _round(self, negative: bool, numerator: int, denominator: int) -> int:
        if numerator == 0:
            return self._pack(negative, 0)
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        # A format with no fraction has no subnormals: its exponent field 0 is a normal number.
        exponent = max(exponent, (self.fraction_bits > 0) - self.bias)
        shift = self.fraction_bits - exponent
        numerator, denominator = numerator << max(shift, 0), denominator << max(-shift, 0)
        significand, rest = divmod(numerator, denominator)
        if 2 * rest > denominator or (2 * rest == denominator and significand & 1):
            significand += 1
        magnitude = max(((exponent + self.bias - 1) << self.fraction_bits) + significand, 0)
        if magnitude > self._largest_finite:
            return self._beyond_finite(negative, is_nan=False)
        return self._pack(negative, magnitude)

    def is_finite(self, bits: int) -> bool:
        if self.specials == "nan_is_negative_zero":
            return bits != self._sign_bit
        return self._magnitude(bits) <= self._largest_finite

    def _exact(self, bits: int) -> tuple[int, int]:
        """A finite magnitude as significand * 2**exponent."""
        field, fraction = divmod(self._magnitude(bits), 1 << self.fraction_bits)
        if field == 0 and self.fraction_bits:
            return fraction, 1 - self.bias - self.fraction_bits
        return fraction | 1 << self.fraction_bits, field - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The value of `bits`: exact up to f64, and rounded to f64 for wider formats."""
        sign = -1.0 if bits & self._sign_bit else 1.0
        if not self.is_finite(bits):
            infinite = self.specials == "ieee" and self._magnitude(bits) == self._largest_finite + 1
            return math.copysign(math.inf if infinite else math.nan, sign)
        try:
            return sign * math.ldexp(*self._exact(bits))
        except OverflowError:
            return sign * math.inf

    def to_text(self, bits: int) -> str:
        """Six digits if they read back the same, else all the digits, else hexadecimal."""
        if self.is_finite(bits):
            sign = "-" if bits & self._sign_bit else ""
            significand, exponent = self._exact(bits)
            if significand == 0:
                return f"{sign}0.000000e+00"
            digits, power = _decimal(significand, exponent, 6)
            short = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03}"
            precision = 2 + (self.fraction_bits + 1) * 59 // 196
            full = sign + _natural(*_decimal(significand, exponent, precision), precision)
            for text in (short, full):
                if "." in text and self.encode(float(text)) == bits:
                    return text
        return f"0x{bits:X}"


def _decimal(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """Digits and a power of ten. Like MLIR, this truncates to about `precision`, then rounds."""
    spare_zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> spare_zeros, exponent + spare_zeros
    whole = significand << exponent if exponent >= 0 else significand * 5**-exponent
    dropped = max(whole.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    whole //= 10**dropped
    excess = max(len(str(whole)) - precision, 0)
    digits = str((whole + 10**excess // 2) // 10**excess)
    kept = digits.rstrip("0")
    return kept, min(exponent, 0) + dropped + excess + len(digits) - len(kept)


def _natural(digits: str, power: int, precision: int) -> str:
    """Positional notation, unless it would need more than three zeros of padding."""
    leading = power + len(digits) - 1
    if power > 3 or (power >= 0 and leading >= precision) or leading < -3:
        return f"{digits[0]}.{digits[1:] or '0'}E{leading:+}"
    if power >= 0:
        return digits + "0" * power
    if leading >= 0:
        return f"{digits[: leading + 1]}.{digits[leading + 1 :]}"
    return f"0.{'0' * (-leading - 1)}{digits}"


FLOAT_FORMATS = {
    "f16": FloatFormat(5, 10, 15),
    "bf16": FloatFormat(8, 7, 127),
    "tf32": FloatFormat(8, 10, 127),
    "f32": FloatFormat(8, 23, 127),
    "f64": FloatFormat(11, 52, 1023),
    "f80": FloatFormat(15, 63, 16383, stores_leading_bit=True),
    "f128": FloatFormat(15, 112, 16383),
    "f8E5M2": FloatFormat(5, 2, 15),
    "f8E4M3": FloatFormat(4, 3, 7),
    "f8E3M4": FloatFormat(3, 4, 3),
    "f8E4M3FN": FloatFormat(4, 3, 7, "nan_is_all_ones"),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, "nan_is_negative_zero"),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, "nan_is_negative_zero"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, "nan_is_negative_zero"),
    "f8E8M0FNU": FloatFormat(8, 0, 127, "nan_is_all_ones", has_sign=False),
    "f6E2M3FN": FloatFormat(2, 3, 1, "none"),
    "f6E3M2FN": FloatFormat(3, 2, 3, "none"),
    "f4E2M1FN": FloatFormat(2, 1, 1, "none"),
}
