"""HTML to anchors: the only place that collects links.

This calls lxml, Beautiful Soup's own parser, directly: building a soup of each block would take most of a run.
"""

import re
from collections.abc import Iterable

from lxml import etree

from linkminer.players import page_of_frame, page_of_script
from linkminer.prose import bare_addresses
from linkminer.records import Anchor, Block

CARD_MARK = "data-card"

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_EMBEDS = ("iframe", "script")
_LINKS = ("a", "area")
_NOT_PROSE = frozenset(
    {"a", "code", "pre", "kbd", "samp", "tt", "script", "style", "head", "textarea", "iframe", "svg"}
)

_WORTH_PARSING = re.compile(r"<(?:[aA]|[hH][1-6]|[iI][fF]|[sS][cC])")
# Each starts with a literal, which makes the scan fast.
_BARE_SCHEME = re.compile(r'://(?<!href="https://)(?<!href="http://)')
_BARE_WWW = re.compile(r"\.(?<=[wW]{3}\.)(?<!//www\.)")
# lxml stops reading at 2,048 open tags.
_DEEP_ENOUGH_TO_CHECK = 2048 * len("<b>")
_LAYOUT_TAG = re.compile(r"<(?!(?:a|area|h[1-6]|code|pre|script|style|iframe|img)\b)[a-z][^<>]*>", re.I)
_PAGE_END = re.compile(r"</(?:html|body)\s*>", re.I)
_SENTENCE_END = re.compile(r"[.!?|·•\n]\s")

Element = etree._Element


def anchors_in(blocks: Iterable[Block]) -> list[Anchor]:
    """Every address in one issue, in reading order."""
    reader = _Reader()
    for block in blocks:
        reader.read(block)
    return reader.anchors


class _Reader:
    def __init__(self) -> None:
        self.anchors: list[Anchor] = []
        self._section = ""
        self._block = ""
        self._parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, collect_ids=False)

    def read(self, block: Block) -> None:
        html = block.html
        has_bare = _BARE_SCHEME.search(html) or (("ww." in html or "WW." in html) and _BARE_WWW.search(html))
        if not (has_bare or _WORTH_PARSING.search(html)):
            return
        root = self._parse(html)
        if root is None:
            return
        self._block = block.type
        if has_bare:
            self._read_with_prose(root)
        else:
            self._read_elements(root.iter(*_LINKS, *_HEADINGS, *_EMBEDS))

    def _parse(self, html: str) -> Element | None:
        root = etree.fromstring(html.encode(), self._parser)
        if len(html) > _DEEP_ENOUGH_TO_CHECK and self._parser.error_log.filter_from_fatals():
            root = etree.fromstring(_LAYOUT_TAG.sub(" ", html).encode(), self._parser)
        if root is not None and root.getnext() is not None:
            # A browser reads on after </html>, where mailers append their footers.
            root = etree.fromstring(_PAGE_END.sub("", html).encode(), self._parser)
        return root

    def _read_elements(self, elements: Iterable[Element]) -> None:
        for element in elements:
            address = element.get("href")
            if address is not None and element.tag in _LINKS:
                text = _text_of(element) or _stand_in_text(element)
                is_card = element.get(CARD_MARK) is not None
                sentence = _sentence_around(element, text) if text.endswith(("here", "link", "HERE")) else ""
                self.anchors.append(Anchor(address, text, self._section, self._block, is_card, sentence))
            elif element.tag in _HEADINGS:
                self._section = _text_of(element) or self._section
            elif element.tag in _EMBEDS:
                source = element.get("src", "")
                if page := page_of_frame(source) if element.tag == "iframe" else page_of_script(source):
                    self.anchors.append(Anchor(page, _stand_in_text(element), self._section, self._block))

    def _read_with_prose(self, root: Element) -> None:
        hidden = 0  # how many open elements hold no prose
        for event, element in etree.iterwalk(root, events=("start", "end")):
            hides = element.tag in _NOT_PROSE and (element.tag != "a" or "href" in element.attrib)
            if event == "start":
                self._read_elements((element,))
                hidden += hides
                text = element.text
            else:
                hidden -= hides
                text = element.tail
            if text and not hidden:
                self.anchors += (Anchor(found, found, self._section, self._block) for found in bare_addresses(text))


def _text_of(element: Element) -> str:
    if len(element):
        for line_break in element.iter("br", "p", "div", "td"):
            line_break.tail = f" {line_break.tail or ''}"
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    else:
        text = element.text or ""
    return " ".join(text.split())


def _stand_in_text(element: Element) -> str:
    """The words of a link that shows only a picture."""
    picture = element.find(".//img[@alt]")
    words = (element.get("aria-label"), element.get("title"), (element if picture is None else picture).get("alt"))
    return " ".join(next(filter(None, words), "").split())


def _sentence_around(element: Element, text: str) -> str:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    opening = _SENTENCE_END.split((before or "")[-120:])[-1]
    closing = _SENTENCE_END.split((element.tail or "")[:120])[0]
    return " ".join(f"{opening} {text} {closing}".split())
