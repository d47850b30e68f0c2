import gzip

import pytest
from support import INPUTS, tabiya_cases
from systems import IS_WINDOWS

from tabiya import InputError
from tabiya.common.files import replacing, write_output

CONTENTS = {
    "PGN": '\ufeff% saved\n[Event "x"]\n\n1. e4 *\n'.encode("utf-16-le"),
    "HTML": b"<!DOCTYPE html>\n<html><svg></svg></html>",
    "SVG": b'<?xml version="1.0"?>\n<svg></svg>',
    "backup": (INPUTS / "format-0003.sqlite").read_bytes(),
    "cases": (INPUTS / "lessons.tabiya").read_bytes(),
    "packed": gzip.compress(b"1. e4 *"),
}


@pytest.mark.parametrize("there", CONTENTS)
@pytest.mark.parametrize("kind", ["PGN", "HTML", "SVG"])
def test_an_output_replaces_only_its_own_kind_whatever_the_name(tmp_path, kind, there):
    file = tmp_path / f"out.{kind.lower()}"
    file.write_bytes(CONTENTS[there])
    if kind == there:
        write_output(file, "new", kind)
    else:
        with pytest.raises(InputError, match="left as it is"):
            write_output(file, "new", kind)
    assert file.read_bytes() == (b"new" if kind == there else CONTENTS[there])


def test_sharing_does_not_ask_for_a_backup_to_be_imported(case_base, tmp_path):
    (tmp_path / "keep.tabiya").write_bytes(CONTENTS["backup"])
    with pytest.raises(InputError, match="not a curated file"):
        tabiya_cases("share", tmp_path / "keep.tabiya", "--db", case_base.path)


def test_prose_under_another_name_is_not_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("1. Buy clocks")
    with pytest.raises(InputError, match="not a PGN file"):
        write_output(tmp_path / "notes.txt", "new", "PGN")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "kept"
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(file, "old")]


@pytest.mark.skipif(IS_WINDOWS, reason="its files have no modes")
def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(tmp_path):
    file, link = tmp_path / "private", tmp_path / "link"
    file.touch(mode=0o600)
    link.symlink_to(file)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o600,
        True,
    )
