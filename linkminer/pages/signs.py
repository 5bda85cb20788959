"""Signs that an answer is not the page that was asked for: a bot wall, a parked domain or a soft 404.

An article may be about any of these. So a title counts only where it is the notice and nothing more, and other words
count only on a page that has few.
"""

import re
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from linkminer.addresses.sites import is_within
from linkminer.fetch import Reply, host_of
from linkminer.pages.outline import Outline, outline_of


class Sign(Struct, frozen=True):
    kind: Literal["bot-wall", "parked", "soft-404", "home-page"]
    evidence: str
    """It may quote the page."""


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.I)


_TITLE_PARTS = re.compile(r"\s+[-–—|·•»/]+\s+|\s*\|\s*|\s+::\s+")

_WALL_HEADERS = {"cf-mitigated": "challenge", "x-amzn-waf-action": "c", "x-vercel-mitigated": "challenge"}
_WALL_TITLE = _pattern(
    r"just a moment|one moment,? please|attention required|access (?:to this page has been )?denied|robot check",
    r"are you a (?:robot|human)|(?:human|bot) verification|(?:vercel )?security check(?:point)?|ddos-guard|captcha",
    r"pardon our interruption|client challenge|making sure you.re not a bot|checking your browser.*|request rejected",
    r"(?:please )?verify (?:that )?you(?: are|.re) (?:a )?human|you have been blocked|(?:403 )?forbidden",
)
_WALL_WORDS = _pattern(
    r"(?:verify(?:ing)?|confirm|prove|make sure) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)",
    r"checking (?:your browser|if the site connection is secure)|enable javascript and cookies to continue",
    r"unusual traffic from your|incapsula incident id|please enable js and disable any ad ?blocker",
    r"complete the (?:security check|captcha) to|press (?:&|and) hold to confirm",
)
_WALL_MARKUP = _pattern(r"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|/\.well-known/sgcaptcha")

_DOMAIN = r"(?:(?:this|the) domain(?: name)?(?: [\w.-]+\.\w+)?|\b[\w-]{1,63}\.[a-z]{2,12})"
_PARKED_WORDS = _pattern(
    rf"{_DOMAIN} (?:is|may be|might be) (?:now |available )?for sale\b|buy this domain\b",
    r"(?:this|the) (?:domain(?: name)?|web ?page)(?: [\w.-]+\.\w+)? (?:is|has been) parked|parked free,? courtesy of",
    r"this domain(?: name| registration)? has expired|diese domain (?:steht zum verkauf|kaufen)",
)
_PARKED_TITLE = _pattern(_PARKED_WORDS.pattern, r"domain (?:name )?(?:is )?(?:for sale|parked|expired)|parked domain")
_PARKED_MARKUP = _pattern(
    r"""sedoparking\.com|parkingcrew\.net|bodis\.com|/parking-lander/|window\.park\s*=|location\.href\s*=\s*["']/lander"""
)
_DOMAIN_MARKETS = (
    "afternic.com", "atom.com", "buydomains.com", "dan.com", "domainmarket.com", "forsale.godaddy.com",
    "hugedomains.com", "sedo.com", "sedoparking.com",
)  # fmt: skip

_THING = r"(?:page|post|article|file|content|story|resource|site|video|document|url)"
_IS_MISSING = (
    r"(?:(?:was |is )?not found|(?:could ?n.t|could not|can.t|can ?not) be found|(?:does ?n.t|does not) exist"
    r"|no longer exists|is no longer available|has been (?:removed|deleted))"
)
_MISSING_WORDS = _pattern(
    rf"\b(?:this|that|the|requested) {_THING} (?:(?:that )?you[a-z'’ ]{{5,26}})?{_IS_MISSING}",
    rf"\b(?:could ?n.t|could not|can.t|can ?not)(?: seem to)? find (?:the|that|this) {_THING}|\bpage not found",
)
_MISSING_TITLE = _pattern(
    r"(?:(?:oops|whoops|sorry|uh oh|error|http|404|410|we)\W+)*"
    rf"(?:404(?: error| page)?|(?:(?:this|that|the) )?(?:{_THING} )?{_IS_MISSING}|nothing (?:was )?found|no such page"
    rf"|(?:{_MISSING_WORDS.pattern})(?: you.{{5,25}})?|seite nicht gefunden|page (?:introuvable|non trouvée)"
    r"|página (?:no|não) encontrada|pagina non trovata|страница не найдена|ページが見つかりません)"
    r"(?:\W+(?:error|404))*"
)
_MISSING_PATH = _pattern(r"/(?:errors?[/_-]?)?(?:404|(?:page[_-]?)?not[_-]?found)(?:\.\w+)?/?$")
_WORD = re.compile(r"[^\W_]+")
_HOME_PATH = _pattern(r"/(?:[a-z]{2}(?:[_-][a-z]{2})?(?:/|$))?(?:(?:index|default|home)(?:\.\w+|/)?)?")


