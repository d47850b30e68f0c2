"""Lets the tests import the modules beside them, as `record_release.py` does."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
