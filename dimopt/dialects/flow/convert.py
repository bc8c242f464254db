"""The variables of `flow` convert as all those of 2021 do."""

import dimopt.dialects.util.convert  # noqa: F401
