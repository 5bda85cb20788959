"""Pointing saved files at each other.

A file is saved with absolute addresses. Each becomes a relative path once the folder holds its target, which may be
runs later. A copy never changes its path, so a reference that has been pointed stays right.
"""

import asyncio
import posixpath
from time import monotonic
from urllib.parse import quote

from linkminer.copies.catalogue import Copy
from linkminer.copies.folder import Folder
from linkminer.copies.index import write_index
from linkminer.copies.references import Role, rewritten
from linkminer.sources import is_web


def link_all(folder: Folder) -> None:
    for copy in folder.catalogue.to_link():
        _link(folder, copy, with_twins=True)
    write_index(folder)


async def keep_linking(folder: Folder, has_news: asyncio.Event) -> None:
    """So that the folder can be browsed during a long run, and after a kill. Takes at most a tenth of the time."""
    while await has_news.wait():
        await asyncio.sleep(1)
        has_news.clear()
        started = monotonic()
        for copy in folder.catalogue.to_link():
            _link(folder, copy, with_twins=False)
            await asyncio.sleep(0)
        write_index(folder)
        await asyncio.sleep(9 * (monotonic() - started))


def _link(folder: Folder, source: Copy, *, with_twins: bool) -> None:
    """A twin stands in only at the end of a run, since the very address may yet be saved."""
    waits_for: set[str] = set()
    has_twins = False

    def pointed(written: str, role: Role) -> str:
        nonlocal has_twins
        if role == "other" or not is_web(written):
            return written
        spelling = folder.spell(written)
        if isinstance(spelling, str):
            return written
        target = folder.find(spelling, role)
        if not target and (twin := folder.find_twin(spelling, role)):
            target, has_twins = twin if with_twins else None, True
        if not target:
            waits_for.add(spelling.key)
            return written
        relative = posixpath.relpath(f"/{target.path}", posixpath.dirname(f"/{source.path}"))
        return quote(relative, safe="/@=&+") + "".join(written.partition("#")[1:])

    with folder.catalogue.locked():
        if folder.holds(source):
            before = folder.read(source)
            if (after := rewritten(before, source.media_type, pointed)) != before:
                folder.write(source.path, after.encode())
        folder.catalogue.note_linked(source, waits_for, is_done=with_twins or not has_twins)
