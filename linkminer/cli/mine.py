"""`linkminer mine`."""

import gc
from itertools import takewhile

import typer

from linkminer.cli import account
from linkminer.cli import options as opt
from linkminer.cli import web_options as web
from linkminer.cli.display import progress


def prepare(arguments: list[str]) -> None:
    """Parsing the arguments takes a tenth of a usual run, and a worker can load in that time."""
    if arguments[:1] == ["mine"] and not any(word.startswith(("--workers", "--help", "-h")) for word in arguments):
        from linkminer import sources, workers

        named = takewhile(lambda word: not word.startswith("-"), arguments[1:])
        workers.start_one_early(sum(map(sources.expected_bytes, named)))


def mine(
    sources: opt.Sources,
    links: opt.Links = None,
    domains: opt.Domains = None,
    mentions: opt.Mentions = None,
    skipped: opt.Skipped = None,
    report: opt.Report = None,
    bookmarks: opt.Bookmarks = None,
    dry_run: opt.DryRun = None,
    prune: opt.Prune = None,
    exclude: opt.Exclude = None,
    only: opt.Only = None,
    since: opt.Since = None,
    until: opt.Until = None,
    base_url: opt.BaseUrl = None,
    form: opt.Form = None,
    allow_private: opt.AllowPrivate = None,
    depth: web.Depth = None,
    rate: web.Rate = None,
    timeout: web.Timeout = None,
    collection: opt.Collection = None,
    subject_field: opt.SubjectField = None,
    date_field: opt.DateField = None,
    credentials: opt.Credentials = None,
    database: opt.Database = None,
    workers: opt.Workers = None,
    config: opt.Config = None,
) -> None:
    """Collect the unique links of an archive.

    \b
    linkminer mine export.json --exclude my-site.com --domains domains.csv -o links.csv
    linkminer mine firestore://my-project/Emails -o firestore://my-project/Links
    """
    settings = opt.settings_from(locals())
    gc.disable()  # the process is ours, and is about to end
    from linkminer.outputs import destinations, write_all
    from linkminer.pipeline import read_library

    outputs = destinations(settings, sources)
    in_full = any(output.content != "links" for output in outputs)
    with progress("Reading") as show:
        library = read_library(
            sources, settings, in_full=in_full, on_progress=lambda summary: show(account.reading_progress(summary))
        )
        written = write_all(library, outputs, settings, show)
    account.tell_reading(library.summary)
    account.tell_links(library)
    account.tell_written(written, is_dry_run=settings.dry_run)
    raise typer.Exit(account.DAMAGED_STATUS if library.summary.damaged else 0)
