"""A load of a vm global gives what was stored, as that of any other global does."""

from dimopt.dialects.util.facts import load

__all__ = ["load"]
