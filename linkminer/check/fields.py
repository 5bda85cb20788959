"""`[fields]`: more columns, read from each linked page."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256

import soupsieve
from bs4 import BeautifulSoup

from linkminer.addresses.sites import is_within
from linkminer.check.labelled import bare_label, value_beside
from linkminer.check.page_words import words_in
from linkminer.errors import SettingsError
from linkminer.settings import FieldRule, host_name

_LONGEST_VALUE = 2000


class Field:
    def __init__(self, name: str, rule: FieldRule) -> None:
        """Raises ValueError."""
        self.name = name
        self.digest = sha256(repr(rule).encode()).hexdigest()[:16]
        """Stored values are known by this, so that a changed rule is read afresh."""
        self._site = host_name(rule.site) if rule.site else ""
        self._attribute = rule.attribute.lower()
        typed = [rule.label] if isinstance(rule.label, str) else rule.label
        self._labels = list(filter(None, map(bare_label, typed)))
        try:
            self._selector = soupsieve.compile(rule.css) if rule.css else None
        except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
            raise ValueError(f"{rule.css!r} is not a CSS selector ({str(error).splitlines()[0]})") from None
        if not self._selector and (self._attribute or not self._labels):
            raise ValueError("`attribute` needs `css`" if self._attribute else "its `label` or `css` is empty")

    def is_for(self, host: str) -> bool:
        return not self._site or is_within(host, [self._site])

    def could_be_in(self, lowered_html: str) -> bool:
        """Any character but a plain letter or digit may be written as an entity."""
        first_words = (label.split()[0] for label in self._labels)
        return bool(self._selector) or any(
            word in lowered_html or not (word.isascii() and word.isalnum()) for word in first_words
        )

    def value_in(self, soup: BeautifulSoup) -> str:
        by_label = (value_beside(label, soup) for label in self._labels)
        return (self._selected(soup) or next(filter(None, by_label), ""))[:_LONGEST_VALUE]

    def _selected(self, soup: BeautifulSoup) -> str:
        element = self._selector.select_one(soup) if self._selector else None
        if element is None:
            return ""
        attribute = self._attribute or ("content" if element.name == "meta" else "")
        return " ".join(element.get_attribute_list(attribute)).strip() if attribute else words_in(element)


def fields_from(rules: Mapping[str, FieldRule], taken: Collection[str]) -> list[Field]:
    """Raises SettingsError."""
    fields = []
    for name, rule in rules.items():
        if name.lower() in taken or not name[:1].isalnum():
            cause = "linkminer has a column of that name" if name.lower() in taken else "a name starts with a letter"
            raise SettingsError(f"[fields] {name!r}: {cause}. Give the field another name, such as 'page_{name}'.")
        try:
            fields.append(Field(name, rule))
        except ValueError as error:
            raise SettingsError(f"[fields] {name!r}: {error}. Correct that rule.") from None
    return fields


def values_in(html: str, fields: Sequence[Field]) -> dict[str, str]:
    lowered = html.casefold() if fields else ""
    if not any(field.could_be_in(lowered) for field in fields):  # a soup of a whole page is dear
        return {field.digest: "" for field in fields}
    soup = BeautifulSoup(f"<!-- -->{html}", "lxml")  # or it warns of pages that look like XML or an address
    values = {field.digest: field.value_in(soup) for field in fields}
    soup.decompose()
    return values
