"""Editing a page's start tags in place, and leaving every other character as it was.

A page that is parsed into a tree and written out again no longer looks the same: lxml takes a table out of the link
around it, and a paragraph out of its `<b>`. So lxml reads one tag at a time, and never sees the structure.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from lxml import etree

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""
_TEXT_ONLY = "script|style|title|textarea|xmp|iframe|noembed"
# Whatever is left open runs to the end of the page, as in a browser, so nothing is read twice.
_TOKEN = re.compile(
    rf"<!--(?:-?>|.*?(?:--!?>|\Z))"
    rf"|<(?:({_TEXT_ONLY})(?=[\s/>])(?!\s?/>)|([a-z][^\s/>]*+))({_ATTRIBUTES})(?:\Z|(>)(?(1)(.*?(?=</\1[\s/>]|\Z))))",
    re.I | re.S | re.A,
)
_MAY_REFER = re.compile(
    r"href|src|url\(|image-set|data\s*=|data-(?:orig|lazy)|poster|action|background|equiv|charset", re.I
)
_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True)


@dataclass
class Tag:
    name: str
    """Empty it to remove the tag."""
    attributes: dict[str, str]
    text: str
    """What a `<style>` or the like holds."""


def edited(html: str, edit: Callable[[Tag], None]) -> str:
    """`edit` sees, and may change, each tag that could refer to another file."""

    def replace(found: re.Match[str]) -> str:
        name, written, text = (found[1] or found[2] or "").lower(), found[3], found[5] or ""
        if not found[4] or not (name == "style" or _MAY_REFER.search(written)):
            return found[0]
        attributes = dict(etree.fromstring(f"<br{written}>".encode(), _PARSER)[0][0].items())
        tag = Tag(name, attributes.copy(), text)
        edit(tag)
        if tag == Tag(name, attributes, text):
            return found[0]
        pairs = "".join(f' {key}="{_quotable(value)}"' for key, value in tag.attributes.items())
        return f"<{tag.name}{pairs}{'/' if written.endswith('/') else ''}>{tag.text}" if tag.name else ""

    return _TOKEN.sub(replace, html)


def _quotable(value: str) -> str:
    return escape(value, quote=False).replace('"', "&quot;")
