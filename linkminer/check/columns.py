"""The columns that `check` adds to the links table."""

import time
from collections.abc import Callable, Mapping, Sequence

from linkminer.check.fields import Field, fields_from
from linkminer.check.fragments import with_fragment_of
from linkminer.check.visit import Visit
from linkminer.library import Library
from linkminer.settings import Settings
from linkminer.tables import COUNT_COLUMNS, DATE_COLUMNS
from linkminer.tally import LinkTally


def _wayback_url(visit: Visit, row: LinkTally) -> str:
    """The Wayback Machine shows the snapshot nearest to the date, or without one the latest."""
    parts = "https://web.archive.org/web", row.first.date.replace("-", ""), row.link.url
    return "/".join(filter(None, parts)) if visit.status in ("dead", "suspect") else ""


_COLUMNS: dict[str, Callable[[Visit, LinkTally], object]] = {
    "status": lambda visit, _: visit.status,
    "http_status": lambda visit, _: visit.http_status,
    "final_url": lambda visit, row: visit.final_url and with_fragment_of(row.link.url, visit.final_url),
    "page_title": lambda visit, _: visit.title,
    "description": lambda visit, _: visit.description,
    "checked_at": lambda visit, _: time.strftime("%Y-%m-%d", time.gmtime(visit.time)),
    "wayback_url": _wayback_url,
    "evidence": lambda visit, _: visit.evidence,
}


def fields_of(settings: Settings) -> list[Field]:
    """Raises SettingsError. The outputs give a column its type by its name, so other tables' typed names are taken."""
    taken = {*Library([], settings).table("links").columns, *_COLUMNS, *DATE_COLUMNS, *COUNT_COLUMNS}
    return fields_from(settings.fields, taken)


def add_columns(library: Library, visits: Mapping[str, Visit], fields: Sequence[Field]) -> None:
    """`visits` are by merge key."""
    for name, value_of in _COLUMNS.items():
        library.added_columns[name] = {key: value_of(visits[key], row) for key, row in library.tallies.items()}
    for field in fields:
        library.added_columns[field.name] = {
            key: (visits[key].values or {}).get(field.digest, "") for key in library.tallies
        }
