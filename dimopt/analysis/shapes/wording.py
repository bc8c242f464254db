"""Says in words what values a size can have."""

from __future__ import annotations

from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes.solver import MAX_ELEMENTS


def format_values(values: Progression) -> str:
    """Such as `a multiple of 16 in [16, 128]`, `at least 1` or `exactly 4`."""
    low, high, step = values
    if not step:
        return f"exactly {low}"
    stride = f"{low % step} mod {step}" if low % step else f"a multiple of {step}"
    stride = stride if step > 1 else ""
    has_low, has_high = low > -MAX_ELEMENTS, high < MAX_ELEMENTS
    if has_low and has_high:
        return f"{stride} in [{low}, {high}]".strip()
    is_natural = has_low and 0 <= low < step
    limit = (
        f"at most {high}" if has_high else f"at least {low}" if has_low and not is_natural else ""
    )
    return ", ".join(filter(None, (stride, limit))) or "any size"
