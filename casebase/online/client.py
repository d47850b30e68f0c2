"""The manners of a request: say who asks, ask one thing at a time, and pause when told to."""

import math
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from time import monotonic, sleep, time
from typing import Any

import httpx

from tabiya.common.english import counted
from tabiya.common.errors import FetchError
from tabiya.common.progress import Progress

CONTACT = "TABIYA_CONTACT"

#: Seconds of silence after which a request is given up.
TIMEOUT = 30.0

#: After a 429 that names no time, Lichess asks for a minute, and sometimes needs more.
_PAUSES = (60, 120)
_LONGEST_PAUSE = 300
#: Seconds between requests to a server that has once said 429.
_SLOWER = 1

_MOST_REDIRECTS = 10
_LOOPBACK = ("127.0.0.1", "localhost", "::1")

#: Held from a request to the end of its answer, by whichever thread asks.
_turn = threading.Lock()
#: For each server that has said 429, when it may next be asked.
_not_before: dict[str, float] = {}


@dataclass(frozen=True)
class Site:
    #: For messages.
    name: str
    #: Where its paths begin, and no redirect may leave. Empty if requests give whole addresses.
    address: str = ""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


class RefusedError(FetchError):
    """The server answered, but not with what was asked for."""

    def __init__(self, site: Site, response: httpx.Response) -> None:
        self.status = response.status_code
        self.is_page = "html" in response.headers.get("Content-Type", "")
        answer = f"{self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()
        super().__init__(f"{site.name} answered {answer}{': try later' * (self.status >= 500)}")


class Client:
    """One that is not `patient` reports a pause as an error, and does not sit it out."""

    def __init__(self, site: Site, progress: Progress, patient: bool) -> None:
        self.site = site
        self._progress = progress
        self._patient = patient
        self._http: httpx.Client | None = None

    def close(self) -> None:
        if self._http:
            self._http.close()

    @contextmanager
    def request(self, path: str, method: str = "GET", **options: Any) -> Iterator[httpx.Response]:
        """A successful answer, to be streamed. Raises `FetchError`, also while it is read."""
        name, has_begun = self.site.name, False
        if not _turn.acquire(timeout=-1 if self._patient else TIMEOUT):
            raise FetchError("another download is still running: try again when it has ended")
        try:
            with closing(self._answer(method, self.site.address + path, options)) as response:
                if not response.is_success:
                    raise RefusedError(self.site, response)
                has_begun = True
                yield response
        # The library's own messages are not repeated, since some quote a header or an address.
        except httpx.TimeoutException:
            raise FetchError(f"{name} timed out: it sent nothing for {TIMEOUT:g} seconds") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise FetchError(f"the address for {name} is not a valid web address") from None
        except (httpx.ConnectError, httpx.ProxyError) as error:
            hint = "check the network, or give the games as a PGN file"
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                hint = "its certificate is not trusted"
            raise FetchError(f"cannot reach {name}: {hint}") from None
        except httpx.DecodingError:
            raise FetchError(f"what {name} sent is damaged") from None
        except httpx.HTTPError:
            when = "before the end" if has_begun else "before it answered"
            raise FetchError(f"the connection to {name} was cut {when}") from None
        finally:
            _turn.release()

    def _answer(self, method: str, address: str, options: Mapping[str, Any]) -> httpx.Response:
        http = self._http = self._http or self._connect(httpx.URL(address).host)
        request = http.build_request(method, address, **options)
        server, pauses = _server_of(request), iter(_PAUSES)
        while True:
            self._wait_for(server)
            response = self._redirected(http, request)
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                if server in _not_before:
                    _not_before[server] = monotonic() + _SLOWER
                return response
            response.close()
            usual = next(pauses, None)
            pause = max(_retry_after(response) or usual or _PAUSES[-1], _SLOWER)
            _not_before[server] = monotonic() + pause
            if usual is None:
                raise self._too_many(pause)

    def _redirected(self, http: httpx.Client, request: httpx.Request) -> httpx.Response:
        for _ in range(_MOST_REDIRECTS):
            response = http.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            if self.site.address and _server_of(response.next_request) != _server_of(request):
                raise FetchError(f"{self.site.name} pointed to another site, which was not asked")
            request = response.next_request
        raise FetchError(f"{self.site.name} redirects in a circle")

    def _wait_for(self, server: str) -> None:
        pause = _not_before.get(server, -math.inf) - monotonic()
        if pause > (_LONGEST_PAUSE if self._patient else _SLOWER):
            raise self._too_many(pause)
        if pause > _SLOWER:
            self._progress.note(f"{self.site.name} asks for a pause: waiting {_in_words(pause)}.")
        if pause > 0:
            sleep(pause)

    def _too_many(self, pause: float) -> FetchError:
        return FetchError(
            f"{self.site.name} has had too many requests: try again in {_in_words(pause)}"
        )

    def _connect(self, host: str) -> httpx.Client:
        headers = {"User-Agent": user_agent(), **self.site.headers}
        try:
            return httpx.Client(headers=headers, timeout=TIMEOUT, trust_env=host not in _LOOPBACK)
        except (ImportError, ValueError, OSError):
            raise FetchError(
                "the proxy or the certificates that the environment names cannot be used: "
                "see HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE"
            ) from None


def user_agent() -> str:
    contact = re.sub(r"[^ -~]|[()]", "", os.environ.get(CONTACT, "")).strip()
    return f"Tabiya/{version('tabiya')} (chess advisor{f'; contact: {contact}' * bool(contact)})"


def _server_of(request: httpx.Request) -> str:
    return f"{request.url.scheme}://{request.url.netloc.decode()}"


def _retry_after(response: httpx.Response) -> float | None:
    """In seconds. The header holds those, or a date."""
    text = response.headers.get("Retry-After", "").strip()
    if re.fullmatch("[0-9]{1,9}", text):
        return int(text)
    try:
        date = parsedate_tz(text)
        return mktime_tz(date) - time() if date else None
    except (ValueError, OverflowError):
        return None


def _in_words(seconds: float) -> str:
    if seconds < 90:
        return counted(math.ceil(seconds), "second")
    return counted(math.ceil(seconds / 60), "minute")
