"""When run.py fetches and compiles, and what it says. pip is played by a list of its lines."""

import importlib.util
import shutil
import sys
import threading
from pathlib import Path

import pytest
from support import ROOT

PIP_SAYS = [
    "  -- The CXX compiler identification is GNU 12.2.0\n",
    "  [19/39] Building CXX object engine/native/CMakeFiles/_avx2.dir/unity.cpp.o\n",
    "  [20/39] Linking CXX static library engine/native/libtabiya_board.a\n",
    "    scan.cpp\n",
]


@pytest.fixture
def script(tmp_path):
    """In a checkout of its own. `done` lists what pip was asked for."""
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "engine" / "native").mkdir(parents=True)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    Path(module.PYTHON).parent.mkdir(parents=True)
    Path(module.PYTHON).touch()
    module.done, module.real_pip_install = [], module.pip_install

    def pip_install(_, *arguments):
        is_build = "--editable" in arguments
        module.done.append("build" if is_build else "tools" if "pytest" in arguments else "fetch")
        return PIP_SAYS

    module.pip_install, module.find_pip, module.check_compiler = pip_install, list, list
    return module


def test_the_tests_after_advice_fetch_their_tools_and_compile_nothing(script):
    for with_test_tools in (False, False, True, True, False):
        script.install(with_test_tools)
    assert script.done == ["fetch", "build", "tools"]


def test_changed_code_is_compiled_and_nothing_is_fetched(script):
    script.install(True)
    (script.ROOT / "engine" / "native" / "search.cpp").write_text("int depth;")
    script.install(True)
    assert script.done == ["tools", "build", "build"]


def test_each_step_is_told_and_standard_output_is_left_for_the_answer(script, capsys):
    script.install(False)
    output, said = capsys.readouterr()
    assert [line.split()[0] for line in said.splitlines()[:2]] == ["Installing", "Compiling"]
    assert (output, said.splitlines()[2:]) == ("", ["  [19/39] unity.cpp", "  scan.cpp"])


def test_a_failed_build_shows_all_that_pip_said_and_is_tried_again(script):
    failing = [sys.executable, "-c", "print('no such header'); raise SystemExit(1)"]
    script.install(False)
    working, script.pip_install = script.pip_install, script.real_pip_install
    with pytest.raises(SystemExit, match="no such header\nThe installation failed"):
        script.build(failing, script.fingerprint())
    script.pip_install = working
    script.install(False)
    assert script.done == ["fetch", "build", "build"]


def test_a_second_first_run_waits_and_says_so(script):
    is_waiting = threading.Event()
    script.say = lambda message: message.startswith("Waiting") and is_waiting.set()
    second = threading.Thread(target=script.install, args=[False])
    with script.one_at_a_time():
        second.start()
        assert is_waiting.wait(120)
        assert not script.done
    second.join()
    assert script.done == ["fetch", "build"]
