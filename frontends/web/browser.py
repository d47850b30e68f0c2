"""Opens the page in the user's browser."""

import os
import sys
import threading
import webbrowser


def open_in_browser(address: str) -> None:
    """Without a desktop Python would start a text browser in the terminal, so nothing is done."""
    wanted = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if wanted or sys.platform in ("darwin", "win32"):
        # Some launchers return only when the browser is closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
