"""Failures that stop a run. Each message names the cause and the remedy."""


class LinkminerError(Exception):
    """The root of every error that linkminer raises on purpose."""


class SettingsError(LinkminerError):
    """An option or linkminer.toml is wrong."""


class SourceError(LinkminerError):
    """A source cannot be read to its end."""


class OutputError(LinkminerError):
    """An output cannot be written."""


class DamagedRecordError(LinkminerError):
    """One record cannot be read. The run names it and goes on with the rest."""
