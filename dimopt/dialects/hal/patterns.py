"""The variables of `hal` simplify as all globals do."""

import dimopt.dialects.util.patterns  # noqa: F401
