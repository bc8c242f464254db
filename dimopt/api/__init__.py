"""The Python API. Users reach these names as attributes of `dimopt`."""

from dimopt.api.module import Module, load, parse
from dimopt.api.reading import parse_attribute, parse_type
from dimopt.api.remarks import Remark
from dimopt.api.stages import pattern

__all__ = ["Module", "Remark", "load", "parse", "parse_attribute", "parse_type", "pattern"]
