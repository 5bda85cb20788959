"""One address through all the rules: parse, unwrap, strip, describe, filter."""

import re
from collections.abc import Sequence

from msgspec import Struct

from linkminer.addresses.housekeeping import HOUSEKEEPING
from linkminer.addresses.kinds import KINDS, KindRule
from linkminer.addresses.merge import Respelling, key_host, merge_key, respellings_for
from linkminer.addresses.parameters import BY_SITE, SiteParameters
from linkminer.addresses.parse import Address, merge_tag_in, parse
from linkminer.addresses.personal import is_personal_page
from linkminer.addresses.shapes import Shape, Table, compiled, first_match
from linkminer.addresses.sites import bare_host, is_public, is_within, site_of
from linkminer.addresses.strip import stripped
from linkminer.addresses.trackers import TRACKERS
from linkminer.addresses.wrappers import WRAPPERS, Wrapper
from linkminer.records import Form, Link, Reason
from linkminer.settings import Settings

MAX_ROUNDS = 16  # of unwrapping and stripping; real mail nests three deep
_REMEMBERED = 100_000
_PORT = re.compile(r":\d+$")
_MAY_HOLD_TAG = re.compile(r"\{[{%]|\*\||%%|\$\{|%7B%7B|%7C\*|\*%7C|<%")


class Cleaned(Struct, gc=False, frozen=True):
    """A link, or the reason that there is none."""

    link: Link | None = None
    reason: Reason = "malformed"
    form: Form = "absolute"
    lead: str = ""
    """Where following the address could still give a link. It may name a recipient."""


class _Host(Struct, gc=False):
    """The rows of each table that apply to one host, looked up once."""

    name: str
    site: str
    key: str
    is_public: bool
    gate: re.Pattern[str]
    """Matches wherever a housekeeping, wrapper or tracker row does. Most addresses stop here."""
    housekeeping: Sequence[Shape]
    wrappers: Sequence[Wrapper]
    trackers: Sequence[Shape]
    parameters: Sequence[SiteParameters]
    respellings: Sequence[Respelling]
    kinds: Sequence[KindRule]


class Cleaner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_filtered = bool(settings.exclude or settings.only or settings.form)
        self._parameters = Table(
            *BY_SITE.rows,
            *(SiteParameters(host, strip=name) for host, name in map(_host_and_name, settings.strip)),
            *(SiteParameters(host, keep=name) for host, name in map(_host_and_name, settings.keep)),
        )
        self._hosts: dict[str, _Host] = {}
        self._known: dict[str, Cleaned] = {}

    def clean(self, found: str, base: str = "") -> Cleaned:
        """`base` is the address of the page that held the link, if it has one. Never raises."""
        memo = f"{base}\0{found}" if base else found
        cleaned = self._known.get(memo)
        if cleaned is None:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            address = parse(found, base or self._settings.base_url, guess_host=not base)
            cleaned = Cleaned(reason=address) if isinstance(address, str) else self._clean(address)
            self._known[memo] = cleaned
        return cleaned

    def _clean(self, address: Address) -> Cleaned:
        form: Form = "relative" if address.is_relative else "absolute"
        for _ in range(MAX_ROUNDS):
            host = self._hosts.get(address.host) or self._look_up(address.host)
            target = address.path + address.query
            if host.gate.match(target):
                inner = self._see_through(address, host)
                if isinstance(inner, str):
                    return Cleaned(None, inner, form, str(address) if inner == "tracker" else "")
                if inner is not address:
                    address = inner
                    continue
            if address.query or address.fragment or "=" in target:
                bare = stripped(address, host.parameters)
                if bare != address:
                    address = bare
                    continue
            return self._describe(address, target, host, form)
        return Cleaned(None, "tracker", form, str(address))

    def _see_through(self, address: Address, host: _Host) -> Address | Reason:
        """What a wrapper holds, or why the address is no link, or else the address itself."""
        target = address.path + address.query
        if first_match(host.housekeeping, target):
            return "housekeeping"
        is_tracker = False
        for wrapper in host.wrappers:
            if found := wrapper.match(target):
                destination = wrapper.destination(found[1])
                inner = parse(destination)
                if isinstance(inner, Address):
                    inner.fragment = inner.fragment or address.fragment  # as a redirect carries it over
                    return inner
                if destination.startswith(("mailto:", "tel:")):
                    return "not-web"
                is_tracker |= wrapper.is_sure
        return "tracker" if is_tracker or first_match(host.trackers, target) else address

    def _describe(self, address: Address, target: str, host: _Host, form: Form) -> Cleaned:
        url = str(address)
        if _MAY_HOLD_TAG.search(url) and merge_tag_in(url):
            return Cleaned(None, "malformed", form)
        if not (host.is_public or self._settings.allow_private):
            return Cleaned(None, "private", form)
        if ("@" in target or "%40" in target) and is_personal_page(host.name, address.path):
            return Cleaned(None, "housekeeping", form)
        key = merge_key(address, host.key, host.respellings)
        rule = first_match(host.kinds, target)
        kind = rule.kind if rule else "page"
        site = site_of(key.partition("/")[0]) if host.name == "open.substack.com" else host.site
        if self._is_filtered and not self._passes(host.name, site, form):
            # --only is about where a link leads, which a short link does not say.
            could_pass = kind == "short" and not is_within(host.name, self._settings.exclude)
            return Cleaned(None, "excluded", form, url if could_pass and self._settings.form in (None, form) else "")
        return Cleaned(Link(url, key, site, kind), form=form)

    def _passes(self, name: str, site: str, form: Form) -> bool:
        settings = self._settings
        if settings.form not in (None, form) or is_within(name, settings.exclude) or site in settings.exclude:
            return False
        return not settings.only or is_within(name, settings.only) or site in settings.only

    def _look_up(self, host: str) -> _Host:
        name, port = bare_host(host), _PORT.search(host)
        key = key_host(name, port[0] if port else "")
        housekeeping, wrappers, trackers = HOUSEKEEPING.for_host(name), WRAPPERS.for_host(name), TRACKERS.for_host(name)
        if is_within(name, self._settings.trackers):
            trackers = [Shape("")]
        gate = compiled("|".join([row.path for row in (*housekeeping, *wrappers, *trackers)]))
        self._hosts[host] = rules = _Host(
            name,
            site_of(name),
            key,
            is_public(name),
            gate,
            housekeeping,
            wrappers,
            trackers,
            self._parameters.for_host(name),
            respellings_for(key),
            KINDS.for_host(name),
        )
        return rules


def _host_and_name(setting: str) -> tuple[str, str]:
    """`example.com?from` is the parameter `from` on that site, and `from` is the same anywhere."""
    host, _, name = setting.lower().rpartition("?")
    return re.sub(r"[^\w.-]", "", re.sub(r"^(\w+://)?(www\.)?", "", host)), name
