"""The fastest build of the compiled engine that this processor can run.

All builds come from the same source and give the same answers, node for node.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tabiya.engine import _portable

if TYPE_CHECKING or not _portable.runs_avx2():
    from tabiya.engine import _portable as native
else:
    try:
        native = import_module("tabiya.engine._avx2")
    except ModuleNotFoundError:  # A build for two architectures at once has only the portable one.
        native = _portable

NETWORK_FILE = Path(__file__).with_name("network.bin")
native.load_network(NETWORK_FILE.read_bytes())

__all__ = ["NETWORK_FILE", "native"]
