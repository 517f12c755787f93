"""A file that is written over stays the file that it was."""

import os
import stat

import pytest

from boundedmind import InputError
from boundedmind.files import writing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.txt").write_text("old")
    return tmp_path / "old.txt"


def write(path):
    with writing(path) as scratch:
        scratch.write_text("new")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_permissions_are_kept_and_never_widened_on_the_way(old, mode):
    old.chmod(mode)
    with writing(old) as scratch:
        scratch.write_text("new")
        assert mode_of(scratch) == 0o600
    assert (old.read_text(), mode_of(old)) == ("new", mode)


def test_a_new_file_has_the_usual_permissions(old):
    write(old.with_name("new.txt"))
    assert mode_of(old.with_name("new.txt")) == mode_of(old)


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write(old)
    assert old.read_text() == "old"


def test_a_link_stays_a_link(old):
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink() and old.read_text() == "new"


def test_an_interrupt_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), writing(old) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]
