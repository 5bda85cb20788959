"""Building small archives, and running the command on them."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ARCHIVE = ROOT / "fixtures" / "emails.json"
COMMAND = [sys.executable, "-m", "linkminer"]


def anchor(url, text="a page"):
    return f'<a href="{escape(url)}">{text}</a>'


def block(kind, /, **data):
    return {"type": kind, "data": data}


def paragraph(text):
    return block("paragraph", text=text)


def linking(*urls, text="a page"):
    return paragraph(" ".join(anchor(url, text) for url in urls))


def issue(name, *blocks, **fields):
    return {"id": str(name), "subject": f"Issue {name}", "data": {"blocks": list(blocks)}, **fields}


def save(content, name="issues.json"):
    """Write bytes, text, or anything else as JSON, into the test's own folder."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def read_csv(name="links.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@dataclass
class Run:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Ended with status 2 and one message that holds all these words."""
        return self.status == 2 and len(self.err.strip().splitlines()) == 1 and all(w in self.err for w in words)


def run(*arguments, stdin=b"", env=None):
    """The command, as a process of its own, in the test's folder. It must never show a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, env=os.environ | (env or {}), timeout=120
    )
    result = Run(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in result.err, result.err
    return result


def require(tool, how_to_get_it):
    """Skip where a tool is absent, except in CI."""
    if not tool:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(how_to_get_it)
    return tool


def cases(name):
    """The rows of a JSON Lines file in tests/data."""
    return [json.loads(line) for line in (ROOT / "tests" / "data" / name).read_bytes().splitlines()]


def mined(*records, **options):
    """The library of an archive of these records, through the Python API."""
    import linkminer

    return linkminer.mine(save(list(records)), **options)


def column(library, table, name):
    return library.table(table).columns[name]
