"""Keeps a server's password out of messages, wherever its address was typed by mistake."""

import re

# A path has lost one of the two slashes.
_IN_ADDRESS = r"(postgres[\w+]*:/+[^:\s]*:).*(?=@)"
_AS_PARAMETER = r"(password=)[^&\s]*"


def without_passwords(message: str) -> str:
    for pattern in (_AS_PARAMETER, _IN_ADDRESS):
        message = re.sub(pattern, r"\1***", message, flags=re.IGNORECASE)
    return message
