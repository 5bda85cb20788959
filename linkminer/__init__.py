"""Dig every link out of a newsletter archive.

library = linkminer.mine("export.json", exclude=["my-site.com"])
library.links  # a pandas DataFrame; also .domains, .mentions, .skipped
"""

from importlib import import_module
from typing import TYPE_CHECKING

from linkminer.errors import LinkminerError, OutputError, SettingsError, SourceError

if TYPE_CHECKING:
    from linkminer.api import mine, write
    from linkminer.library import Library

__all__ = ["Library", "LinkminerError", "OutputError", "SettingsError", "SourceError", "mine", "write"]

# Loaded on first use, so that `linkminer --help` and each worker start quickly.
_HOMES = {"Library": "library", "mine": "api", "write": "api"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'linkminer' has no attribute {name!r}")
    return getattr(import_module(f"linkminer.{_HOMES[name]}"), name)
