"""Runs `tabiya.cli:main` once for each line of standard input, in a child process each time.

Most of a command's time is spent on imports, which the children inherit.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import tabiya
from tabiya.cli import main


def become_the_command(arguments, folder, environment, streams):
    os.chdir(folder)
    os.environ.update(environment)
    for number, flags in enumerate((os.O_RDONLY, os.O_WRONLY, os.O_WRONLY)):
        os.dup2(os.open(Path(streams, str(number)), flags), number)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.argv = ["tabiya", *arguments]
    try:
        main()
        status = 0
    except SystemExit as exit_:
        status = exit_.code or 0
    sys.stdout.flush()
    os._exit(status)  # Taking the inherited modules apart would cost more than most commands.


if __name__ == "__main__":
    _ = tabiya.Advisor
    with suppress(ImportError):  # An earlier release, when its answers are recorded.
        from tabiya.advisor.search import analyst

        analyst.SLACK = 100  # Each search gets all its nodes, so a busy machine changes no answer.
    gc.freeze()
    for request in sys.stdin:
        if not (child := os.fork()):
            become_the_command(**json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
