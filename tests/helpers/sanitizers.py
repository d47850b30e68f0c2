"""Builds a C++ driver with the address and undefined-behaviour sanitizers."""

import os
import shutil
import subprocess

import pytest
from support import ROOT

COMPILE = [
    os.environ.get("CXX", "c++"),
    *("-std=c++20", "-O0", "-g1", "-pthread", "-D_GLIBCXX_ASSERTIONS", f"-I{ROOT}"),
    *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
]


def sanitized(source, folder):
    if not shutil.which(COMPILE[0]):
        pytest.skip("needs GCC or Clang")
    program = folder / source.stem
    probe = subprocess.run(
        [*COMPILE, "-xc++", "-", "-o", program], input=b"int main() {}", capture_output=True
    )
    if probe.returncode or subprocess.run([program], capture_output=True).returncode:
        pytest.skip("this compiler's sanitizers are not installed, or cannot run here")
    subprocess.run([*COMPILE, source, "-o", program], check=True)
    return program
