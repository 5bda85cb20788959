"""One readable, sanitised HTML page per issue."""

import re
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

import nh3
from markupsafe import Markup
from msgspec.structs import replace

from linkminer.addresses.parse import parse
from linkminer.errors import OutputError
from linkminer.outputs.atomic import StagedFiles
from linkminer.outputs.templating import template
from linkminer.pipeline import SourceCheck
from linkminer.players import page_of_frame, page_of_script
from linkminer.records import Block, Heading, Issue, Unmined
from linkminer.settings import Settings
from linkminer.sources import opened
from linkminer.sources.formats import format_of
from linkminer.sources.reading import read_issue
from linkminer.summary import Summary

_EMBEDDED = re.compile(r"""<(?:iframe|script)\b[^<>]*?\ssrc=["']?([^"'\s<>]+)[^<>]*>""", re.I)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index")


def write_pages(
    sources: Sequence[str], folder: Path, settings: Settings, on_progress: Callable[[Summary], None]
) -> Summary:
    summary, check = Summary(), SourceCheck(sources)
    pages: dict[str, Heading] = {}
    with StagedFiles() as staged, opened(sources, settings, summary) as streams:
        for number, records in enumerate(streams):
            for record in records:
                issue = read_issue(record, settings)
                check.count(number, issue)
                if isinstance(issue, Unmined):
                    summary.count_unmined(issue)
                elif name := _file_name(issue.heading, pages):
                    pages[name] = issue.heading
                    summary.issues += 1
                    summary.unknown_types.update(issue.unknown_types)
                    with staged.open(_replaceable(folder, name)) as file:
                        file.write(_page(issue, settings).encode())
                    on_progress(summary)
                else:
                    summary.repeats += 1
        check.require_issues()
    return summary


def _file_name(heading: Heading, taken: dict[str, Heading]) -> str:
    """From the id, safe on any file system. Empty where this very issue has a page already."""
    stem = re.sub(r"[^\w-]+", "-", heading.id).strip("-").lower()[:50] or "issue"
    stem += "-issue" if _WINDOWS_DEVICE.fullmatch(stem) else ""
    name, attempt = f"{stem}.html", 0
    while name in taken:
        if taken[name] == replace(heading, time=taken[name].time):
            return ""
        attempt += 1
        name = f"{stem}-{heading.digest[:8]}{f'-{attempt}' if attempt > 1 else ''}.html"
    return name


def _replaceable(folder: Path, name: str) -> Path:
    path = folder / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists() and format_of(path, name) != "own-page":
            raise OutputError(f"{path} exists and is not a page that linkminer wrote. Give --into another folder.")
    except OSError as error:
        raise OutputError(f"{error.filename}: {error.strerror}. Give --into another folder.") from None
    return path


def _page(issue: Issue, settings: Settings) -> str:
    def resolved(_: str, attribute: str, value: str) -> str:
        if attribute not in ("href", "src"):
            return value
        address = parse(value, issue.base or settings.base_url, guess_host=not issue.base)
        return value if isinstance(address, str) else str(address)

    cleaner = nh3.Cleaner(attribute_filter=resolved, clean_content_tags={"script", "style", "title", "iframe"})
    body = [Markup(cleaner.clean(_with_embeds_as_links(block))) for block in issue.blocks]
    return template("issue.html").render(heading=issue.heading, body=body)


def _with_embeds_as_links(block: Block) -> str:
    """Frames and scripts are removed, so a link to what each showed goes before it."""

    def linked(found: re.Match[str]) -> str:
        page = escape(page_of_frame(found[1]) or page_of_script(found[1]))
        return f'<a href="{page}">{page}</a>{found[0]}' if page else found[0]

    return _EMBEDDED.sub(linked, block.html).replace("<samp>", "<small>").replace("</samp>", "</small>")
