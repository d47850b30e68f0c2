"""Rebuilds data/starter.pgn.zst from the GNU Chess book collection.

    python tools/pack_starter.py gnuchess-book-1.02.pgn.xz

The result is ordinary PGN, without move numbers to save room, so first use needs no reader of its
own. Of each set of copies it keeps the longest game, under the fullest tags.
"""

import argparse
import lzma
import math
import re
import sys
from collections import Counter
from collections.abc import Hashable
from functools import cache
from pathlib import Path

from tidy_names import NameTidier

from tabiya.casebase import _native
from tabiya.casebase.game import Game
from tabiya.casebase.importing.duplicates import (
    NEARLY_ALL,
    GamesByKey,
    are_told_apart,
    same_game,
    same_occasion,
)
from tabiya.casebase.importing.first_use import STARTER_FILE
from tabiya.casebase.pgn.read import read_pgn_text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

#: The collection credits some games to the wrong players and years, so this many positions in
#: common decide alone. An import is more careful: there a wrong guess would lose a user's game.
MOVES_DECIDE = 54

#: The share of their positions that two copies with a slip in them keep: if they are short, if
#: they are not, and if they also have the same length.
SHORT_SLIP, SLIP, EARLY_SLIP = 0.9, 0.7, 0.4

LEVEL = 22
WINDOW_LOG = 25


def same_in_collection(one: Game, other: Game) -> bool:
    shared, contained = _native.overlap(None, one.moves, other.moves)
    plies = min(one.plies, other.plies)
    if shared * plies >= MOVES_DECIDE and (contained or shared >= NEARLY_ALL):
        return True
    if not are_told_apart(one, other) and same_occasion(one, other):
        equally_long = abs(one.plies - other.plies) <= 2
        enough = SHORT_SLIP if plies < MOVES_DECIDE else EARLY_SLIP if equally_long else SLIP
        if shared >= enough:
            return True
    # Rounds and days are unreliable here too.
    undated = [game.with_tags({"Date": str(game.year or "")}) for game in (one, other)]
    return same_game(*undated)


def keys_in_collection(game: Game) -> tuple[Hashable, ...]:
    """A slip or a cut can change both stored keys, so games are also filed by who played when."""
    return game.middle_key, game.final_key, (game.white[:3], game.black[:3], game.year)


def distinct(games: list[Game]) -> list[Game]:
    """In their first order."""
    by_key = GamesByKey(same_in_collection, keys_in_collection, crowd=math.inf)
    for number, game in sorted(enumerate(games), key=lambda entry: -entry[1].plies):
        copies = by_key.copies_of(game)
        if not copies:
            by_key.put(number, game)
        elif (
            fullness(game) > fullness(kept := by_key.games[copies[0]])
            and game.result == kept.result
        ):
            by_key.games[copies[0]] = kept.with_tags(game.tags)
    return [game for _, game in sorted(by_key.games.items())]


def fullness(game: Game) -> int:
    return sum(
        len(re.sub(r"\W", "", game.tags[name])) for name in ("White", "Black", "Date", "Round")
    )


def packed_text(game: Game) -> str:
    tags = "".join(
        f'[{name} "{value.replace(chr(92), "/").replace(chr(34), chr(39))}"]\n'
        for name, value in game.tags.items()
        if name != "PlyCount"
    )
    moves = " ".join(_native.san_moves(None, game.moves)).replace("+", "").replace("#", "")
    return f"{tags}\n{moves} {game.result}\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).parents[1] / "data" / STARTER_FILE
    )
    options = parser.parse_args()

    # Its few accented letters are in a DOS code page.
    entries = read_pgn_text(lzma.decompress(options.collection.read_bytes()).decode("cp850"), "")
    games = [entry for entry in entries if isinstance(entry, Game)]
    print("unusable:", dict(Counter(e.reason for e in entries if not isinstance(e, Game))))

    tidy = cache(NameTidier(name for game in games for name in (game.white, game.black)).tidy)
    for i, game in enumerate(games):
        white, black = tidy(game.white), tidy(game.black)
        games[i] = game._replace(white=white, black=black).with_tags(
            game.tags | {"White": white, "Black": black}
        )
    kept = distinct(games)

    settings: dict[int, int] = {
        zstd.CompressionParameter.compression_level: LEVEL,
        zstd.CompressionParameter.window_log: WINDOW_LOG,
        zstd.CompressionParameter.checksum_flag: True,
    }
    size = options.out.write_bytes(
        zstd.compress("".join(map(packed_text, kept)).encode(), options=settings)
    )
    print(
        f"{len(entries)} read, {len(games) - len(kept)} duplicates, {len(kept)} kept, {size} bytes"
    )


if __name__ == "__main__":
    main()
