"""From the bytes of a file to the sources that the reader takes."""

from __future__ import annotations

import re

import webencodings

from dimopt.ir.diagnostics import DimoptError, Location, Source
from dimopt.ir.values import Value

SPLIT_MARKER = "// -----"
DUMP_HEADING = f"{SPLIT_MARKER}// IR Dump "
# What else a tool writes to standard error between its dumps: diagnostics, remarks and reports.
_BETWEEN_DUMPS = (
    r"(?m)^(?:\S.*?:\d+:\d+: (?:error|warning|remark|note): |dimopt: |\[\]?$|===---"
    rf"|Execution time report|Pass Manager with ).*(?:\n(?!{SPLIT_MARKER}).*)*+"
)
_BYTECODE_MAGIC = b"ML\xefR"
_RESULT_GROUP = r"(%[\w$.-]++)(?:\s*+:\s*+([0-9]{1,9}))?+"
_RESULT_LIST = rf"(?:{_RESULT_GROUP}\s*+,\s*+)*+{_RESULT_GROUP}\s*+=\s*+$"
_LONGEST_RESULT_LIST = 1000


def decode_source(name: str, data: bytes) -> Source:
    """UTF-8, or what a byte-order mark says. Other bytes are kept, so that strings survive."""
    start = Location.at_offset(Source(name, ""), 0)
    if data.startswith(_BYTECODE_MAGIC):
        raise DimoptError(
            start,
            "this is MLIR bytecode, and dimopt reads text; "
            "convert it with 'mlir-opt in.mlirbc -o out.mlir', or the same with iree-opt",
        )
    try:
        text, _ = webencodings.decode(data, webencodings.UTF8, "surrogateescape")
    except UnicodeDecodeError as error:
        raise DimoptError(start, f"this is not valid {error.encoding}: {error.reason}") from None
    return text_source(name, text)


def text_source(name: str, text: str) -> Source:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if is_dump(text) or f"\n{DUMP_HEADING}" in text:
        text = re.sub(_BETWEEN_DUMPS, lambda output: "\n" * output[0].count("\n"), text)
    return Source(name, text)


def is_dump(text: str) -> bool:
    """Whether it starts with the heading that `--mlir-print-ir-after` and its kin write."""
    return bool(re.match(rf"\n*{DUMP_HEADING}", text))


def split_source(source: Source, marker: str = SPLIT_MARKER) -> list[Source]:
    """The chunks between the lines that start with `marker`. Each keeps its line numbers."""
    # A marker that is a comment stays in its chunk, since it may be the heading of a dump.
    line_start = rf"[ \t]*{re.escape(marker)}(?!-)"
    pattern = rf"^(?={line_start})" if marker.startswith("//") else rf"^{line_start}"
    texts = re.split(pattern, source.text, flags=re.MULTILINE)
    line = source.first_line
    if len(texts) > 1 and (not texts[0] or (texts[0].isspace() and is_dump(texts[1]))):
        line += texts.pop(0).count("\n")
    chunks = []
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
