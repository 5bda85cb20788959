"""The library as it is once its trackers and short links stand for their destinations."""

from collections.abc import Mapping

from msgspec.structs import replace

from linkminer.addresses.cleaner import Cleaned
from linkminer.library import Library
from linkminer.records import Mention, MinedIssue, Skip


def merged(library: Library, resolved: Mapping[str, Cleaned]) -> Library:
    """Each address found is still one mention or one skip."""
    result = Library(library.sources, library.settings)
    for issue in library.issues:
        result.add(_rewritten(issue, resolved))
    result.close()
    result.summary = replace(library.summary, mentions=result.summary.mentions, skips=result.summary.skips)
    return result


def _rewritten(issue: MinedIssue, resolved: Mapping[str, Cleaned]) -> MinedIssue:
    found = [_resolved(one, resolved) for one in issue.mentions] + [_resolved(one, resolved) for one in issue.skips]
    mentions = [one for one in found if isinstance(one, Mention)]
    return replace(issue, mentions=mentions, skips=[one for one in found if isinstance(one, Skip)])


def _resolved(one: Mention | Skip, resolved: Mapping[str, Cleaned]) -> Mention | Skip:
    cleaned = resolved.get(one.link.url if isinstance(one, Mention) else one.lead)
    if cleaned is None:
        return one
    where = one.section, one.block, one.original, one.form
    if cleaned.link is None:
        return Skip(cleaned.reason, one.text, *where)
    return Mention(cleaned.link, one.text, isinstance(one, Mention) and one.is_card, *where, was_followed=True)
