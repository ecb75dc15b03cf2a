import pytest

from rules.files import replace_atomically, write_atomically


def test_a_failed_write_keeps_the_old_content_and_leaves_no_temporary_file(tmp_path):
    path = tmp_path / "game.txt"
    write_atomically(path, "old")
    with pytest.raises(UnicodeError):
        write_atomically(path, "new \ud800")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_the_new_content_appears_only_when_the_block_ends(tmp_path):
    path = tmp_path / "trace.mp4"
    path.write_bytes(b"old")
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(b"new")
        assert (temporary_path.suffix, path.read_bytes()) == (".mp4", b"old")
    assert path.read_bytes() == b"new"
