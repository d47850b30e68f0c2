"""The data files that lie beside this module."""

import json
import tomllib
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