def sign_in(reply: Reply, page: Outline | None = None) -> Sign | None:
    """Why this answer is not the real page, if it is not. `page` saves reading the reply a second time."""
    page = page or outline_of(reply)
    if evidence := _bot_wall(reply, page):
        return Sign("bot-wall", f"a bot wall: {evidence}")
    if evidence := _parked(reply, page):
        return Sign("parked", f"a parked domain: {evidence}")
    if reply.is_success and (evidence := _soft_404(reply, page)):
        return Sign("soft-404", f"a soft 404: {evidence}")
    if reply.is_success and _lands_on_home_page(reply):
        return Sign("home-page", "a deep link that redirects to a home page")
    return None


def _bot_wall(reply: Reply, page: Outline) -> str:
    for name, value in _WALL_HEADERS.items():
        if reply.headers.get(name, "").startswith(value):
            return f"the header {name}"
    if page.short_text is None:
        return ""
    return _titled(page, _WALL_TITLE) or _saying(page, _WALL_WORDS) or _built_with(page, _WALL_MARKUP)


def _parked(reply: Reply, page: Outline) -> str:
    host = host_of(reply.url)
    if is_within(host_of(reply.first_url), _DOMAIN_MARKETS):
        return ""
    if is_within(host, _DOMAIN_MARKETS):
        return f"it redirects to {host}"
    return _titled(page, _PARKED_TITLE) or _saying(page, _PARKED_WORDS) or _built_with(page, _PARKED_MARKUP)


def _soft_404(reply: Reply, page: Outline) -> str:
    asked, landed = urlsplit(reply.first_url).path, urlsplit(reply.url).path
    slug = set(_WORD.findall(asked.lower().rstrip("/").rpartition("/")[2].partition(".")[0]))
    if page.short_text is None and slug and slug <= set(_WORD.findall(page.title.lower())):
        return ""  # an article with the title that its address promises, such as /status/404
    if _MISSING_PATH.match(landed) and not _MISSING_PATH.match(asked):
        return "it redirects to an error page"
    return _titled(page, _MISSING_TITLE) or _saying(page, _MISSING_WORDS)


def _lands_on_home_page(reply: Reply) -> bool:
    asked, landed = urlsplit(reply.first_url), urlsplit(reply.url)
    if not reply.redirects or not _HOME_PATH.fullmatch(landed.path) or re.search(r"(?:^|&)(?:p|id)=", landed.query):
        return False
    if _HOME_PATH.fullmatch(asked.path):
        return bool(re.search(r"(?:^|&)(?:p|page_id|id)=", asked.query)) and not landed.query
    # example.com/blog to blog.example.com, or me.github.io/tool to tool.dev, is a whole section in its new home.
    last_word = re.sub(r"[\W_]", "", asked.path.rstrip("/").rpartition("/")[2].lower())
    old_host, new_host = host_of(reply.first_url), host_of(reply.url)
    is_own_home = len(last_word) > 2 and last_word in new_host.replace("-", "")
    return not (is_own_home and new_host.removeprefix("www.") != old_host.removeprefix("www."))


def _titled(page: Outline, notice: re.Pattern[str]) -> str:
    for name, text in (("title", page.title), ("heading", page.heading)):
        if len(text) < 200 and any(notice.fullmatch(part.strip(" .!?…")) for part in _TITLE_PARTS.split(text)):
            return f"its {name} is “{text}”"
    return ""


def _saying(page: Outline, words: re.Pattern[str]) -> str:
    found = words.search(page.short_text or "")
    return f"it says “{found[0]}”" if found else ""


def _built_with(page: Outline, markup: re.Pattern[str]) -> str:
    found = page.short_text is not None and markup.search(page.html, 0, 100_000)
    return f"its markup holds “{found[0]}”" if found else ""
