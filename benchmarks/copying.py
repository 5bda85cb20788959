"""`linkminer copy` beside wget, on a site spread over four loopback hosts. docs/copy.md holds the current figures."""

import argparse
import random
import re
import statistics
import tempfile
from pathlib import Path
from urllib.parse import unquote

from benchmarks.mining import LINKMINER, header, once, row
from tests.web import Answer, Site, Web, page, text

LATENCY = 0.05
_REFERENCE = re.compile(r"""(?:href=|src=|srcset=|url\()["']?([^"') ]+)""")


def build(web: Web, pages: int) -> list[Site]:
    """Pages on one host, pictures on two, and stylesheets, fonts and scripts on the fourth."""
    site, photos, figures, static = sites = [web.site(latency=LATENCY) for _ in range(4)]
    chance = random.Random(1)

    def binary(host: Site, path: str, content_type: str) -> str:
        host.routes[path] = Answer(body=chance.randbytes(20_000), content_type=content_type)
        return host.url(path)

    def path_of(number: int) -> str:
        return f"/section-{number % 10}/page-{number}.html" if number else "/"

    for number in range(10):
        font = binary(static, f"/fonts/{number}.woff2", "font/woff2")
        tile = binary(figures, f"/tiles/{number}.png", "image/png")
        css = f"@font-face {{ font-family: f; src: url({font}) }} h1 {{ background: url({tile}) }}"
        static.routes[f"/css/{number}.css"] = text(css, "text/css")
        static.routes[f"/js/{number}.js"] = text(f"console.log({number})", "text/javascript")
    for number in range(pages):
        children = range(number * 8 + 1, min(number * 8 + 9, pages))
        links = "".join(
            f'<a href="{path_of(to)}">Page {to}</a>' for to in [*children, *chance.sample(range(pages), 30)]
        )
        head = f'<link rel="stylesheet" href="{static.url(f"/css/{number % 10}.css")}">'
        head += f'<script src="{static.url(f"/js/{number % 10}.js")}"></script>'
        body = f"<h1>Page {number}</h1>{links}" + "<p>Some <b>words</b> that a reader wanted to keep.</p>" * 300
        body += f'<img src="{binary(photos, f"/photos/{number}.jpg", "image/jpeg")}">'
        body += f'<img src="{binary(figures, f"/figures/{number}.png", "image/png")}">'
        site.routes[path_of(number)] = page(f"Page {number}", body, head)
    return sites


def faults(folder: Path, sites: list[Site], port_mark: str) -> tuple[int, int]:
    """Files that are missing or altered, and references that lead to no file on disk."""
    missing = broken = 0
    for site in sites:
        for path, answer in site.routes.items():
            file = folder / f"{site.host}{port_mark}{site.port}" / (path[1:] or "index.html")
            if not file.is_file() or (isinstance(answer.body, bytes) and file.read_bytes() != answer.body):
                missing += 1
            elif file.suffix in (".html", ".css"):
                broken += sum(not (file.parent / unquote(to)).is_file() for to in _REFERENCE.findall(file.read_text()))
    return missing, broken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with Web() as web:
        sites = build(web, options.pages)
        ours = [*LINKMINER, "copy", sites[0].url(), "--depth", "10", "--rate", "100000", "--allow-private", "--into"]
        wget = ["wget", "--quiet", "--no-proxy", "--mirror", "--page-requisites", "--convert-links", "--span-hosts"]
        wget += [f"--domains={','.join(site.host for site in sites)}", sites[0].url(), "--directory-prefix"]
        tools = {"linkminer copy": (ours, "_"), "wget": (wget, ":")}
        results: dict[str, list[tuple[float, ...]]] = {name: [] for name in tools}
        for _ in range(options.runs):  # they take turns, so that a busy moment hits them alike
            for name, (command, port_mark) in tools.items():
                with tempfile.TemporaryDirectory() as folder:
                    for site in sites:
                        site.hits.clear()
                    seconds, mib, _ = once([*command, folder])
                    requests = sum(len(site.paths) for site in sites)
                    results[name].append((seconds, mib, requests, *faults(Path(folder), sites, port_mark)))
    print(f"{options.pages:,} pages, {sum(len(site.routes) for site in sites):,} files in all")
    header("Tool", "Median", "Range", "Requests", "Files missing", "Broken references")
    for name, runs in results.items():
        seconds, mib, *counts = zip(*runs, strict=True)
        spread = f"{min(seconds):.1f} to {max(seconds):.1f} s"
        row(name, (statistics.median(seconds), statistics.median(mib)), spread, *(f"{max(one):,}" for one in counts))
    ours_seconds, wget_seconds = (statistics.median(run[0] for run in runs) for runs in results.values())
    print(f"\nlinkminer copy runs at {wget_seconds / ours_seconds:.1f} times the speed of wget.")


if __name__ == "__main__":
    main()
