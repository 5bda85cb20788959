"""Keeping recipients out of the results where they are not in a parameter: in a path, or in a link's words."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from linkminer.addresses.parameters import EMAIL
from linkminer.addresses.sites import has_public_suffix

# Here something shaped like an email address is a message id, a list, a calendar or a public handle.
_PUBLISHES_ADDRESSES = re.compile(
    r"lore\.|lists?[./]|archive|inbox|groups\.|calendar|patch|marc\.info|gmane|lkml|thread|/(?:msg|mid|message)|/[cum]/"
)
_ADDRESS_IN_TEXT = re.compile(r"(?<![\w.@-])(https?://(?:[^\s/]*@)?)?((?:[\w-]+\.)+[\w-]+)(?::\d+)?(?:[/?#]\S*)?", re.I)
_CLOSING = ".,;:!)]}\"'…”’"


def is_personal_page(host: str, path: str) -> bool:
    """Is one whole segment of the path an email address, as in `/profile/reader@example.com`?"""
    emails = filter(EMAIL.fullmatch, unquote(path).split("/"))
    is_any_real = any(has_public_suffix(email.rpartition("@")[2].lower()) for email in emails)
    return is_any_real and not _PUBLISHES_ADDRESSES.search(host + path)


def scrubbed(text: str, shown_as: Callable[[str], str | None]) -> str:
    """Text in which each address is its clean self and email addresses are masked.

    `shown_as` gives an address's clean form, or None where only its host may be shown.
    """

    def replace(found: re.Match[str]) -> str:
        typed = found[0].rstrip(_CLOSING)
        if typed == found[2] or not (found[1] or has_public_suffix(found[2].lower())):
            return found[0]
        return (shown_as(typed) or found[2]) + found[0][len(typed) :]

    if "." in text and ("/" in text or "=" in text):
        text = _ADDRESS_IN_TEXT.sub(replace, text)
    if "@" in text:
        text = " ".join(word if "://" in word else EMAIL.sub(_masked, word) for word in text.split(" "))
    return text


def _masked(email: re.Match[str]) -> str:
    return "[email]" if has_public_suffix(email[0].rpartition("@")[2].lower()) else email[0]
