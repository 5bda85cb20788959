"""One record to its mentions and skips. A pure function of the record and the settings, so any process can do it."""

import gc
from functools import cached_property, lru_cache

from msgspec.structs import replace

from linkminer.addresses.cleaner import Cleaned, Cleaner
from linkminer.addresses.personal import scrubbed
from linkminer.anchors import AnchorFinder
from linkminer.labels import is_footer_text
from linkminer.records import Anchor, Issue, Mention, MinedIssue, Outcome, Record, Skip, Unmined
from linkminer.settings import Settings
from linkminer.sources.reading import read_issue

_SWEEP_BYTES = 16 << 20
_HOUSEKEEPING = Cleaned(reason="housekeeping")


class Miner:
    def __init__(self, settings: Settings, *, in_full: bool = True) -> None:
        """Without `in_full`, leave out what only the mentions and skipped tables show."""
        self._settings = settings
        self._in_full = in_full
        self._cleaner = Cleaner(settings)
        self._unswept_bytes = 0
        self._finder = AnchorFinder()
        self._section = lru_cache(maxsize=1024)(lambda heading: scrubbed(heading, self._shown_as))

    def mine(self, record: Record) -> Outcome:
        self._unswept_bytes += len(record.payload)
        if self._unswept_bytes > _SWEEP_BYTES:  # the cycle collector is off while we mine
            self._unswept_bytes = 0
            gc.collect(0)
        issue = read_issue(record, self._settings)
        return issue if isinstance(issue, Unmined) else self._mine_issue(issue, record.collection)

    def _mine_issue(self, issue: Issue, collection: str) -> MinedIssue:
        heading = replace(issue.heading, subject=scrubbed(issue.heading.subject, self._shown_as))
        mined = MinedIssue(heading, [], [], collection, issue.unknown_types, issue.remarks)
        section = ""
        for block in issue.blocks:
            contents = self._finder.contents(block.html)
            if contents.anchors:
                self._mine_block(contents.anchors, block.type, section, issue.base, mined)
            section = contents.heading or section
        return mined

    def _mine_block(self, anchors: list[Anchor], block: str, section: str, base: str, mined: MinedIssue) -> None:
        clean = self._cleaner.clean
        for anchor in anchors:
            cleaned, text = clean(anchor.original, base), anchor.text
            link = cleaned.link
            # A repository or a video may well be called "Unsubscribe".
            could_be_footer = link.kind in ("page", "short") if link else cleaned.lead
            if could_be_footer and is_footer_text(text, anchor.sentence, is_tracker=not link or link.kind == "short"):
                cleaned, link = _HOUSEKEEPING, None
            if "/" in text or "@" in text or "=" in text or "%" in text:
                text = scrubbed(text, self._shown_as)
            found = Mention(link, text, anchor.is_card) if link else Skip(cleaned.reason, text, lead=cleaned.lead)
            if self._in_full:
                found.section = self._section(anchor.heading or section)
                found.block, found.original, found.form = block, anchor.original, cleaned.form
            if isinstance(found, Mention):
                mined.mentions.append(found)
            else:
                mined.skips.append(found)

    def _shown_as(self, address: str) -> str | None:
        link = self._cleaner.clean(address).link or self._unfiltered.clean(address).link
        return link.url if link else None

    @cached_property
    def _unfiltered(self) -> Cleaner:
        return Cleaner.unfiltered(self._settings)
