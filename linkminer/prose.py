"""Addresses typed bare in running text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkify_it import LinkifyIt

# linkify needs a word to start at the address and to end at full-width punctuation, which CJK prose does not give it.
_CANDIDATE = re.compile(r"(?:https?://|(?<![a-z0-9./@-])www\.(?=\w))[^\s<>\u3000-\u303f\uff00-\uffef“”«»\u200b]+", re.I)
_PLAIN_HOST = re.compile(r"https?://[^/?#]*", re.I)


@cache
def _linkify() -> "LinkifyIt":
    from linkify_it import LinkifyIt

    # Its fuzzy mode takes README.md for a site.
    return LinkifyIt(options={"fuzzy_link": False, "fuzzy_email": False})


def bare_addresses(text: str) -> Iterator[str]:
    """Each address with a scheme or `www.`, as typed, without the punctuation around it."""
    position = 0
    while candidate := _CANDIDATE.search(text, position):
        word = candidate[0]
        scheme = "" if _PLAIN_HOST.match(word) else "https://"
        found = _linkify().match_at_start(scheme + word)
        # What linkify cannot delimit is still handed on whole, to be kept or skipped with a reason.
        address = word[: found.last_index - len(scheme)] if found else word.rstrip(".,;:!?)]'\"")
        yield address
        position = candidate.start() + len(address)
