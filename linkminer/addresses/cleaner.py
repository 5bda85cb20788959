"""One address through all the rules: parse, unwrap, strip, describe, filter."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from linkminer.addresses.host_rules import Host, Hosts, Rules
from linkminer.addresses.merge import merge_key
from linkminer.addresses.parse import Address, is_unfilled, parse
from linkminer.addresses.personal import is_personal_page
from linkminer.addresses.shapes import first_match
from linkminer.addresses.sites import is_within
from linkminer.addresses.strip import stripped
from linkminer.records import Form, Link, Reason
from linkminer.settings import Settings

MAX_ROUNDS = 16  # of unwrapping and stripping; real mail nests three deep
_REMEMBERED = 20_000  # addresses; repeats are mostly close together, and a larger memory is slower


class Cleaned(Struct, gc=False, frozen=True):
    """A link, or the reason that there is none."""

    link: Link | None = None
    form: Form = "absolute"
    reason: Reason = "malformed"
    lead: str = ""
    """Where following the address could still give a link. It may name a recipient."""


class Cleaner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_filtered = bool(settings.exclude or settings.only or settings.form)
        self._hosts = Hosts(settings)
        self._known: dict[str, Cleaned] = {}

    @classmethod
    def unfiltered(cls, settings: Settings) -> Self:
        """With the user's rules for cleaning, and none of the filters."""
        return cls(replace(settings, exclude=(), only=(), form=None, base_url="", allow_private=True))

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
            host = self._hosts[address.host]
            rules, target = host.rules, address.path + address.query
            if self._hosts.is_special_anywhere(target) or (rules.is_special and rules.is_special(target)):
                inner = _see_through(address, rules)
                if isinstance(inner, str):
                    return Cleaned(None, form, inner, str(address) if inner == "tracker" else "")
                if inner is not address:
                    address = inner
                    continue
            if address.query or "=" in target or "=" in address.fragment or "@" in address.fragment:
                bare = stripped(address, rules.parameters)
                if bare != address:
                    address = bare
                    continue
            if ("@" in target or "%40" in target) and is_personal_page(host.name, address.path):
                return Cleaned(None, form, "housekeeping")
            return self._describe(address, target, host, form)
        return Cleaned(None, form, "tracker", str(address))

    def _describe(self, address: Address, target: str, host: Host, form: Form) -> Cleaned:
        url = f"{address.scheme}://{address.host}{target}{address.fragment}"
        if ("%" in url or "{" in url or "|" in url) and is_unfilled(address):
            return Cleaned(None, form, "malformed")
        if not (host.is_public or self._settings.allow_private):
            return Cleaned(None, form, "private")
        key = merge_key(address, host.key, host.rules.respellings)
        kind = host.rules.kind or (rule.kind if (rule := first_match(host.rules.kinds, target)) else "page")
        site = key.partition("/")[0].removeprefix("open.") if host.name == "open.substack.com" else host.site
        if self._is_filtered and not self._passes(host.name, site, form):
            # --only is about where a link leads, which a short link does not say.
            could_pass = kind == "short" and not is_within(host.name, self._settings.exclude)
            return Cleaned(None, form, "excluded", url if could_pass and self._settings.form in (None, form) else "")
        return Cleaned(Link(url, key, site, kind), form)

    def _passes(self, name: str, site: str, form: Form) -> bool:
        settings = self._settings
        if settings.form not in (None, form) or is_within(name, settings.exclude) or site in settings.exclude:
            return False
        return not settings.only or is_within(name, settings.only) or site in settings.only


def _see_through(address: Address, rules: Rules) -> Address | Reason:
    """What a wrapper holds, or why the address is no link, or else the address itself."""
    target = address.path + address.query
    if first_match(rules.housekeeping, target):
        return "housekeeping"
    is_tracker = False
    for wrapper in rules.wrappers:
        if found := wrapper.match(target):
            destination = wrapper.destination(found[1])
            inner = parse(destination)
            if isinstance(inner, Address):
                inner.fragment = inner.fragment or address.fragment  # as a redirect carries it over
                return inner
            if destination.startswith(("mailto:", "tel:")):
                return "not-web"
            is_tracker |= wrapper.is_sure
    return "tracker" if is_tracker or first_match(rules.trackers, target) else address
