"""The data files that lie beside this module."""

import json
import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


def knowledge(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def compiled() -> dict[str, Any]:
    """What `compiler` made with scikit-fuzzy."""
    arrays: dict[str, Any] = json.loads((_FOLDER / "compiled.json").read_bytes())
    return arrays


def structure_entries() -> dict[str, Any]:
    """structures.toml, which takes 25 ms to parse: so from `compiler`'s copy, if that is fresh."""
    copy = json.loads((_FOLDER / "structures.json").read_bytes())
    entries: dict[str, Any] = copy["entries"]
    return entries if copy["checksum"] == structures_checksum() else knowledge("structures")


def structures_checksum() -> int:
    return zlib.crc32((_FOLDER / "structures.toml").read_bytes())
