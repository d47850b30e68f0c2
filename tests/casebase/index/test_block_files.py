from support import pgn_of, random_game

from tabiya.casebase.index import block_files
from tabiya.casebase.pgn.read import read_pgn_text


def test_a_block_that_is_kept_in_memory_is_that_of_its_file(tmp_path):
    text = "".join(pgn_of(random_game(seed, 70)) for seed in range(5))
    built = block_files.build([(i, None, g.moves) for i, g in enumerate(read_pgn_text(text, ""))])
    block_files.write(tmp_path / "block", built)
    mapped, kept = block_files.read(tmp_path / "block").block, block_files.in_memory(built)
    assert mapped.cases.size and list(map(bytes, kept)) == list(map(bytes, mapped))
