"""What a fetch gives. A failure is a value too."""

import re
from http.client import responses
from typing import Literal

from msgspec import Struct

_HOST = re.compile(r"https?://(?:[^/?#@]*@)?(?:\[([^\]]+)|([^/?#:]+))")

Fault = Literal[
    # Requested, in vain
    "no-such-name",
    "dns",  # the look-up failed, and says nothing about the name
    "connection",
    "tls",
    "timeout",
    "too-many-redirects",
    # Not requested
    "not-web",
    "private",
    "housekeeping",
    "disallowed",
    "robots-failed",  # robots.txt answers with a server error, which forbids the whole site for now
    "told-to-wait",  # for longer than we do
    "stopped",  # by the caller's `stop_at`
]


class Redirect(Struct, frozen=True):
    url: str
    status: int
    target: str
    """Absolute, and with its fragment."""

    @property
    def is_permanent(self) -> bool:
        return self.status in (301, 308)


class Reply(Struct, kw_only=True):
    url: str
    """Where the fetch ended, after any redirects, without its fragment. It may name a recipient."""
    redirects: tuple[Redirect, ...] = ()
    status: int | None = None
    headers: dict[str, str] = {}
    """By lower-case name."""
    content_type: str = ""
    """In lower case, without parameters. Empty where the server names none."""
    charset: str = ""
    body: bytes = b""
    """Decompressed."""
    is_cut: bool = False
    """The body is larger than the cap. `body` holds the start of a text, and may hold nothing of another file."""
    fault: Fault | None = None
    detail: str = ""
    """The fault in words. They hold no address."""

    @property
    def is_success(self) -> bool:
        return self.fault is None and 200 <= (self.status or 0) < 300

    @property
    def is_page(self) -> bool:
        if self.content_type:
            return is_page_type(self.content_type)
        return self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")

    @property
    def first_url(self) -> str:
        return self.redirects[0].url if self.redirects else self.url

    @property
    def outcome(self) -> str:
        """For a message: the fault, or else `404 Not Found`."""
        return self.detail or f"{self.status} {responses.get(self.status or 0, '')}".strip()


def is_page_type(content_type: str) -> bool:
    return content_type in ("text/html", "application/xhtml+xml")


def host_of(url: str) -> str:
    """The name or number of a serialised address's host, without port or brackets."""
    found = _HOST.match(url)
    return (found[1] or found[2]).removesuffix(".") if found else ""
