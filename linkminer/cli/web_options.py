"""The options of the commands that go to the web. As in `options`, None means that one was not given."""

from typing import Annotated

from typer import Option

Depth = Annotated[
    int | None,
    Option(
        "--depth", metavar="N", help="For a web address, also read its site's pages up to N links away. Default: 0."
    ),
]
Rate = Annotated[float | None, Option("--rate", metavar="N", help="Requests a second to one host. Default: 1.")]
Timeout = Annotated[float | None, Option("--timeout", metavar="SECONDS", help="For one request. Default: 20.")]
_STATE_HELP = "The SQLite file that lets a run resume. Default: linkminer.db"
State = Annotated[str | None, Option("--state", metavar="FILE", help=f"{_STATE_HELP}.")]
FolderState = Annotated[str | None, Option("--state", metavar="FILE", help=f"{_STATE_HELP} in DIR.")]
Fresh = Annotated[bool | None, Option("--fresh", help="Visit everything again, whatever the state file holds.")]
