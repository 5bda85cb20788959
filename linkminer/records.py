"""The vocabulary between the stages: Record → Issue → Anchor → Mention or Skip.

These are msgspec structs because a run makes millions of them and sends them between processes.
"""

from typing import Literal

from msgspec import Struct

Reason = Literal["excluded", "tracker", "housekeeping", "private", "relative", "not-web", "malformed"]
Kind = Literal["code", "video", "podcast", "social", "paper", "short", "page"]
Form = Literal["absolute", "relative"]


class Record(Struct, array_like=True, omit_defaults=True, gc=False):
    """One stored item, still undecoded, so that it is cheap to hand to a worker."""

    reader: str
    """The module in `linkminer.sources` whose `read` turns it into an Issue."""
    payload: bytes
    place: str
    """Where it is, for a message: `export.jsonl, line 7`."""
    id: str = ""
    """The id that its container gives it."""
    file_name: str = ""
    """Stands in for the id of a record that has a file to itself."""
    collection: str = ""
    address: str = ""
    """The web address that it was fetched from."""
    change: str = ""
    """For a row of a changelog, its place in time. Only a document's last one counts."""
    damage: str = ""
    """Why it cannot be read, where its source already knows."""
    remark: str = ""
    """Makes this no record at all, but a word about its source for the summary."""


class Block(Struct, gc=False):
    """Markup that is parsed apart from the rest, so that its faults stay inside it."""

    type: str
    html: str


class Heading(Struct, array_like=True, gc=False, frozen=True):
    """What tells one issue from another."""

    id: str
    subject: str
    time: str
    """ISO 8601 in UTC, or empty."""
    digest: str
    """Of the subject, time and content: equal for two copies of one issue."""
    has_own_id: bool

    @property
    def date(self) -> str:
        return self.time[:10]


class Issue(Struct, gc=False):
    heading: Heading
    blocks: list[Block]
    base: str = ""
    """What its relative links resolve against, where the issue itself says."""
    unknown_types: list[str] = []
    remarks: list[tuple[str, str]] = []
    """What the user should hear about how it was read, and the record's place."""


class Anchor(Struct, gc=False):
    """One address as found."""

    original: str
    text: str
    heading: str
    """The nearest one above it in its own block."""
    is_card: bool = False
    """The text is the linked page's own title."""
    sentence: str = ""
    """The words around a text that says nothing by itself, such as "here" or the address itself."""


class Link(Struct, array_like=True, gc=False, frozen=True):
    """A cleaned address."""

    url: str
    key: str
    """Equal for the spellings of one page. Never shown."""
    site: str
    kind: Kind


class Mention(Struct, array_like=True, omit_defaults=True, gc=False):
    link: Link
    text: str
    is_card: bool = False
    section: str = ""
    block: str = ""
    original: str = ""
    form: Form = "absolute"
    was_followed: bool = False
    """The link is known only because `check` followed a tracker or a short link."""


class Skip(Struct, array_like=True, omit_defaults=True, gc=False):
    reason: Reason
    text: str = ""
    section: str = ""
    block: str = ""
    original: str = ""
    form: Form = "absolute"
    lead: str = ""
    """An opaque tracker or filtered short link that `check` can follow. It may name a recipient: never show it."""


class MinedIssue(Struct, array_like=True, gc=False, tag="issue"):
    heading: Heading
    mentions: list[Mention]
    skips: list[Skip]
    collection: str = ""
    unknown_types: list[str] = []
    remarks: list[tuple[str, str]] = []


class Unmined(Struct, array_like=True, gc=False, tag="unmined"):
    """A record that gave no issue to this run."""

    cause: Literal["empty", "damaged", "undated", "out-of-range"]
    message: str = ""
    collection: str = ""


Outcome = MinedIssue | Unmined
