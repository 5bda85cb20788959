"""The row that the rule tables share: a pattern for the host and one for what follows it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

# Pieces for path patterns.
END = r"/?(?:\?|$)"
UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
COUNTRY = r"(?:com?\.)?[a-z]{2,3}"

compiled = cache(re.compile)


def having(parameter: str) -> str:
    """A pattern for a query that holds `parameter`, itself a pattern, in any position."""
    return rf"\?(?:[^&]*&)*?(?:{parameter})"


@dataclass(frozen=True)
class Shape:
    hosts: str
    """Patterns apart by spaces, in which `.` is a dot and `*` anything. Each covers its subdomains. Empty: any host."""
    path: str = ""
    """A regular expression for the start of the path and query. Empty: any."""

    def match(self, target: str) -> re.Match[str] | None:
        return compiled(self.path).match(target)

    def is_for_exactly(self, name: str) -> bool:
        """Does `hosts` name this host itself, and not a domain above it?"""
        return bool(compiled(_hosts_pattern(self.hosts)).fullmatch(name))


Row = TypeVar("Row", bound=Shape)


class Table(Generic[Row]):
    def __init__(self, *rows: Row) -> None:
        self.rows = rows
        self._for_any_host = tuple(row for row in rows if not row.hosts)
        self._any_named_host = _hosts_pattern(" ".join(row.hosts for row in rows))

    def for_host(self, name: str) -> Sequence[Row]:
        """The rows that apply to a bare host, in order."""
        labels = name.split(".")
        domains = [".".join(labels[start:]) for start in range(len(labels))]
        named = list(filter(compiled(self._any_named_host).fullmatch, domains))
        if not named:
            return self._for_any_host
        return [row for row in self.rows if not row.hosts or any(map(row.is_for_exactly, named))]


def _hosts_pattern(hosts: str) -> str:
    return "|".join(hosts.replace(r"\.", ".").replace(".", r"\.").replace("*", ".+").split())


def first_match(rows: Iterable[Row], target: str) -> Row | None:
    for row in rows:
        if row.match(target):
            return row
    return None
