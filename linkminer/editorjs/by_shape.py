"""Rendering data that no tool describes, by what its fields are called and what they hold."""

import re
from collections.abc import Iterator
from typing import Any

from linkminer.editorjs.documents import Document, as_document, in_reading_order
from linkminer.editorjs.markup import decoded, first, link, picture, plain, tag
from linkminer.editorjs.stored_forms import is_block, unstringified
from linkminer.players import page_of_frame, page_of_script

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LINK_WORDS = frozenset({"link", "links", "href", "permalink", "website", "homepage"})
_ADDRESS_WORDS = _LINK_WORDS | {"url", "urls", "uri", "to", "target"}
_ASSET_WORDS = frozenset({
    "image", "images", "img", "photo", "photos", "picture", "logo", "icon", "favicon", "avatar", "thumbnail", "thumb",
    "poster", "cover", "background", "bg", "banner", "src", "srcset", "theme", "css", "stylesheet", "font", "gallery",
    "carousel", "slideshow", "slider",
})  # fmt: skip
_PICTURE_TYPE = re.compile(r"(?:image|img|photo|picture|gif)s?$|gallery|carousel|slide|^image", re.I)
_CODE_FIELDS = frozenset({"code", "snippet", "script", "css", "js", "style", "styles"})
_LABELS = ("text", "label", "title", "name", "buttonText", "linkText")
_ASSET_ENDING = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|mp[34]|webm|mov|ogg|wav|css|woff2?)(?:[?#]|$)", re.I
)
_WHOLE_ADDRESS = re.compile(r"(?:https?://|//\w|www\.)\S+", re.I)
_TYPED_ADDRESS = re.compile(r"(?:https?://.+|(?:mailto|tel):\S+|[/#]\S*|[\w-]+(?:\.[\w-]+)+(?:[/?#]\S*)?)", re.I)
_MARKUP = re.compile(r"<[a-zA-Z][^<>]*>")


def block_by_shape(data: dict[str, Any], type_name: str) -> Iterator[str | Document]:
    """In a block named for pictures, `url` is the picture unless another field is."""
    has_asset_field = any(_words(name) & _ASSET_WORDS for name in data)
    return by_shape(data, in_asset=bool(_PICTURE_TYPE.search(type_name)) and not has_asset_field)


def _words(field: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(field)}


def by_shape(value: object, field: str = "", *, in_asset: bool = False) -> Iterator[str | Document]:
    """HTML for each part of the value, and the documents nested in it."""
    value = unstringified(value)
    words = _words(field)
    in_asset = (in_asset or bool(words & _ASSET_WORDS)) and not words & _LINK_WORDS
    if document := Document([value]) if is_block(value) else as_document(value):
        yield document
        if isinstance(value, dict) and "blocks" in value:
            yield from _fields({key: item for key, item in value.items() if key != "blocks"}, in_asset)
    elif isinstance(value, dict):
        yield from _fields(value, in_asset)
    elif isinstance(value, list):
        for item in value:
            yield from by_shape(item, field, in_asset=in_asset)
    elif isinstance(value, str):
        yield _text(value.strip(), field, words, in_asset)


def _fields(data: dict[str, Any], in_asset: bool) -> Iterator[str | Document]:
    label_field = next((name for name in _LABELS if first(data, name)), "")
    parts = {name: list(by_shape(data[name], name, in_asset=in_asset)) for name in in_reading_order(data)}
    for name, rendered in parts.items():
        # A field that came out as an address alone takes its label from a sibling: primaryLink from primaryText.
        if isinstance(data[name], str) and (address := _address_alone(rendered[0] if rendered else "")):
            partner = re.sub(r"(Link|Url|URL|Href)$", "Text", name)
            source = partner if partner != name and first(data, partner) else label_field
            if source and source != name and not re.search(r"://|www\.|<[aA]\s", data[source]):
                label = data[source] if _MARKUP.search(data[source]) else plain(data[source])
                parts[name], parts[source] = [tag("p", link(address, label))], []
                label_field = "" if source == label_field else label_field
    for name, rendered in parts.items():
        if "<a " in name:  # a table's first column, stored as keys
            yield tag("p", name)
        yield from rendered


def _address_alone(part: str | Document) -> str:
    found = re.fullmatch(r'<p><a href="([^"]+)">\1</a></p>', part) if isinstance(part, str) else None
    return found[1] if found else ""


def _text(text: str, field: str, words: set[str], in_asset: bool) -> str:
    if field in _CODE_FIELDS and not re.match(r"<(?:iframe|script)\b", text):
        return tag("pre", plain(text)) if field == "code" else ""
    if _MARKUP.search(text):
        return tag("div", text)
    if _WHOLE_ADDRESS.fullmatch(text) or (words & _ADDRESS_WORDS and _TYPED_ADDRESS.fullmatch(text)):
        page = page_of_frame(decoded(text)) or page_of_script(decoded(text))
        if not page and not words & _LINK_WORDS and (in_asset or _ASSET_ENDING.search(text)):
            return picture(text) if re.search(r"\.(?:png|jpe?g|gif|webp|avif|svg)\b", text, re.I) else ""
        return tag("p", link(page or text, ""))
    # One word in a field without a telling name is a setting, such as "left".
    is_prose = " " in text or "://" in text or field in _LABELS or field in ("caption", "content")
    return tag("p", plain(text)) if is_prose else ""
