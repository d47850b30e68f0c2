"""What some tests need of the system, and Windows does not have."""

import os
import shutil
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"

sends_ctrl_c = pytest.mark.skipif(IS_WINDOWS, reason="Windows sends Ctrl-C only to a whole console")
sets_limits = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's limits on a process"
)
compiles = pytest.mark.skipif(
    not shutil.which(os.environ.get("CXX", "c++")), reason="needs GCC or Clang"
)
uses_a_terminal = pytest.mark.skipif(IS_WINDOWS, reason="needs a pseudo-terminal")


def symlink(link, target):
    """Windows allows it only in developer mode, and Wine only pretends to."""
    try:
        link.symlink_to(target, target.is_dir())
    except OSError:
        if not IS_WINDOWS:
            raise
    if not link.is_symlink():
        pytest.skip("needs the right to make symbolic links")


def limit(name, amount):
    """For `preexec_fn`."""
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (amount, amount))
