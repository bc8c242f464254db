"""From the bytes of a file to the sources that the reader takes."""

from __future__ import annotations

import codecs
import re

from dimopt.ir.diagnostics import DimoptError, Location, Source
from dimopt.ir.values import Value

SPLIT_MARKER = "// -----"
_BYTECODE_MAGIC = b"ML\xefR"
_RESULT_GROUP = r"(%[\w$.-]++)(?:\s*+:\s*+([0-9]{1,9}))?+"
_RESULT_LIST = rf"(?:{_RESULT_GROUP}\s*+,\s*+)*+{_RESULT_GROUP}\s*+=\s*+$"
_LONGEST_RESULT_LIST = 1000


def decode_source(name: str, data: bytes) -> Source:
    """Bytes that are not UTF-8 are kept as they are, so a string that holds them survives."""
    if data.startswith(_BYTECODE_MAGIC):
        raise DimoptError(
            Location.at_offset(Source(name, ""), 0),
            "this is MLIR bytecode, and dimopt reads text; "
            "convert it with 'mlir-opt in.mlirbc -o out.mlir', or the same with iree-opt",
        )
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return text_source(name, data.decode("utf-16", "replace"))
    return text_source(name, data.decode("utf-8", "surrogateescape"))


def text_source(name: str, text: str) -> Source:
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def is_dump(text: str) -> bool:
    """Whether it starts with the heading that `--mlir-print-ir-after` and its kin write."""
    return text.startswith(f"{SPLIT_MARKER}// IR Dump ")


def split_source(source: Source) -> list[Source]:
    """The chunks between `// -----` lines. Each keeps its marker and its line numbers."""
    texts = re.split(rf"^(?=[ \t]*{SPLIT_MARKER}(?!-))", source.text, flags=re.MULTILINE)
    if len(texts) > 1 and not texts[0]:
        del texts[0]
    chunks, line = [], source.first_line
    for text in texts:
        chunks.append(Source(source.name, text, line))
        line += text.count("\n")
    return chunks


def written_name(value: Value) -> str | None:
    """The name of a result in the text that it was read from, such as `%3` or `%pair#1`."""
    if value.op is None or (place := value.location.place) is None:
        return None
    end = place.offset_of(value.location.position)
    listed = re.search(_RESULT_LIST, place.source.text[max(end - _LONGEST_RESULT_LIST, 0) : end])
    number = value.index
    for name, count in re.findall(_RESULT_GROUP, listed[0] if listed else ""):
        if number < int(count or 1):
            return f"{name}#{number}" if count else f"{name}"
        number -= int(count or 1)
    return None
