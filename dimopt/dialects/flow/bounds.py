"""The shaped results of flow ops have the sizes that the ops list."""

from dimopt.dialects.tensor.bounds import listed_size

__all__ = ["listed_size"]
