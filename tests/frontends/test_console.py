"""What the front ends do differently on Windows, which here is only pretended."""

import io
import locale
import queue
import sys
import webbrowser

import pytest

from tabiya.frontends.console.shell_words import quoted, split_command
from tabiya.frontends.console.streams import prepare_streams, printable
from tabiya.frontends.web.browser import open_in_browser


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\Tools\vim.exe -f", [r"C:\Tools\vim.exe", "-f"]),
        (
            r'"C:\Program Files\Code\code.cmd"  --wait',
            [r"C:\Program Files\Code\code.cmd", "--wait"],
        ),
        (r"C:\Users\O'Kelly\edit.exe", [r"C:\Users\O'Kelly\edit.exe"]),
        (r'\\club\edit --profile="C:\my own\"', [r"\\club\edit", "--profile=C:\\my own\\"]),
    ],
)
def test_an_editors_path_keeps_its_backslashes(windows, line, words):
    assert split_command(line) == words


def test_an_open_quotation_is_refused(windows):
    with pytest.raises(ValueError, match="closing"):
        split_command(r'"C:\Program Files\edit')


def test_a_path_is_quoted_only_if_it_must_be(windows):
    assert [quoted(r"C:\a.pgn"), quoted(r"C:\my a.pgn")] == [r"C:\a.pgn", r'"C:\my a.pgn"']


def test_a_browser_is_opened_without_a_display_variable(windows, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    opened = queue.SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    open_in_browser("http://127.0.0.1:8224/")
    assert opened.get(timeout=120) == "http://127.0.0.1:8224/"


def test_names_and_figurines_survive_a_western_code_page(windows, monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    prepare_streams()
    print(printable("Żak ♞"), end="", flush=True)
    assert sys.stdout.buffer.getvalue().decode() == "Żak ♞"
