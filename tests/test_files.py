import os

import pytest

from rulewright import RulewrightError
from rulewright.files import write_whole


def test_creates_then_replaces_through_a_link_and_keeps_permissions(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    write_whole(file, b"old")
    file.chmod(0o640)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert link.is_symlink()
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RulewrightError, match="No space left"):
        write_whole(file, b"new")
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(file, b"old")]


def test_refuses_what_is_locked_or_not_a_file(tmp_path):
    (file := tmp_path / "file").write_bytes(b"old")
    file.chmod(0o444)
    os.mkfifo(pipe := tmp_path / "pipe")
    for path, reason in [(file, "read-only"), (pipe, "ordinary"), (file / "x", "Not a directory")]:
        with pytest.raises(RulewrightError, match=reason):
            write_whole(path, b"new")
    assert file.read_bytes() == b"old"
