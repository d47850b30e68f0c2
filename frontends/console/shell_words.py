"""Words as the system's shell writes them. On Windows, a backslash or an apostrophe is part of a
path, and only double quotes group."""

import re
import shlex
import sys
from subprocess import list2cmdline


def split_command(line: str) -> list[str]:
    """Raises `ValueError` if a quotation is not closed."""
    if sys.platform != "win32":
        return shlex.split(line)
    if line.count('"') % 2:
        raise ValueError("No closing quotation")
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|[^\s"])+', line)]


def quoted(word: str) -> str:
    return list2cmdline([word]) if sys.platform == "win32" else shlex.quote(word)
