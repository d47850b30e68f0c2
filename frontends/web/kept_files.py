"""The last few texts that had several games, so that the page's menu of them outlasts a reload
and no file is sent twice."""

import hashlib
import threading

from tabiya.common.errors import InputError

_KEPT = 8


class KeptFiles:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()

    def keep(self, text: str) -> str:
        """Gives its key."""
        key = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        with self._lock:
            self._texts.pop(key, None)
            self._texts[key] = text
            if len(self._texts) > _KEPT:
                del self._texts[next(iter(self._texts))]
        return key

    def text_of(self, key: str) -> str:
        """Raises `InputError`."""
        if (text := self._texts.get(key)) is None:
            raise InputError(
                "Tabiya no longer has the file that these games are from: open it again"
            )
        return text
