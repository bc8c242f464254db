"""Makes a function static for given sizes of its arguments."""

from dimopt.transforms.specialize.entry import places_for, specialize_entry
from dimopt.transforms.specialize.function import private_copy, specialize

__all__ = ["places_for", "private_copy", "specialize", "specialize_entry"]
