"""One record to its mentions and skips. A pure function of the record and the settings, so any process can do it."""

import re

from msgspec.structs import replace

from linkminer.addresses.cleaner import Cleaned, Cleaner
from linkminer.addresses.personal import scrubbed
from linkminer.anchors import anchors_in
from linkminer.labels import is_footer_text
from linkminer.records import Issue, Mention, MinedIssue, Outcome, Record, Skip, Unmined
from linkminer.settings import Settings
from linkminer.sources.reading import read_issue

_MAY_NAME_SOMEONE = re.compile(r"[/@=]")
_HOUSEKEEPING = Cleaned(reason="housekeeping")


class Miner:
    def __init__(self, settings: Settings, *, in_full: bool = True) -> None:
        """Without `in_full`, leave out what only the mentions and skipped tables show."""
        self._settings = settings
        self._in_full = in_full
        self._cleaner = Cleaner(settings)
        self._unfiltered = Cleaner(replace(settings, exclude=(), only=(), form=None, allow_private=True))

    def mine(self, record: Record) -> Outcome:
        issue = read_issue(record, self._settings)
        return issue if isinstance(issue, Unmined) else self._mine_issue(issue, record)

    def _mine_issue(self, issue: Issue, record: Record) -> MinedIssue:
        mentions: list[Mention] = []
        skips: list[Skip] = []
        clean, base, in_full = self._cleaner.clean, issue.base, self._in_full
        heading = section = ""
        for anchor in anchors_in(issue.blocks):
            cleaned, text = clean(anchor.original, base), anchor.text
            link = cleaned.link
            # A repository or a video may well be called "Unsubscribe".
            could_be_footer = link.kind in ("page", "short") if link else cleaned.lead
            if could_be_footer and is_footer_text(text, anchor.sentence, is_tracker=not link or link.kind == "short"):
                cleaned, link = _HOUSEKEEPING, None
            if _MAY_NAME_SOMEONE.search(text):
                text = self._without_recipient(text, anchor.original, cleaned)
            if not in_full:
                if link:
                    mentions.append(Mention(link, text, anchor.is_card))
                else:
                    skips.append(Skip(cleaned.reason))
                continue
            if anchor.section is not heading:
                heading, section = anchor.section, scrubbed(anchor.section, self._shown_as)
            if link:
                mentions.append(
                    Mention(link, text, anchor.is_card, section, anchor.block, anchor.original, cleaned.form)
                )
            else:
                skips.append(
                    Skip(cleaned.reason, text, section, anchor.block, anchor.original, cleaned.form, cleaned.lead)
                )
        safe_heading = replace(issue.heading, subject=scrubbed(issue.heading.subject, self._shown_as))
        return MinedIssue(safe_heading, mentions, skips, record.collection, issue.unknown_types, issue.remarks)

    def _without_recipient(self, text: str, original: str, cleaned: Cleaned) -> str:
        if text == original.strip() and "." not in text.partition("?")[0].rpartition("//")[2].partition("/")[0]:
            return cleaned.link.url if cleaned.link else ""  # the address itself, and with no host to know it by
        return scrubbed(text, self._shown_as)

    def _shown_as(self, typed: str) -> str | None:
        link = self._unfiltered.clean(typed if "://" in typed[:8] else f"https://{typed}").link
        if link is None:
            return None
        return link.url if "://" in typed[:8] else link.url.partition("://")[2]
