"""JSON and JSON Lines: a file to its top-level values, and one record to an issue."""

import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Raw

from linkminer import lenient_json
from linkminer.decoding import text_of
from linkminer.errors import DamagedRecordError, SourceError
from linkminer.records import Issue, Record
from linkminer.settings import Settings
from linkminer.sources import limits
from linkminer.sources.json_layouts import records_in, records_in_sequence

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_WHOLE_LINE = re.compile(rb'(?m)^\{.*\}[ \t\r]*$|^\[\s*\{.*\][ \t\r]*$|^"[\[{].*"[ \t\r]*$')


def records(data: bytes, name: str, stem: str, *, in_folder: bool = False) -> Iterator[Record]:
    try:
        data = data if json.detect_encoding(data) == "utf-8" else text_of(data).encode()
        yield from _records(data, name, stem)
    except RecursionError:
        raise SourceError(
            f"{name} is nested deeper than the limit of {limits.NESTING}. Check that it is an export."
        ) from None
    except ValueError as error:
        if not (in_folder and data.lstrip()[:1] != b"[" and len(data) <= 2 * limits.MIB):
            raise SourceError(f"{name} {_fault(error)}. {_remedy(error)}.") from None
        # In a folder, a small file that is not a list is one record among others.
        yield Record("json_file", b"", name, damage=_fault(error))


def _records(data: bytes, name: str, stem: str) -> Iterator[Record]:
    try:
        return records_in(data, name, stem)
    except (msgspec.DecodeError, RecursionError):
        if _is_lines(data):
            return records_in_sequence(_lines(data, name), name)
        values = lenient_json.strict_values(data.decode())
        if len(values) != 1:
            return records_in_sequence([(f"record {n}", Raw(value)) for n, value in enumerate(values, 1)], name)
        return records_in(values[0], name, stem)


def _is_lines(data: bytes) -> bool:
    """Is there a whole value alone on an early line, and no array that opens above it?"""
    head = data[: 4 * limits.MIB].lstrip()
    found = _WHOLE_LINE.search(head)
    opens_array = head.startswith(b"[") and not (found and found.start() == 0)
    return bool(found) and not opens_array and not re.match(rb"\{\s*\n\s*\"", head) and b"\n" in data.strip()


def _lines(data: bytes, name: str) -> list[tuple[str, Raw]]:
    view = memoryview(data)
    spans = [line.span() for line in _LINE.finditer(data)]
    lines = [
        (f"line {number}", Raw(view[start:end]))
        for number, (start, end) in enumerate(spans, 1)
        if end - start > 200 or data[start:end].strip()
    ]
    place, last = lines[-1]
    if not data.endswith(b"\n") and bytes(last).lstrip()[:1] in b"{[":
        try:
            lenient_json.decode(bytes(last))
        except ValueError as error:
            if _is_cut_short(error):
                raise SourceError(f"{name} is cut short in {place}. Export it again, or delete that line.") from None
    return lines


def _is_cut_short(error: ValueError) -> bool:
    if isinstance(error, UnicodeDecodeError):
        return error.end == len(error.object)
    if isinstance(error, json.JSONDecodeError):
        return error.msg.startswith("Unterminated") or not re.search(r"[,}\]]", error.doc[error.pos :])
    return False


def _fault(error: ValueError, *, with_line: bool = True) -> str:
    if _is_cut_short(error):
        return "is cut short: it ends in the middle of a JSON value"
    if isinstance(error, UnicodeDecodeError):
        return f"is not UTF-8 text (byte {error.start})"
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if with_line else ""
        return f"is not valid JSON at {line}column {error.colno}: {_slip(error) or error.msg.lower()}"
    return f"is not valid JSON: {error}"


def _slip(error: json.JSONDecodeError) -> str:
    """What a person editing by hand most likely did."""
    here = error.doc[error.pos : error.pos + 2]
    if here in ("//", "/*"):
        return "JSON allows no comments"
    if here[:1] in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return "JSON allows no comma before a closing bracket"
    return "JSON takes straight double quotes" if here[:1] in ("'", "“") else ""


def _remedy(error: ValueError) -> str:
    if _is_cut_short(error):
        return "Export or copy it again"
    return "Save it as UTF-8" if isinstance(error, UnicodeDecodeError) else "Correct that, or export it again"


def decoded(record: Record) -> object:
    try:
        return lenient_json.decode(record.payload)
    except ValueError as error:
        raise DamagedRecordError(_fault(error, with_line=False)) from None


def read(record: Record, settings: Settings) -> Issue | None:
    from linkminer.sources.stored import issue_of

    return issue_of(decoded(record), record, settings)
