"""Builds the C++ programs of this folder, for the processor that they are to run on."""

import os
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

_OPTIONS = ["-std=c++20", "-O3", "-march=native", "-DNDEBUG", "-pthread", f"-I{REPOSITORY}"]


def program(name: str, *options: str) -> Path:
    """It is built again if its source or the engine's has changed."""
    folder, built = Path(__file__).parent, REPOSITORY / "build" / name
    source = folder / f"{name}.cpp"
    sources = [source, *folder.glob("*.h"), *(REPOSITORY / "engine" / "native").rglob("*")]
    if not built.exists() or built.stat().st_mtime < max(path.stat().st_mtime for path in sources):
        built.parent.mkdir(exist_ok=True)
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, *_OPTIONS, *options, source, "-o", built], check=True)
    return built
