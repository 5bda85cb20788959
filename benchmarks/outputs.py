"""The time that each format takes, and how quickly the report answers. docs/outputs.md holds the current figures."""

import argparse
import gc
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import linkminer
from benchmarks.archives import USUAL_ISSUES, issues

OUTPUTS = [
    *(("links", f"links.{ending}") for ending in ("csv", "json", "jsonl", "xml", "xlsx")),
    ("bookmarks", "bookmarks.html"),
    ("report", "report.html"),
]
QUERIES = ("async runtime", "github.com/rust", "zzz")
LOADS = 5

# A timer set in an animation frame fires once that frame has been painted.
STOPWATCH = """
window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
addEventListener("load", () => (window.usable = painted()));
for (const type of ["keydown", "click"]) {
  addEventListener(type, (event) => (window.answer = painted().then((now) => now - event.timeStamp)), true);
}
"""


def time_formats(archive: Path, folder: Path) -> None:
    library = linkminer.mine(archive)
    print(f"{library}\n\n| Output | Seconds | MB |\n| --- | --- | --- |")
    for option, name in OUTPUTS:
        start = time.perf_counter()
        linkminer.write(library, **{option: folder / name})
        print(f"| {name} | {time.perf_counter() - start:.2f} | {(folder / name).stat().st_size / 1e6:.1f} |")


def time_report(report: Path) -> None:
    times: dict[str, list[float]] = {"Opening": [], "A keystroke": [], "Sorting": []}
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        for _ in range(LOADS):
            page = browser.new_page()
            page.add_init_script(STOPWATCH)
            page.goto(report.as_uri())
            times["Opening"].append(page.evaluate("usable"))
            page.click("#to-search")
            for query in QUERIES:
                for key in [*query, *["Backspace"] * len(query)]:
                    page.keyboard.press(key)
                    times["A keystroke"].append(page.evaluate("answer"))
            for heading in page.locator("[data-sort]").all():
                heading.click()
                times["Sorting"].append(page.evaluate("answer"))
            page.close()
    print("\n| The report | Median, ms | Slowest, ms | Times |\n| --- | --- | --- | --- |")
    for name, taken in times.items():
        print(f"| {name} | {statistics.median(taken):.0f} | {max(taken):.0f} | {len(taken)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archive", type=Path, help="default: a made-up one of the usual large size")
    archive = parser.parse_args().archive
    gc.disable()  # as the command does
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if archive is None:
            archive = folder / "issues.json"
            archive.write_text(json.dumps(list(issues(USUAL_ISSUES))))
        time_formats(archive, folder)
        time_report(folder / "report.html")


if __name__ == "__main__":
    main()
