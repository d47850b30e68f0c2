"""`tabiya serve`."""

from typing import Annotated

import typer

from tabiya.commands.options import Db
from tabiya.frontends.console.progress_bar import ProgressBar
from tabiya.frontends.console.streams import notify


def serve(
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port, in place of 8224. 0 is any free one."
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    db: Db = None,
) -> None:
    """Show the advice on a board, in your browser."""
    import mimetypes

    from tabiya.frontends.web.browser import open_in_browser
    from tabiya.frontends.web.pool import AdvisorPool
    from tabiya.frontends.web.server import HOST, USUAL_PORT, listening_socket, server_on

    # Python asks Windows' registry, which often says text/plain. No browser runs such a module.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    with (
        listening_socket(port) as listener,
        AdvisorPool(db, ProgressBar()) as pool,
        server_on(listener, pool) as run,
    ):
        chosen = listener.getsockname()[1]
        if port is None and chosen != USUAL_PORT:
            notify(f"Port {USUAL_PORT} is taken, so links made now will not last.")
        address = f"http://{HOST}:{chosen}/"
        print(address, flush=True)
        notify("Tabiya is at that address, for this computer only. Ctrl-C stops it.")
        if not no_browser:
            open_in_browser(address)
        run()
