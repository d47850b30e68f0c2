"""A real PostgreSQL server for the tests, on a socket in a private folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from systems import IS_WINDOWS

USER, PASSWORD = "coach", "s3cret-w0rd"


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()

    def address(self, database, password=PASSWORD):
        return f"postgresql://{USER}:{password}@/{database}?host={quote(str(self.folder))}"

    def execute(self, address, statement):
        import psycopg

        with psycopg.connect(address, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"club{next(self._numbers)}"
        self.execute(self.address("postgres"), f"CREATE DATABASE {name}")
        return self.address(name)


def _programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        # CI installs the server, and there its absence must not pass for success.
        stop = pytest.fail if os.environ.get("TABIYA_TEST_POSTGRESQL") else pytest.skip
        stop("needs PostgreSQL's initdb and pg_ctl")
    return Path(found).resolve().parent


@contextmanager
def running_server():
    if IS_WINDOWS:
        pytest.skip("the server listens on a Unix socket")
    programs = _programs()
    pytest.importorskip("psycopg")
    # The server refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="tabiya-pg-") as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if owner:
            for path in (folder, folder / "password"):
                shutil.chown(path, owner)

        def run(program, *arguments):
            command = [programs / program, "-D", folder / "data", *arguments]
            done = subprocess.run(command, user=owner, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

        login = ("-U", USER, "--pwfile=password", "--auth=scram-sha-256")
        run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = f"-c listen_addresses='' -c fsync=off -k {folder}"
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", settings)
        try:
            yield Server(folder)
        finally:
            run("pg_ctl", "stop", "--wait", "-m", "immediate")
