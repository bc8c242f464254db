"""The variables of `vm` simplify as all globals do."""

import dimopt.dialects.util.patterns  # noqa: F401
