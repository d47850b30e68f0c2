"""Tabiya as a user's program reaches it: by the command, and by the routes of `tabiya serve`."""

import atexit
import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/commands.json"))
COMMAND = [sys.executable, "-P", "-m", "tabiya"]

CARLSBAD = "r2qrnk1/1p2bpp1/p1p1bn1p/3p4/3P3B/P1NBPN1P/1PQ2PP1/R4RK1 w - - 1 14"


def recorded(release, name):
    return json.loads((release / name).read_text(encoding="utf-8"))


def _environment():
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TABIYA_")}
    return inherited | {"OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1", "NO_COLOR": "1"}


@cache
def _launcher():
    process = subprocess.Popen(
        [sys.executable, "-P", HERE / "released_launcher.py"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=_environment(),
    )
    atexit.register(process.communicate)
    return process


class User:
    """Works in a folder, which is also the data folder."""

    def __init__(self, folder, db=None, name="anna"):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.environment = {"TABIYA_HOME": str(folder), "TABIYA_AUTHOR": name}
        self.environment |= {"VISUAL": f'"{sys.executable}" -c pass'}
        self.environment |= {"TABIYA_DB": str(db)} if db else {}

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def attempt(self, line, typed=""):
        """`line` is what follows `tabiya` in a shell."""
        if not hasattr(os, "fork"):
            with self.started(line, stderr=subprocess.PIPE) as process:
                output, errors = process.communicate(typed)
            return subprocess.CompletedProcess(line, process.returncode, output, errors)
        with tempfile.TemporaryDirectory() as streams:
            files = [Path(streams, name) for name in "012"]
            for file, text in zip(files, (typed, "", ""), strict=True):
                file.write_text(text, encoding="utf-8")
            request = {
                "arguments": shlex.split(line),
                "folder": str(self.folder),
                "environment": self.environment,
                "streams": streams,
            }
            print(json.dumps(request), file=_launcher().stdin, flush=True)
            status = int(_launcher().stdout.readline())
            output, errors = (file.read_text(encoding="utf-8") for file in files[1:])
        return subprocess.CompletedProcess(line, status, output, errors)

    def run(self, line, typed="", status=0):
        done = self.attempt(line, typed)
        assert done.returncode == status, f"tabiya {line}: status {done.returncode}\n{done.stderr}"
        return done.stdout

    def lines(self, line, typed="", status=0):
        return [json.loads(each) for each in self.run(f"{line} --json", typed, status).splitlines()]

    def json(self, line, status=0):
        [answer] = self.lines(line, status=status)
        return answer

    @contextmanager
    def started(self, line, stderr=None):
        """`python -m tabiya`, left running."""
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        with subprocess.Popen(
            [*COMMAND, *shlex.split(line)],
            cwd=self.folder,
            env=_environment() | self.environment,
            encoding="utf-8",
            stderr=stderr,
            **pipes,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self):
        """Gives a function that sends a request, and returns the status and the answer."""
        with self.started("serve --port 0 --no-browser") as server:
            address = urlsplit(server.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            yield partial(_request, address.port)


def _request(port, route, body=None, headers=None):
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(*route.split(), content, {"Content-Type": kind} | (headers or {}))
        response = connection.getresponse()
        answer = response.read()
    finally:
        connection.close()
    is_json = response.headers.get_content_type() == "application/json"
    return response.status, json.loads(answer) if is_json else answer.decode()
