"""Mined issues to the four tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from linkminer.records import MinedIssue, Outcome, Unmined
from linkminer.settings import Settings
from linkminer.summary import Summary
from linkminer.tables import Table, TableName
from linkminer.tally import Edition, LinkTally, Tallies

if TYPE_CHECKING:
    import pandas as pd

_LINK_COLUMNS: dict[str, Callable[[list[LinkTally]], list[Any]]] = {
    "url": lambda rows: [row.link.url for row in rows],
    "domain": lambda rows: [row.link.site for row in rows],
    "title": lambda rows: [row.title for row in rows],
    "kind": lambda rows: [row.link.kind for row in rows],
    "mentions": lambda rows: [row.mentions for row in rows],
    "issues": lambda rows: [row.issues for row in rows],
    "first_seen": lambda rows: [row.first.date for row in rows],
    "last_seen": lambda rows: [row.last.date for row in rows],
    "first_issue": lambda rows: [row.first.subject for row in rows],
    "last_issue": lambda rows: [row.last.subject for row in rows],
}


class Library:
    """An archive's links. `links`, `domains`, `mentions` and `skipped` are DataFrames, each built on first use."""

    def __init__(self, sources: Sequence[str], settings: Settings, *, in_full: bool = True) -> None:
        self.sources = sources
        self.settings = settings
        self.summary = Summary()
        self.tallies = Tallies()
        self.issues: list[MinedIssue] = []
        """Newest first and undated last. Kept only `in_full`."""
        self.added_columns: dict[str, Mapping[str, Any]] = {}
        """More columns for `links`, each with a value for every merge key."""
        self.has_followed = False
        """Trackers and short links were followed to their destinations, as `check` does."""
        self._in_full = in_full
        self._editions: list[tuple[Edition, MinedIssue]] = []
        self._counted: set[tuple[str, str]] = set()
        self._without_id: list[MinedIssue] = []

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, Unmined):
            self.summary.count_unmined(outcome)
        elif not outcome.heading.has_own_id:
            self._without_id.append(outcome)  # a copy with an id may yet come, and is the one to keep
        elif (outcome.heading.digest, outcome.heading.id) in self._counted:
            self.summary.repeats += 1
        else:
            self._count(outcome)

    def close(self) -> None:
        """Call once, after the last `add`."""
        digests = {digest for digest, _ in self._counted} if self._without_id else set()
        for issue in sorted(self._without_id, key=attrgetter("heading.id")):
            if issue.heading.digest in digests:
                self.summary.repeats += 1
            else:
                digests.add(issue.heading.digest)
                self._count(issue)
        self.tallies.choose_titles()
        self._editions.sort(key=lambda pair: pair[0].lateness, reverse=True)
        self.issues = [issue for _, issue in self._editions]
        self._without_id, self._editions = [], []

    def _count(self, issue: MinedIssue) -> None:
        self._counted.add((issue.heading.digest, issue.heading.id))
        self.summary.count_issue(issue)
        edition = Edition.of(issue.heading)
        self.tallies.count(issue, edition)
        if self._in_full:
            self._editions.append((edition, issue))

    @cached_property
    def links(self) -> "pd.DataFrame":
        return self.table("links").frame()

    @cached_property
    def domains(self) -> "pd.DataFrame":
        return self.table("domains").frame()

    @cached_property
    def mentions(self) -> "pd.DataFrame":
        return self.table("mentions").frame()

    @cached_property
    def skipped(self) -> "pd.DataFrame":
        return self.table("skipped").frame()

    @cached_property
    def rows(self) -> list[LinkTally]:
        """The tallies in the order of the links table."""
        by_day = defaultdict(list)  # many small sorts stay in the processor's cache, as one large one does not
        for row in self.tallies.values():
            by_day[row.last.date].append(row)
        rows: list[LinkTally] = []
        for day in sorted(by_day, reverse=True):
            rows += sorted(by_day[day], key=attrgetter("link.url"))
        return rows

    def mentions_by_site(self) -> Counter[str]:
        counts: defaultdict[str, int] = defaultdict(int)
        for row in self.tallies.values():
            if row.link.kind != "short":
                counts[row.link.site] += row.mentions
        return Counter(counts)

    def table(self, name: TableName) -> Table:
        build = {"links": self._links, "domains": self._domains, "mentions": self._mentions, "skipped": self._skipped}
        return Table(name, build[name]())

    def __repr__(self) -> str:
        return f"<Library of {len(self.tallies):,} links from {self.summary.issues:,} issues>"

    def _links(self) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {name: [] for name in _LINK_COLUMNS}
        for start in range(0, len(self.rows), 500):  # likewise, each row is fetched from memory once
            rows = self.rows[start : start + 500]
            for name, values_in in _LINK_COLUMNS.items():
                columns[name] += values_in(rows)
        for name, values in self.added_columns.items():
            columns[name] = [values[row.link.key] for row in self.rows]
        return columns

    def _domains(self) -> dict[str, list[Any]]:
        # A short link's host is not a site that the newsletter cited.
        links = self.links[self.links["kind"] != "short"]
        most_mentioned_first = links.sort_values("mentions", ascending=False, kind="stable")
        sites = most_mentioned_first.groupby("domain").agg(
            links=("url", "size"),
            mentions=("mentions", "sum"),
            first_seen=("first_seen", "min"),
            last_seen=("last_seen", "max"),
            top_url=("url", "first"),
        )
        issues: Counter[str] = Counter()
        for issue in self.issues:
            shown = [self.tallies[mention.link.key].link for mention in issue.mentions]
            issues.update({link.site for link in shown if link.kind != "short"})
        sites.insert(2, "issues", [issues[site] for site in sites.index])
        for name in ("first_seen", "last_seen"):
            sites[name] = sites[name].dt.strftime("%Y-%m-%d").fillna("")
        ordered = sites.sort_values("mentions", ascending=False, kind="stable").reset_index()
        return {name: ordered[name].tolist() for name in ordered.columns}

    def _mentions(self) -> dict[str, list[Any]]:
        mentions = [mention for issue in self.issues for mention in issue.mentions]
        return {
            "url": [self.tallies[mention.link.key].link.url for mention in mentions],
            **self._issue_columns([len(issue.mentions) for issue in self.issues]),
            **{
                name: list(map(attrgetter(name), mentions)) for name in ("section", "block", "text", "original", "form")
            },
        }

    def _skipped(self) -> dict[str, list[Any]]:
        skips = [skip for issue in self.issues for skip in issue.skips]
        return {
            "original": [skip.original for skip in skips],
            "reason": [skip.reason for skip in skips],
            **self._issue_columns([len(issue.skips) for issue in self.issues]),
            "text": [skip.text for skip in skips],
        }

    def _issue_columns(self, rows_per_issue: list[int]) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {"issue_id": [], "subject": [], "date": []}
        for issue, count in zip(self.issues, rows_per_issue, strict=True):
            columns["issue_id"] += [issue.heading.id] * count
            columns["subject"] += [issue.heading.subject] * count
            columns["date"] += [issue.heading.date] * count
        return columns
