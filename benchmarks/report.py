"""How quickly the report opens and answers. docs/outputs.md holds the current figures."""

import argparse
import json
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import linkminer
from benchmarks.archives import USUAL_ISSUES, issues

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
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if archive is None:
            archive = folder / "issues.json"
            archive.write_text(json.dumps(list(issues(USUAL_ISSUES))))
        linkminer.write(linkminer.mine(archive), report=folder / "report.html")
        time_report(folder / "report.html")


if __name__ == "__main__":
    main()
