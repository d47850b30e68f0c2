"""Many positions as one array, with all that similarity compares of each.

A snapshot is seen from the side to move: that is side 0, and its men start at the bottom.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tabiya.casebase import _native

#: `Snapshot` in native/mining.h. Each field is by side; `men` and `areas` are bitboards.
SNAPSHOT = np.dtype(
    [
        ("men", "u8", (2, 6)),
        ("areas", "u8", 2),
        ("features", "u1", (2, 20)),
        ("pawns", "u1", (2, 8)),
    ]
)

Snapshots = NDArray[np.void]


def snapshots_of(fens: Sequence[str]) -> Snapshots:
    """The positions must be known to be legal."""
    return np.frombuffer(_native.snapshots(fens), SNAPSHOT)
