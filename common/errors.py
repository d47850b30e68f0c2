"""The errors that a user can cause or cure. Each message names the cause."""

import re


class TabiyaError(Exception):
    """The base of every error that Tabiya raises on purpose."""


class InputError(TabiyaError, ValueError):
    """A position, a file or an option cannot be used as given."""


class FetchError(InputError):
    """Games that are online cannot be had, or not all of them."""


class CaseBaseError(TabiyaError):
    """The case base cannot be opened, read or written."""


class BrokenCaseBaseError(CaseBaseError):
    """Trying again will not help. The message gives the remedy."""

    def __init__(self, message: str, location: object) -> None:
        super().__init__(message)
        self.location = location


# A path has lost one of the two slashes.
_IN_ADDRESS = r"(postgres[\w+]*:/+[^:\s]*:).*(?=@)"
_AS_PARAMETER = r"(password=)[^&\s]*"


def without_passwords(message: str) -> str:
    for pattern in (_AS_PARAMETER, _IN_ADDRESS):
        message = re.sub(pattern, r"\1***", message, flags=re.IGNORECASE)
    return message


def quoted(text: str, limit: int = 40) -> str:
    """A user's text for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
