"""The main job, top to bottom: sources → records → mined issues → library."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from linkminer.errors import SettingsError, SourceError
from linkminer.library import Library
from linkminer.records import Issue, Outcome, Unmined
from linkminer.settings import Settings
from linkminer.sources import expected_bytes, opened
from linkminer.summary import Summary
from linkminer.workers import Pool


def read_library(
    sources: Sequence[str],
    settings: Settings,
    *,
    in_full: bool = True,
    on_progress: Callable[[Summary], None] = lambda _: None,
) -> Library:
    """Mine the sources. Without `in_full` only the links table can be had, in less time and memory."""
    library = Library(sources, settings, in_full=in_full)
    check = SourceCheck(sources)
    pool = Pool(settings, in_full=in_full)
    with _collector_paused(), closing(pool), opened(sources, settings, library.summary) as records:
        pool.expect(sum(map(expected_bytes, sources)))
        for number, outcomes in pool.mine(records):
            for outcome in outcomes:
                check.count(number, outcome)
                library.add(outcome)
            on_progress(library.summary)
        check.require_issues()
        library.close()
    return library


class SourceCheck:
    """A source that gives no issue at all is the wrong one, and must not pass for an empty archive."""

    def __init__(self, sources: Sequence[str]) -> None:
        if not sources:
            raise SettingsError("No source was given. Name a file, a folder or firestore://PROJECT/COLLECTION.")
        self._sources = sources
        self._fruitful: set[int] = set()
        self._empty: Counter[int] = Counter()
        self._damage: dict[int, str] = {}

    def count(self, number: int, outcome: Outcome | Issue) -> None:
        if not isinstance(outcome, Unmined) or outcome.cause in ("undated", "out-of-range"):
            self._fruitful.add(number)
        elif outcome.cause == "damaged":
            self._damage.setdefault(number, outcome.message)
        else:
            self._empty[number] += 1

    def require_issues(self) -> None:
        for number, source in enumerate(self._sources):
            if number in self._fruitful:
                continue
            if number in self._damage:
                raise SourceError(f"{self._damage[number]}. No other record there is an issue: export it again.")
            raise SourceError(
                f"{'Standard input' if source == '-' else source} holds no issue: no Editor.js content "
                f"(a `blocks` array) in its {self._empty[number]:,} record(s). Check that this is the right source."
            )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Its full passes would take a third of a large run. The miner sweeps up the few cycles that it makes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
