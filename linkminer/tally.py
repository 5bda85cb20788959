"""What is known of each unique link, gathered issue by issue. The order of the issues changes nothing."""

import re

from msgspec import Struct

from linkminer.labels import CARD_WEIGHT, telling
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
    first: Edition
    last: Edition
    spelled_in: Edition
    counted_in: Edition
    mentions: int = 1
    issues: int = 1
    followed: int = 0
    """How many of the mentions only `check` could resolve."""


class Tallies(dict[str, LinkTally]):
    """By merge key."""

    def __init__(self) -> None:
        # For each link that has had two texts, or a card: how much each text was used.
        self._texts: dict[str, dict[str, int]] = {}

    def count(self, issue: MinedIssue, edition: Edition) -> None:
        for mention in issue.mentions:
            link = mention.link
            known = self.get(link.key)
            if known is None:
                followed = int(mention.was_followed)
                self[link.key] = LinkTally(link, mention.text, edition, edition, edition, edition, 1, 1, followed)
                if mention.is_card:
                    self._texts[link.key] = {mention.text: CARD_WEIGHT}
                continue
            texts = self._texts.get(link.key)
            if texts is None and (mention.text != known.title or mention.is_card):
                texts = self._texts[link.key] = {known.title: known.mentions}
            if texts is not None:
                texts[mention.text] = texts.get(mention.text, 0) + (CARD_WEIGHT if mention.is_card else 1)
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
                mention.link = known.link  # one copy of a repeated link in memory
                if edition.lateness > known.spelled_in.lateness:
                    known.spelled_in = edition
            elif _preference(link, edition) > _preference(known.link, known.spelled_in):
                known.link, known.spelled_in = link, edition

    def choose_titles(self) -> None:
        for key, texts in self._texts.items():
            self[key].title = max((telling(text, weight), text) for text, weight in texts.items())[1]


def _preference(link: Link, edition: Edition) -> tuple[bool, str, int, str]:
    """https over http, then the most recent; within one issue, the shortest."""
    return link.url.startswith("https:"), edition.lateness, -len(link.url), link.url
