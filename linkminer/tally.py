"""What is known of each unique link, gathered issue by issue. The order of the issues changes nothing."""

import re

from msgspec import Struct

from linkminer.labels import telling
from linkminer.records import Heading, Link, MinedIssue

_DIGITS = re.compile(r"\d+")


class Edition(Struct, gc=False):
    """An issue, with its place in time as strings that compare quickly."""

    heading: Heading
    date: str
    subject: str
    earliness: str
    """Least for the first issue. An undated one is first only among undated ones."""
    lateness: str
    """Greatest for the last issue, likewise."""

    @classmethod
    def of(cls, heading: Heading) -> "Edition":
        # Padded, so that "Issue 9" comes before "Issue 10".
        name = _DIGITS.sub(lambda number: number[0].zfill(8), heading.subject)
        rest = f" {name}\0{heading.id}\0{heading.digest}"
        return cls(heading, heading.date, heading.subject, (heading.time or "~") + rest, heading.time + rest)


class LinkTally(Struct, gc=False):
    link: Link
    """The spelling to show."""
    title: str
    title_is_card: bool
    first: Edition
    last: Edition
    spelled_in: Edition
    counted_in: Edition
    mentions: int = 1
    issues: int = 1
    followed: int = 0
    """How many of the mentions only `check` could resolve."""


def tally(tallies: dict[str, LinkTally], issue: MinedIssue, edition: Edition) -> None:
    for mention in issue.mentions:
        link, text = mention.link, mention.text
        known = tallies.get(link.key)
        if known is None:
            tallies[link.key] = LinkTally(
                link, text, mention.is_card, edition, edition, edition, edition, 1, 1, int(mention.was_followed)
            )
            continue
        known.mentions += 1
        known.followed += mention.was_followed
        if known.counted_in is not edition:
            known.counted_in = edition
            known.issues += 1
            if edition.earliness < known.first.earliness:
                known.first = edition
            if edition.lateness > known.last.lateness:
                known.last = edition
        if link.url == known.link.url:
            if edition.lateness > known.spelled_in.lateness:
                known.spelled_in = edition
        elif _preference(link, edition) > _preference(known.link, known.spelled_in):
            known.link, known.spelled_in = link, edition
        mention.link = link if link.url != known.link.url else known.link  # one copy of a repeated link in memory
        if text == known.title:
            known.title_is_card |= mention.is_card
        elif (telling(text, mention.is_card), text) > (telling(known.title, known.title_is_card), known.title):
            known.title, known.title_is_card = text, mention.is_card


def _preference(link: Link, edition: Edition) -> tuple[bool, str, int, str]:
    """https over http, then the most recent; within one issue, the shortest."""
    return link.url.startswith("https:"), edition.lateness, -len(link.url), link.url
