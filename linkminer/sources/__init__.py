"""Where issues come from.

Each kind of source is a module in two halves. One splits the source into Records without decoding them. The other,
`read`, turns a Record into an Issue, in whichever process gets it.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from linkminer.records import Record
from linkminer.settings import Settings
from linkminer.summary import Summary


def records_of(source: str, settings: Settings, summary: Summary) -> Iterator[Record]:
    """Split one source into records, and note in the summary what is left out. Raises SourceError."""
    if is_firestore(source):
        from linkminer.sources import live

        return live.records(source, settings)
    if is_web(source):
        from linkminer.sources import web

        return web.records(source, settings, summary)
    from linkminer.sources import changelog, collections, files

    records = changelog.last_changes(files.records(source, summary))
    return collections.chosen(records, source, settings.collection, summary)


def is_firestore(name: str) -> bool:
    return name.lower().startswith("firestore:")


def is_web(name: str) -> bool:
    return bool(re.match(r"https?://", name, re.I))


def expected_bytes(source: str) -> int:
    """A quick guess at a source's size, or 0."""
    if not os.path.isfile(source):  # noqa: PTH113 - unlike Path.is_file, it never raises
        return 0
    return Path(source).stat().st_size * (4 if source.lower().endswith(".gz") else 1)
