#!/usr/bin/env python3
"""Runs Tabiya from a checkout, first installing it into .venv if that is missing or out of date.

    python3 run.py advise POSITION     or any other `tabiya` command
    python3 run.py test                the tests; further arguments go to pytest

It needs only Python and a C++ compiler, and never touches the system's packages.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
STAMP = VENV / "tabiya-installed"
OLDEST_PYTHON = (3, 11)

#: Python is installed as editable, so only these, or a new module, call for another install.
BUILD_INPUTS = ("pyproject.toml", "CMakeLists.txt", "*/native/**/*")
PACKAGES = (
    "advisor",
    "casebase",
    "commands",
    "common",
    "data",
    "engine",
    "frontends",
    "fuzzy_tables",
)

#: Each process builds the starter case base for itself, so more than a few gain nothing.
ON_ALL_CORES = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def fingerprint() -> str:
    digest = hashlib.sha256(str(ROOT).encode())
    for path in sorted(path for pattern in BUILD_INPUTS for path in ROOT.glob(pattern)):
        if path.is_file():
            digest.update(path.read_bytes())
    for path in sorted(path for name in PACKAGES for path in (ROOT / name).rglob("*.py")):
        digest.update(str(path).encode())
    return digest.hexdigest()


def works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def check_machine() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Tabiya needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not (os.environ.get("CXX") or any(map(shutil.which, ("c++", "g++", "clang++")))):
        sys.exit("Tabiya needs a C++ compiler: install g++, or Xcode's command line tools.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("Tabiya needs Python's header files: install python3-dev, or python3-devel.")


def find_pip() -> list[str]:
    """Make the environment if need be. Returns a pip that installs into it."""
    own = [PYTHON, "-m", "pip"]
    if works(*own, "--version") or works(sys.executable, "-m", "venv", "--clear", str(VENV)):
        return own
    # Debian's Python comes without the part of venv that installs pip, but its own pip will do.
    borrowed = [sys.executable, "-m", "pip", "--python", PYTHON]
    bare = works(sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV))
    if bare and works(*borrowed, "--version"):
        return borrowed
    sys.exit(f"Cannot make {VENV}. On Debian or Ubuntu, install python3-venv.")


def install(with_test_tools: bool) -> None:
    wanted = fingerprint()
    enough = {f"{wanted}[dev]"} if with_test_tools else {f"{wanted}[dev]", wanted}
    with Path(__file__).open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # A second first run waits for this one.
        if STAMP.exists() and STAMP.read_text() in enough and Path(PYTHON).exists():
            return
        check_machine()
        print("Installing Tabiya into .venv. This takes a few minutes, once.", file=sys.stderr)
        STAMP.unlink(missing_ok=True)
        extra = "[dev]" if with_test_tools else ""
        command = [
            *find_pip(),
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "-e",
            f".{extra}",
        ]
        # Standard input may hold the position, and standard output is for the answer.
        if subprocess.run(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr
        ).returncode:
            sys.exit("The installation failed; pip's messages above say why.")
        STAMP.write_text(wanted + extra)


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    try:
        install(with_test_tools=testing)
    except KeyboardInterrupt:
        sys.exit(130)
    if testing:
        os.chdir(ROOT)
    command = ["pytest", *(arguments[1:] or ON_ALL_CORES)] if testing else ["tabiya", *arguments]
    os.execv(PYTHON, [PYTHON, "-P", "-m", *command])


if __name__ == "__main__":
    main(sys.argv[1:])
