"""The account of a run: what was read, and what became of it."""

from collections import Counter

from msgspec import Struct, field

from linkminer.records import MinedIssue, Unmined


class Summary(Struct):
    issues: int = 0
    mentions: int = 0
    skips: Counter[str] = field(default_factory=Counter)
    """By reason."""
    collections: Counter[str] = field(default_factory=Counter)
    """Issues, by the collection that held them."""
    repeats: int = 0
    """Further copies of an issue that was given more than once."""
    without_content: Counter[str] = field(default_factory=Counter)
    """Records, by collection."""
    undated_left_out: int = 0
    out_of_range: int = 0
    damaged: list[str] = []
    unknown_types: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, list[str]] = {}
    """Each with the places that it is about."""
    passed_over: list[str] = []
    """Files in a folder that hold no issues."""
    subcollections: Counter[str] = field(default_factory=Counter)
    """Documents left out, by subcollection."""

    @property
    def addresses(self) -> int:
        return self.mentions + self.skips.total()

    def count_issue(self, issue: MinedIssue) -> None:
        self.issues += 1
        self.mentions += len(issue.mentions)
        self.collections[issue.collection] += 1
        for skip in issue.skips:
            self.skips[skip.reason] += 1
        for type_name in issue.unknown_types:
            self.unknown_types[type_name] += 1
        for remark, place in issue.remarks:
            self.remarks.setdefault(remark, []).append(place)

    def count_unmined(self, record: Unmined) -> None:
        match record.cause:
            case "empty":
                self.without_content[record.collection] += 1
            case "damaged":
                self.damaged.append(record.message)
            case "undated":
                self.undated_left_out += 1
            case "out-of-range":
                self.out_of_range += 1
