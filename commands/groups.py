"""Loads a command or a group only when it is called, so that `tabiya advise` does not pay."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from tabiya.common.errors import without_passwords

#: The modules that hold each group's commands. The first has the group itself, under its name.
GROUPS = {
    "cases": ("cases", "browsing", "curation"),
    "principles": ("principles",),
    "structures": ("structures",),
}

#: Each is a function in a module of its own, and both have its name.
COMMANDS = [
    "lesson",
    "play",
    "prepare",
    "review",
    "serve",
]


class LazyGroups(TyperGroup):
    """Contexts are `Any`, since Typer's versions disagree on whose class they are."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*self.commands, *COMMANDS, *GROUPS]))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # After a typing slip all are loaded, for Typer to suggest one.
            known = [*COMMANDS, *GROUPS]
            for name in [cmd_name] if cmd_name in known else known:
                self.add_command(_loaded(name), name)
        return self.commands.get(cmd_name)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # Typer quotes a stray argument, which may be a server's address without its --db.
            if isinstance(message := getattr(error, "message", None), str):
                vars(error)["message"] = without_passwords(message)
            raise


def _loaded(name: str) -> Any:
    first, *_ = [import_module(f"tabiya.commands.{each}") for each in GROUPS.get(name, [name])]
    if name in GROUPS:
        return typer.main.get_group(getattr(first, name))
    holder = typer.Typer(add_completion=False, rich_markup_mode=None)
    holder.command(name)(getattr(first, name))
    return typer.main.get_command(holder)
