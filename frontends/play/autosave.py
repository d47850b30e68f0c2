"""Keeps the game on disk while it is played, and says where."""

from pathlib import Path

from tabiya.common.errors import InputError
from tabiya.frontends.console.shell_words import quoted
from tabiya.frontends.console.streams import notify, printable
from tabiya.frontends.play.game import LiveGame
from tabiya.frontends.play.pgn import to_pgn
from tabiya.frontends.play.saved_games import GameFile, new_sheet


class Autosave:
    """A resumed game comes with its `sheet`. The `copy` is kept up to date as well."""

    def __init__(self, game: LiveGame, sheet: GameFile | None, copy: GameFile | None) -> None:
        self._game, self._sheet, self._copy = game, sheet, copy
        self._named = {each.path: each for each in (sheet, copy) if each}
        self._saved = to_pgn(game) if sheet else None

    def save(self) -> None:
        """A failure is told, and the game goes on: the next save may work, or `save FILE`."""
        try:
            if self._sheet and not self._sheet.is_ours():
                notify(f"Something else changed {self._sheet.path}: going on in a new file.")
                self._sheet = None
            self._sheet = self._sheet or new_sheet()
            self._named[self._sheet.path] = self._sheet
            self._saved = self._sheet.write(self._game)
        except InputError as error:
            notify(f"The game is not saved: {error}. `save FILE` writes it elsewhere.")
        try:
            if self._copy:
                self._copy.write(self._game)
        except InputError as error:
            notify(f"The copy is not saved: {error}.")

    def save_as(self, name: str) -> None:
        """With no name, in the usual place. Raises `InputError`."""
        if not name:
            self.save()
            self._tell_if_saved()
            return
        try:
            path = Path(name.strip("\"'")).expanduser().absolute()
        except RuntimeError:
            raise InputError(f"There is no home folder for {name}") from None
        self._named.setdefault(path, GameFile(path)).write(self._game)
        _tell(path)

    def finish(self) -> None:
        """The last word, however the player leaves."""
        game = self._game
        if game.plies and self._saved != to_pgn(game):
            self.save()
        if self._tell_if_saved():
            if not game.ending:
                print("`tabiya play --resume` goes on with it.")
        elif game.plies:
            print(f"The game could not be saved, so here it is:\n\n{to_pgn(game)}")

    def _tell_if_saved(self) -> bool:
        if self._sheet is None or self._saved != to_pgn(self._game):
            return False
        _tell(self._sheet.path)
        return True


def _tell(path: Path) -> None:
    print(printable(f"The game is saved in {quoted(str(path))}"))
