"""Kinds of file, and the endings that they need. From disk, a browser has only the ending to go by."""

import mimetypes
import re

HTML, CSS, UNKNOWN = "text/html", "text/css", "application/octet-stream"
DOCUMENTS = (HTML, CSS)
"""The kinds whose references are rewritten."""

_TABLE = mimetypes.MimeTypes()  # Python's own, which is the same on every machine
for _type in ("image/webp", "font/woff", "font/woff2", "font/ttf", "font/otf"):
    _TABLE.add_type(_type, "." + _type.partition("/")[2])

_ENDING = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,8}\Z")
_NEEDED = {
    HTML: (".html", ".htm"),
    CSS: (".css",),
    "image/svg+xml": (".svg",),
    "application/pdf": (".pdf",),
    "text/javascript": (".js", ".mjs"),
    "application/javascript": (".js", ".mjs"),
}
# A browser would open these as pages, and run their scripts.
_PAGE_ENDING = re.compile(r"\.(?:[sxem]?html?|xhtm?|mht)", re.I)
_STARTS_AS_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|title)[\s>]", re.I)


def media_type_of(declared: str, path: str, body: bytes) -> str:
    """What the server said, or where it said nothing useful, what the content or the name shows."""
    if declared == "application/xhtml+xml":
        return HTML
    if declared != UNKNOWN and re.fullmatch(r"[\w.+-]+/[\w.+-]+", declared, re.A):
        return declared
    if _STARTS_AS_PAGE.match(body):
        return HTML
    return _TABLE.types_map[True].get(_own_ending(path).lower(), UNKNOWN)


def stem_and_ending(name: str, media_type: str) -> tuple[str, str]:
    """A name keeps its own ending, unless a browser would then take the file for something else."""
    own = _own_ending(name)
    needed = _NEEDED.get(media_type)
    if own.lower() in needed if needed else own and not _PAGE_ENDING.fullmatch(own):
        return name.removesuffix(own), own
    return name, needed[0] if needed else _TABLE.guess_extension(media_type) or ".bin"


def _own_ending(name: str) -> str:
    found = _ENDING.search(name)
    return found[0] if found else ""
