#!/usr/bin/env python3
"""Runs Tabiya from a checkout, first installing it into .venv if that is missing or out of date.

    python3 run.py advise POSITION     or any other `tabiya` command
    python3 run.py test                the tests; further arguments go to pytest

It needs only Python and a C++ compiler, and never touches the system's packages.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
OLDEST_PYTHON = (3, 11)

#: What is in .venv: the requirements, one a line, and the fingerprint of what was compiled.
PACKAGES_STAMP = VENV / "tabiya-packages"
BUILD_STAMP = VENV / "tabiya-installed"
#: It is kept, so that a later build compiles only what has changed.
BUILD_FOLDER = VENV / "tabiya-build"
LOCK = ROOT / "build" / "install.lock"

#: Python is installed as editable, so only these, or a new module, call for another build.
BUILD_INPUTS = ("pyproject.toml", "CMakeLists.txt", "*/native/**/*")
BUILD_TOOLS = ("cmake", "ninja")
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

#: How Ninja names a finished step, and how Visual Studio names a file that it starts on.
COMPILING = re.compile(r"\s*(?:(\[\d+/\d+\]) Building .*[/\\])?(\w+\.cpp)(?:\.o|\.obj)?\s*")

#: Each process builds the starter case base for itself, so more than a few gain nothing.
ON_ALL_CORES = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def say(message: str) -> None:
    """Standard output is for the answer."""
    print(message, file=sys.stderr, flush=True)


def fingerprint() -> str:
    digest = hashlib.sha256(os.fsencode(ROOT))
    for path in sorted(path for pattern in BUILD_INPUTS for path in ROOT.glob(pattern)):
        if path.is_file():
            digest.update(path.read_bytes())
    for path in sorted(path for name in PACKAGES for path in (ROOT / name).rglob("*.py")):
        digest.update(os.fsencode(path))
    return digest.hexdigest()


def requirements(with_test_tools: bool) -> set[str]:
    import tomllib  # Not above: an older Python must get as far as being told that it is too old.

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    test_tools = project["optional-dependencies"]["dev"] if with_test_tools else []
    builders = [*settings["build-system"]["requires"], *BUILD_TOOLS]
    return {*builders, *project["dependencies"], *test_tools}


def stamped(stamp: Path) -> set[str]:
    is_there = stamp.exists() and Path(PYTHON).exists()
    return set(stamp.read_text(encoding="utf-8").splitlines()) if is_there else set()


def works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def check_compiler() -> None:
    has_compiler = os.environ.get("CXX") or any(map(shutil.which, ("c++", "g++", "clang++", "cl")))
    if sys.platform == "win32":
        # Visual Studio keeps its compiler off the PATH. CMake will find it.
        studio = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio")
        if not (has_compiler or (studio / "Installer" / "vswhere.exe").exists()):
            sys.exit(
                "Tabiya needs a C++ compiler: install Microsoft's Build Tools for Visual Studio, "
                'with "Desktop development with C++". docs/installing.md has other ways.'
            )
    elif not has_compiler:
        sys.exit("Tabiya needs a C++ compiler: install g++, or Xcode's command line tools.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("Tabiya needs Python's header files: install python3-dev, or python3-devel.")


def find_pip() -> list[str]:
    """Make the environment if need be. Returns a pip that installs into it."""
    own = [PYTHON, "-m", "pip"]
    # Debian's Python comes without the part of venv that installs pip, but its own pip will do.
    borrowed = [sys.executable, "-m", "pip", "--python", PYTHON]
    for pip in (own, borrowed):
        if Path(PYTHON).exists() and works(*pip, "--version"):
            return pip
    say("Making an environment for Tabiya in .venv...")
    for pip, options in (own, []), (borrowed, ["--without-pip"]):
        made = works(sys.executable, "-m", "venv", "--clear", *options, str(VENV))
        if made and works(*pip, "--version"):
            return pip
    sys.exit(f"Cannot make {VENV}. On Debian or Ubuntu, install python3-venv.")


def pip_install(pip: list[str], *arguments: str) -> Iterator[str]:
    """Gives pip's lines as they come. If it fails, they are all shown, and that is the end."""
    lines = []
    with subprocess.Popen(
        [*pip, "install", "--disable-pip-version-check", *arguments],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,  # Ours may hold the position.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            yield line
    if process.returncode:
        sys.exit(f"{''.join(lines)}The installation failed; pip's messages above say why.")


def fetch(pip: list[str], wanted: set[str]) -> None:
    had = stamped(PACKAGES_STAMP)
    say("Installing the Python packages that are needed...")
    for line in pip_install(pip, *sorted(wanted)):
        if line.startswith("Installing collected packages"):
            say(f"  unpacking {line.count(',') + 1} of them")
        elif "Retrying" in line:
            say(f"  {line.strip()}")
    PACKAGES_STAMP.write_text("\n".join(sorted(had | wanted)), encoding="utf-8")


def build(pip: list[str], sources: str) -> None:
    if BUILD_FOLDER.exists():
        say("Bringing the compiled code up to date...")
    else:
        say("Compiling the engine and the case base. This takes a minute or two, once...")
    BUILD_STAMP.unlink(missing_ok=True)
    # In an isolated build nanobind would have a new path each time, and all would compile again.
    options = ["--no-build-isolation", f"--config-settings=build-dir={BUILD_FOLDER}"]
    for line in pip_install(pip, "--verbose", "--no-deps", *options, "--editable", "."):
        if step := COMPILING.fullmatch(line):
            say(f"  {' '.join(filter(None, step.groups()))}")
    BUILD_STAMP.write_text(sources, encoding="utf-8")


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A second first run waits for this one. SQLite's is the one lock that Python has on every
    system, and it is lifted if the process is killed."""
    LOCK.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(LOCK, timeout=0.5, isolation_level=None)) as lock:
        has_said = False
        while not lock.in_transaction:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                if not has_said:
                    say("Waiting for another run to finish installing...")
                has_said = True
        yield


def install(with_test_tools: bool) -> None:
    wanted, sources = requirements(with_test_tools), fingerprint()
    if wanted <= stamped(PACKAGES_STAMP) and sources in stamped(BUILD_STAMP):
        return
    with one_at_a_time():
        if sources not in stamped(BUILD_STAMP):
            check_compiler()
        pip = find_pip()
        if not wanted <= stamped(PACKAGES_STAMP):
            fetch(pip, wanted)
        if sources not in stamped(BUILD_STAMP):
            build(pip, sources)


def become(command: list[str]) -> None:
    if sys.platform == "win32":
        # Its exec would hand the console back at once. Ctrl-C reaches the child by itself.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Tabiya needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    try:
        install(with_test_tools=testing)
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"Cannot install Tabiya in {ROOT}: {error}")
    if testing:
        os.chdir(ROOT)
    command = ["pytest", *(arguments[1:] or ON_ALL_CORES)] if testing else ["tabiya", *arguments]
    become([PYTHON, "-P", "-m", *command])


if __name__ == "__main__":
    main(sys.argv[1:])
