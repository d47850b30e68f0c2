"""The system's Firefox, driven by Mozilla's Marionette, since Playwright needs a build of its own.

Its tests skip without it, unless TABIYA_TEST_FIREFOX is set, as it is in CI.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest

PATIENCE_SECONDS = 60


def eventually(holds, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := holds()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return found


class Firefox:
    """Elements are looked up anew for each step, since the page redraws them."""

    def __init__(self, driver):
        self.driver = driver

    def _with(self, selector, text, script):
        found = """[...document.querySelectorAll(arguments[0])].find(
            (each) => each.getClientRects().length && each.textContent.includes(arguments[1]))"""
        code = f"const node = {found}; return node && {script};"
        return self.driver.execute_script(code, [selector, text])

    def see(self, selector, text=""):
        return eventually(lambda: self._with(selector, text, "node"), f"{selector} with {text!r}")

    def click(self, selector, text=""):
        from marionette_driver.errors import StaleElementException

        def clicked():
            try:
                self.see(selector, text).click()
            except StaleElementException:
                return False
            return True

        eventually(clicked, f"a click on {selector}")

    def type(self, selector, keys):
        self.see(selector).send_keys(keys)

    def drag(self, source, target, button=0):
        start, end = (self.see(f"#board .square[data-square={name}]") for name in (source, target))
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=start).pointer_down(button)
        mouse.pointer_move(0, 0, origin=end).pointer_up(button).perform()


@contextmanager
def running_firefox(profile, dead_end):
    """Whatever Firefox itself would fetch goes to the address `dead_end`."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None or find_spec("marionette_driver") is None:
        give_up = pytest.fail if os.environ.get("TABIYA_TEST_FIREFOX") else pytest.skip
        give_up("needs Firefox (apt-get install firefox-esr), and Marionette from the dev extra")
    from marionette_driver.marionette import Marionette

    proxy = urlsplit(dead_end)
    settings = {"marionette.port": 0, "network.proxy.type": 1}
    settings |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    for scheme in ("http", "ssl"):
        settings[f"network.proxy.{scheme}"] = proxy.hostname
        settings[f"network.proxy.{scheme}_port"] = proxy.port
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}, **quiet) as process:
        try:
            told = profile / "MarionetteActivePort"
            port = eventually(lambda: told.exists() and told.read_text().strip(), "Firefox's port")
            driver = Marionette("127.0.0.1", port=int(port))
            driver.start_session({"strictFileInteractability": False})
            driver.set_window_rect(width=1280, height=1000)
            yield Firefox(driver)
            driver.delete_session()
        finally:
            process.kill()
