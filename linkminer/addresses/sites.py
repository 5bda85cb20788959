"""Which site a host belongs to, and whether it is on the public internet."""

import ipaddress
import re
from collections.abc import Iterable

from tldextract import TLDExtract

# Left to itself tldextract goes to the network, and takes every *.github.io for one site.
_split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)

# Platforms that give each author a subdomain, where the public suffix list does not say so.
PLATFORMS = frozenset({
    "bandcamp.com", "bearblog.dev", "beehiiv.com", "blogspot.com", "dreamwidth.org", "ghost.io", "gitbook.io",
    "hashnode.dev", "hatenablog.com", "itch.io", "kit.com", "livejournal.com", "mataroa.blog", "medium.com",
    "micro.blog", "neocities.org", "posthaven.com", "squarespace.com", "substack.com", "svbtle.com", "tumblr.com",
    "typepad.com", "weebly.com", "wordpress.com", "writeas.com",
})  # fmt: skip
_PLATFORMS_OWN = frozenset({"api", "app", "cdn", "help", "link", "media", "miro", "open", "public-api", "support"})
_PORT = re.compile(r"\.?(:\d+)?$")


def bare_host(host: str) -> str:
    """Without port, closing dot or `www.`."""
    name = _PORT.sub("", host, count=1)
    return name[4:] if name.startswith("www.") and "." in name[4:] else name


def has_public_suffix(name: str) -> bool:
    return "." in name and "" not in name.split(".") and bool(_split(name).suffix)


def is_public(name: str) -> bool:
    """Can a bare host be on the public internet, judged by its name alone?"""
    if not (name.startswith("[") or name[-1:].isdigit()):
        return has_public_suffix(name) and not name.endswith("home.arpa")
    try:
        address = ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_global and not address.is_multicast


def site_of(name: str) -> str:
    """The registered domain of a bare host, or one author's subdomain on a platform."""
    parts = _split(name)
    if not (parts.domain and parts.suffix):
        return name
    registered = f"{parts.domain}.{parts.suffix}"
    author = parts.subdomain.removesuffix(".files").rpartition(".")[2]
    if registered in PLATFORMS and author and author not in _PLATFORMS_OWN:
        return f"{author}.{registered}"
    return registered


def is_within(name: str, domains: Iterable[str]) -> bool:
    """Is a bare host one of the domains, or a subdomain of one?"""
    return any(name == domain or name.endswith(f".{domain}") for domain in domains)
