"""A saved or fetched HTML page as an issue."""

import logging
import re
from collections.abc import Iterator
from itertools import islice

import ada_url
from bs4 import BeautifulSoup, UnicodeDammit

from linkminer.dates import first_time
from linkminer.lenient_json import whole_characters
from linkminer.records import Block, Issue, Record
from linkminer.settings import Settings
from linkminer.sources.reading import heading_of

_ELEMENT_ABOUT_THE_PAGE = re.compile(
    r"""<(?:meta|base|time)\b(?:[^<>=]++|="[^"]{0,5000}+"|='[^']{0,5000}+'|=){0,40}+>"""
    r"|<(title|h1)\b(?:[^<]++|<(?!/?\1\b)){0,200}+</\1\s*>",
    re.I,
)
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|template|svg)\b(?![^<>]*/>).*?(?:</\1\s*>|\Z)", re.I | re.S)
_MOST_FACTS = 500
_DATE_NAMES = ("article:published_time", "datepublished", "date", "dc.date", "dcterms.created", "pubdate")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # or it prints a line for each empty page


def read(record: Record, settings: Settings) -> Issue:
    html = page_text(record.payload)
    soup = facts_in(html)
    meta = meta_in(soup)
    titles = [tag.get_text() for name in ("title", "h1") for tag in soup.select(name, limit=1)]
    subject = next((title for title in (meta.get("og:title", ""), *titles) if title.strip()), "")
    blocks = [Block("html", html)]
    time = first_time(_dates(soup, meta, html, record), remarks=[])
    heading = heading_of(record, blocks, subject=subject, time=time)
    return Issue(heading, blocks, base_of(soup, record.address, settings))


def page_text(data: bytes, charset: str | None = None, *, is_cut: bool = False) -> str:
    if is_cut:  # half of a character at the end would discredit the encoding
        data = data[: data.rfind(b"<")]
    decoded = UnicodeDammit(data, [charset] if charset else [], user_encodings=["utf-8"], is_html=True)
    return whole_characters(decoded.unicode_markup or "")


def facts_in(html: str) -> BeautifulSoup:
    """A soup of only the elements that describe the page, which is many times quicker than one of it all."""
    elements = "".join(one[0] for one in islice(_ELEMENT_ABOUT_THE_PAGE.finditer(_UNSHOWN.sub("", html)), _MOST_FACTS))
    return BeautifulSoup(f"<html>{elements}", "lxml")


def meta_in(soup: BeautifulSoup) -> dict[str, str]:
    """The content of the first `<meta>` of each name."""
    return {
        str(tag[naming]).lower(): str(tag.get("content", ""))
        for tag in soup.find_all("meta")[::-1]
        for naming in ("property", "name", "itemprop", "http-equiv")
        if tag.has_attr(naming)
    }


def base_of(soup: BeautifulSoup, address: str, settings: Settings) -> str:
    """What relative links resolve against: `<base>`, or else where the page came from."""
    base = soup.select_one("base[href]")
    if base is None:
        return address
    try:
        href, outer = str(base["href"]), address or settings.base_url
        resolved = ada_url.join_url(outer, href) if outer else ada_url.normalize_url(href)
    except ValueError:
        return address
    return resolved if resolved.startswith("http") else address


def _dates(soup: BeautifulSoup, meta: dict[str, str], html: str, record: Record) -> Iterator[object]:
    yield from (meta.get(name) for name in _DATE_NAMES)
    yield from re.findall(r'"datePublished"\s*:\s*"([^"]+)"', html)
    yield from (tag.get("datetime") for tag in soup.select("time[datetime]", limit=1))
    yield from re.findall(r"\d{4}-\d\d-\d\d", record.file_name)
