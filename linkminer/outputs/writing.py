"""Filling every output from one library. No file is replaced unless all of them succeed."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from linkminer.errors import OutputError
from linkminer.firestore.location import Location
from linkminer.library import Library
from linkminer.outputs.atomic import StagedFiles
from linkminer.outputs.destination import TABLE_FORMATS, Destination, require_whole_archive
from linkminer.settings import Settings
from linkminer.tables import Table, TableName


class Written(Struct):
    """What went to one output, or would have in a dry run."""

    destination: Destination
    rows: int
    notes: list[str] = []


def write_all(
    library: Library,
    outputs: Sequence[Destination],
    settings: Settings,
    on_progress: Callable[[str], None] = lambda _: None,
) -> list[Written]:
    if settings.prune:
        require_whole_archive(library.settings)
        if damaged := library.summary.damaged:
            raise OutputError(
                f"--prune is refused, since the links of {len(damaged):,} damaged record(s) would be deleted "
                f"({min(damaged)}). Mend them, or run without --prune."
            )
    table: Callable[[TableName], Table] = cache(library.table)
    written: dict[Destination, Written] = {}
    with StagedFiles() as staged:
        # Files first, since they can still be taken back if Firestore fails. Standard output cannot be at all.
        for output in sorted(outputs, key=lambda one: (one.target is None, isinstance(one.target, Location))):
            content, target = output.content, output.target
            on_progress(f"Writing {output.name}")
            rows = len(library.tallies) if content == "report" or content == "bookmarks" else len(table(content))
            written[output] = Written(output, rows)
            if isinstance(target, Location):
                from linkminer.outputs.collection import write_collection

                assert content == "links" or content == "domains"
                written[output].notes = write_collection(library, table(content), target, settings, on_progress)
            elif settings.dry_run:
                continue
            elif target is None:
                from linkminer.outputs import csv_table

                assert content != "report" and content != "bookmarks"
                csv_table.write_to_stream(table(content), sys.stdout)
            else:
                with staged.open(target) as file:
                    _write_file(library, output, table, file)
    return [written[output] for output in outputs]


def _write_file(library: Library, output: Destination, table: Callable[[TableName], Table], file: BinaryIO) -> None:
    if output.content == "report" or output.content == "bookmarks":
        import_module(f"linkminer.outputs.{output.content}").write(library, file)
    else:
        module = TABLE_FORMATS[Path(output.name).suffix.lower()]
        import_module(f"linkminer.outputs.{module}").write(table(output.content), file)
