"""CSV that a spreadsheet opens as it is, and never runs."""

import codecs
import csv
import io
from typing import Any, BinaryIO, TextIO

from linkminer.tables import ADDRESS_COLUMNS, COUNT_COLUMNS, DATE_COLUMNS, Table
from linkminer.terminal import printable

_FORMULA_STARTS = frozenset("=+-@\t\r\n")
_NOT_USERS_TEXT = ADDRESS_COLUMNS | COUNT_COLUMNS | DATE_COLUMNS | {"kind", "form", "reason"}


def write(table: Table, file: BinaryIO) -> None:
    file.write(codecs.BOM_UTF8)  # without it Excel reads "Café" as "CafÃ©"
    _write_utf8(table, file)


def write_to_stream(table: Table, stream: TextIO) -> None:
    if stream.isatty():
        shown = {
            name: [printable(v) if isinstance(v, str) else v for v in values] for name, values in table.columns.items()
        }
        table = Table(table.name, shown)
    if hasattr(stream, "buffer"):
        stream.flush()
        _write_utf8(table, stream.buffer)
    else:
        _write_text(table, stream)


def _write_utf8(table: Table, file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    _write_text(table, text)
    text.detach()


def _write_text(table: Table, text: TextIO) -> None:
    writer = csv.writer(text)
    writer.writerow(_inert(list(table.columns)))
    columns = (values if name in _NOT_USERS_TEXT else _inert(values) for name, values in table.columns.items())
    writer.writerows(zip(*columns, strict=True))


def _inert(cells: list[Any]) -> list[Any]:
    return [f"'{cell}" if cell[:1] in _FORMULA_STARTS else cell for cell in cells]
