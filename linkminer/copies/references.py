"""Finding and replacing the addresses in a page or a stylesheet."""

import re
from collections.abc import Callable
from typing import Literal

from linkminer.copies.media import CSS
from linkminer.copies.tags import Tag, edited

Role = Literal["link", "refresh", "frame", "style", "part", "other"]
"""A `part` is an image, font, script or other file that loads with the page. `other` is never saved."""
PAGE_ROLES = ("link", "refresh")
Swap = Callable[[str, Role], str]
"""From an address as written, what to write instead."""

_PARTS = "img source video audio track script input image use feimage"
_ROLES: dict[tuple[str, str], Role] = {
    **{(name, key): "link" for name in ("a", "area") for key in ("href", "xlink:href")},
    **{(name, key): "part" for name in _PARTS.split() for key in ("src", "href", "xlink:href", "poster")},
    **{(name, "background"): "part" for name in ("body", "table", "tr", "td", "th")},
    **{(name, "src"): "frame" for name in ("iframe", "frame", "embed")},
    ("object", "data"): "frame",
    ("form", "action"): "other",
    ("button", "formaction"): "other",
    ("input", "formaction"): "other",
}
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)([^,]*)")  # in a srcset: an address, which may hold commas, and a size
_REFRESH = re.compile(r"""\s*+([\d.]++)[;,\s]++(?:url\s*+=\s*+)?+["']?([^"'\s].*)""", re.I | re.S)
_SAVED_DRAWING = re.compile(r"(?!/)[^:#]*\.(?:svgz?|xml|xslt?)(?:#|$)", re.I)

_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_URL = rf"url\(\s*+({_STRING}|(?:[^\s)\\]++|\\.)*+)\s*+\)?"
_CSS_TOKEN = re.compile(
    rf"/\*.*?(?:\*/|\Z)|\\.|@namespace[^;]*+|{_STRING}"  # passed over
    rf"|(?P<import>@import\s*+)(?:{_URL}|({_STRING}))|{_URL}"
    rf"|(?P<set>image-set\((?:{_STRING}|\([^()]*+\)|[^()])*+)",
    re.I | re.S,
)
_BARE_IN_SET = re.compile(rf"\b\w++\([^()]*+\)|({_STRING})")
_CSS_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|\n|(.))")


def rewritten(text: str, media_type: str, swap: Swap) -> str:
    return _in_css(text, swap) if media_type == CSS else edited(text, lambda tag: rewrite_tag(tag, swap))


def rewrite_tag(tag: Tag, swap: Swap) -> None:
    attributes = tag.attributes
    for key, value in attributes.items():
        if role := _ROLES.get((tag.name, key)):
            attributes[key] = swap(value, role)
        elif key == "srcset":
            attributes[key] = _CANDIDATE.sub(lambda found: swap(found[1], "part") + found[2], value)
        elif key == "style":
            attributes[key] = _in_css(value, swap)
    if tag.name == "link" and "href" in attributes:
        kinds = attributes.get("rel", "").lower().split()
        role = "style" if "stylesheet" in kinds else "part" if "icon" in kinds else "other"
        attributes["href"] = swap(attributes["href"], role)
    elif tag.name in ("iframe", "frame", "embed", "object"):
        _as_picture_if_saved_drawing(tag)
    elif tag.name == "style":
        tag.text = _in_css(tag.text, swap)
    elif attributes.get("http-equiv", "").lower() == "refresh" and (
        refresh := _REFRESH.match(attributes.get("content", ""))
    ):
        target = swap(refresh[2].rstrip("\"' "), "refresh")
        attributes["content"] = f"{refresh[1]}; url={target}"


def _as_picture_if_saved_drawing(tag: Tag) -> None:
    """Embedded from disk, an SVG or XML file is a document of its own, and would run its scripts."""
    target = tag.attributes.get("data" if tag.name == "object" else "src", "")
    if _SAVED_DRAWING.match(target):
        tag.name, tag.attributes["src"], tag.text = "img", target, ""


def _in_css(css: str, swap: Swap) -> str:
    def replace(found: re.Match[str]) -> str:
        if images := found["set"]:
            listed = _BARE_IN_SET.sub(lambda item: f"url({item[1]})" if item[1] else item[0], images[10:])
            return images[:10] + _in_css(listed, swap)
        written = found[2] or found[3] or found[4]
        if not written:
            return found[0]
        address = _CSS_ESCAPE.sub(_unescaped, written[1:-1] if written[0] in "\"'" else written)
        new = swap(address, "style" if found["import"] else "part")
        if new == address:
            return found[0]
        quotable = re.sub(r'["\\<\n]', lambda character: f"\\{ord(character[0]):x} ", new)
        return f'{found["import"] or ""}url("{quotable}")'

    return _CSS_TOKEN.sub(replace, css)


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[2] or ""
    code = int(escape[1], 16)
    return chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
