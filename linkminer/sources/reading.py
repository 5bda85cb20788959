"""A Record to an Issue: the part of reading that every kind of source shares."""

from functools import cache
from hashlib import sha256
from importlib import import_module
from types import ModuleType

from linkminer.errors import DamagedRecordError
from linkminer.lenient_json import whole_characters
from linkminer.records import Block, Heading, Issue, Record, Unmined
from linkminer.settings import Settings
from linkminer.sources import limits


def read_issue(record: Record, settings: Settings) -> Issue | Unmined:
    """The record's issue, if it has one within the dates asked for."""
    try:
        if record.damage:
            raise DamagedRecordError(record.damage)
        issue: Issue | None = _reader(record.reader).read(record, settings)
    except DamagedRecordError as error:
        return Unmined("damaged", whole_characters(f"{record.place}: {error}"))
    except RecursionError:
        return Unmined("damaged", f"{record.place}: nested deeper than the limit of {limits.NESTING}")
    if issue is None:
        return Unmined("empty", collection=record.collection)
    if settings.since or settings.until:
        if not issue.heading.date:
            return Unmined("undated")
        if not str(settings.since or "") <= issue.heading.date <= str(settings.until or "~"):
            return Unmined("out-of-range")
    return issue


@cache
def _reader(name: str) -> ModuleType:
    return import_module(f"linkminer.sources.{name}")


def heading_of(record: Record, blocks: list[Block], *, own_id: str = "", subject: str = "", time: str = "") -> Heading:
    """An issue with no id is called after its file, or else after its content, which no reordering changes."""
    subject = " ".join(whole_characters(subject).split())
    parts = [f"{subject}\0{time}".encode(), *[block.html.encode() for block in blocks]]
    digest = sha256(b"\0".join(parts)).hexdigest()[:32]
    own_id = whole_characters(own_id) or record.id
    return Heading(own_id or record.file_name or digest[:12], subject, time, digest, bool(own_id))
