"""Some tests borrow from the scripts in bench/ and tools/, which are not installed."""

import sys

from engine_support import REPOSITORY

sys.path += [str(REPOSITORY / folder / "engine") for folder in ("bench", "tools")]
