"""The options that commands share. Each has the name of its setting, and None means that it was not given."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from linkminer.settings import Settings

Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE",
        help="firestore://PROJECT/COLLECTION, a file, a folder, a web address, or - for standard input.",
    ),
]

_Many = list[str] | None
Links = Annotated[
    _Many,
    Option(
        "-o",
        "--links",
        metavar="DEST",
        help="One row per unique link; links.csv if no output is named. DEST is a .csv, .json, .jsonl, .xml or .xlsx "
        "file, - for CSV on standard output, or firestore://PROJECT/COLLECTION. Repeatable.",
    ),
]
Domains = Annotated[_Many, Option("--domains", metavar="DEST", help="One row per site.")]
Mentions = Annotated[_Many, Option("--mentions", metavar="DEST", help="One row each time a kept link appears.")]
Skipped = Annotated[_Many, Option("--skipped", metavar="DEST", help="One row per address left out, with the reason.")]
Report = Annotated[str | None, Option("--report", metavar="FILE", help="A searchable HTML page of all links.")]
Bookmarks = Annotated[str | None, Option("--bookmarks", metavar="FILE", help="An HTML file that browsers import.")]
DryRun = Annotated[bool | None, Option("--dry-run", help="Say what would be written, and write nothing.")]
Prune = Annotated[
    bool | None,
    Option("--prune", help="Make a Firestore output match this run: lower its counts and delete our stale documents."),
]

Exclude = Annotated[
    _Many, Option("--exclude", metavar="DOMAIN", help="Leave out a host and its subdomains. Repeatable.")
]
Only = Annotated[_Many, Option("--only", metavar="DOMAIN", help="Keep only a host and its subdomains. Repeatable.")]
Since = Annotated[str | None, Option("--since", metavar="DATE", help="Only issues from this day on (YYYY-MM-DD, UTC).")]
Until = Annotated[str | None, Option("--until", metavar="DATE", help="Only issues up to and including this day.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="Resolve relative links against this.")]
Form = Annotated[str | None, Option("--form", metavar="absolute|relative", help="Keep links written in one form.")]
AllowPrivate = Annotated[
    bool | None, Option("--allow-private", help="Keep localhost and private addresses, and allow requests to them.")
]

Collection = Annotated[str | None, Option("--collection", metavar="NAME", help="One collection of an export.")]
SubjectField = Annotated[
    str | None, Option("--subject-field", metavar="FIELD", help="Where a record keeps its subject.")
]
DateField = Annotated[str | None, Option("--date-field", metavar="FIELD", help="Where it keeps its date: meta.sent.")]
Credentials = Annotated[
    str | None,
    Option("--credentials", metavar="FILE", help="A service account key. Default: Application Default Credentials."),
]
Database = Annotated[str | None, Option("--database", metavar="NAME", help="A named Firestore database.")]
Workers = Annotated[int | None, Option("--workers", metavar="N", help="Processes. Default: suits machine and input.")]
Config = Annotated[
    str | None, Option("--config", metavar="FILE", help="Settings. Default: linkminer.toml, if present.")
]


def settings_from(arguments: dict[str, Any]) -> "Settings":
    """Call with a command's `locals()`: the arguments that are named as settings are laid over the config file."""
    from linkminer.settings import Settings, load_settings

    given = {name: value for name, value in arguments.items() if name in Settings.__struct_fields__}
    return load_settings(arguments.get("config"), **given)
