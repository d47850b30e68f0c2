"""The errors that a user can cause or cure. Each message names the cause."""


class TabiyaError(Exception):
    """The base of every error that Tabiya raises on purpose."""


class InputError(TabiyaError, ValueError):
    """A position, a file or an option cannot be used as given."""


class CaseBaseError(TabiyaError):
    """The case base cannot be opened, read or written."""
