"""What the benchmarks of time, memory and disk share: measuring a process, and Scid as the peer."""

import lzma
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

TABIYA = str(Path(sys.executable).with_name("tabiya"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def cost(*command: str | Path) -> Cost:
    """Of a whole process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def report(label: str, pairs: list[tuple[Cost, Cost]]) -> None:
    """Medians, of ours and then the peer's."""
    ours, peer = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
    our_cpu, peer_cpu = (median(pair[side].cpu_seconds for pair in pairs) for side in (0, 1))
    print(
        f"{label}: {ours:.2f} s against {peer:.2f} s, ratio {ours / peer:.2f}; "
        f"CPU {our_cpu:.2f} s against {peer_cpu:.2f} s; "
        f"peak {max(pair[0].megabytes for pair in pairs):.0f} MB"
    )


def fresh_home(folder: Path) -> None:
    """Makes it Tabiya's data folder, empty, and waits for earlier writes to reach the disk."""
    for name in ("PYTHONDONTWRITEBYTECODE", "TABIYA_DB"):
        os.environ.pop(name, None)
    os.environ["TABIYA_HOME"] = str(folder)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.sync()


def megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6


def unpacked(packed: Path, folder: Path) -> Path:
    """Scid reads only plain files, so both programs are given one."""
    plain = folder / packed.stem
    with lzma.open(packed) as source, plain.open("wb") as target:
        shutil.copyfileobj(source, target)
    return plain


def scid_import(pgn: Path, base: Path, then: str = "") -> Cost:
    """Into a new base, which further Tcl knows as $base."""
    tkscid = shutil.which("tkscid") or shutil.which("tkscid", path="/usr/games")
    script = base.with_suffix(".tcl")
    script.write_text(
        f"set base [sc_base create SCID4 {{{base}}}]\nsc_base import $base {{{pgn}}}\n"
        f"{then}\nsc_base close $base\nexit\n"
    )
    return cost(tkscid or sys.exit("Install Scid."), script)
