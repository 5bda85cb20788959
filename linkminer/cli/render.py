"""`linkminer render`."""

from pathlib import Path
from typing import Annotated

import typer

from linkminer.cli import account
from linkminer.cli import options as opt
from linkminer.cli import web_options as web
from linkminer.cli.display import counted, progress, say


def render(
    sources: opt.Sources,
    into: Annotated[Path, typer.Option("--into", metavar="DIR", help="The folder for the pages. It is created.")],
    since: opt.Since = None,
    until: opt.Until = None,
    base_url: opt.BaseUrl = None,
    depth: web.Depth = None,
    rate: web.Rate = None,
    timeout: web.Timeout = None,
    collection: opt.Collection = None,
    subject_field: opt.SubjectField = None,
    date_field: opt.DateField = None,
    credentials: opt.Credentials = None,
    database: opt.Database = None,
    config: opt.Config = None,
) -> None:
    """Write one HTML page per issue.

    The pages run no script. They show each issue as it is, with its trackers and any recipient's address.

    \b
    linkminer render export.json --into pages
    """
    settings = opt.settings_from(locals())
    from linkminer.outputs.issue_pages import write_pages

    with progress("Rendering") as show:
        summary = write_pages(sources, into, settings, lambda so_far: show(f"Rendering: {so_far.issues:,}"))
    account.tell_reading(summary)
    say(f"Wrote {counted(summary.issues, 'page')} to {into}")
    raise typer.Exit(account.DAMAGED_STATUS if summary.damaged else 0)
