"""Where a case base lives: in an SQLite file, or on a PostgreSQL server."""

import os
import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from tabiya.common.errors import BrokenCaseBaseError, CaseBaseError, InputError

DEFAULT_NAME = "cases.sqlite"

_SQLITE_URL = "sqlite:///"
_SERVER_URL = r"(?i)\s*postgres(?:ql)?(?:\+\w+)?://"
_KEYWORDS = r"(?i)(?:^|[\s;])(?:host|hostaddr|port|dbname|user|service|sslmode|server|database)\s*="
_SERVER_FORM = "postgresql://USER:PASSWORD@HOST/DATABASE"


@dataclass(frozen=True)
class File:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def index_folder(self) -> Path:
        return Path(f"{self.path}-index")

    @property
    def backup_folder(self) -> Path:
        return Path(f"{self.path}-backups")

    def has_content(self) -> bool:
        """An empty file, as `mktemp` leaves, is no case base yet, unless it has been one."""
        try:
            if self.path.is_dir():
                raise InputError(f"{self} is a folder: a case base is a file")
            was_in_use = self.was_in_use()
            size = self.path.stat().st_size
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise CaseBaseError(f"cannot use the case base {self}: {error.strerror}") from error
        if was_in_use and not size:
            raise self.damaged("the file is empty")
        return size > 0

    def was_in_use(self) -> bool:
        """Whether there has been a case base here, whatever the file holds now."""
        traces = (self.index_folder, self.backup_folder)
        return any(map(Path.exists, traces)) or self.path == _usual_path().resolve()

    def damaged(self, sign: str) -> BrokenCaseBaseError:
        backups = sorted(self.backup_folder.glob("cases-*.sqlite"), key=lambda path: path.stem)
        latest = f" (the latest is {backups[-1]})" if backups else ""
        return BrokenCaseBaseError(
            f"the case base {self} is damaged: {sign}. Go back to a backup with "
            f"`tabiya cases restore FILE`{latest}, or move the file aside to start afresh",
            self,
        )


@dataclass(frozen=True)
class Server:
    #: Without its secrets, so that neither we nor the driver can quote them.
    url: str
    secrets: dict[str, str] = field(repr=False)

    def __str__(self) -> str:
        return self.url

    @property
    def index_folder(self) -> Path:
        """Each client has its own."""
        database = re.sub(r"\W", "", self.url.partition("?")[0].rpartition("/")[2])[:64]
        return home() / "indexes" / f"{database}-{zlib.crc32(os.fsencode(self.url)):08x}"

    @property
    def backup_folder(self) -> Path:
        return home() / "backups" / self.index_folder.name


Location = File | Server


def locate(db: str | os.PathLike[str] | None) -> Location:
    """What `db` names, or else TABIYA_DB, or else the file in the data folder."""
    name = os.fspath(db or os.environ.get("TABIYA_DB", "")).removeprefix(_SQLITE_URL)
    if scheme := name and re.match(_SERVER_URL, name):
        return _server(name[scheme.end() :].strip())
    # On Windows, C:\Users\ann@club looks like user:password@host.
    has_login = re.match(r"[^/]+:.+@", name) and not Path(name).is_absolute()
    if has_login or re.search(r"://|^postgres\w*:|password\s*=", name):
        # The address is not repeated: it may hold a password.
        raise InputError(f"a case base is an SQLite file, or an address like {_SERVER_FORM}")
    if re.search(_KEYWORDS, name) and not os.path.lexists(name):
        raise InputError(f"give the server's address as {_SERVER_FORM}, and not as key=value")
    return File(Path(name).expanduser().resolve() if name else _usual_path().resolve())


def home() -> Path:
    if folder := os.environ.get("TABIYA_HOME"):
        return Path(folder)
    from platformdirs import user_data_path

    return user_data_path("tabiya", appauthor=False)


def _usual_path() -> Path:
    return (home() / DEFAULT_NAME).expanduser()


def _server(address: str) -> Server:
    """People do not escape the signs in a password, so it runs to the last "@"."""
    secrets = {}
    while given := re.search(r"(?i)([?&])((?:ssl)?password)=([^&]*)&?", address):
        secrets[given[2].lower()] = unquote(given[3])
        address = (address[: given.end(1)] + address[given.end() :]).rstrip("?&")
    if login := re.match(r"(?s)([^:/?]*):(.*)@", address):
        secrets.setdefault("password", unquote(login[2]))
        address = f"{login[1].replace('@', '%40')}@{address[login.end() :]}"
    elif re.match(r"[^:/?\[]*:(?!\d*(?:[/?,]|$))", address):
        raise InputError(f"the server's address is not in the form {_SERVER_FORM}")
    return Server(f"postgresql://{address}", secrets)
