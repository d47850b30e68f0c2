"""The starter games, and the parameters that tools/learning fits."""

import json
from pathlib import Path
from typing import Any


def parameters_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


def parameters(name: str) -> Any:
    return json.loads(parameters_file(name).read_bytes())
