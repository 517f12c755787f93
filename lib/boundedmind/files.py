"""Writing a file whole or not at all, as the same file that it was before."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from boundedmind.errors import InputError

PRIVATE = 0o600
# The user's umask narrows this, as it does for any new file.
ORDINARY = 0o666
ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH

# The scratch files that are being written now.
_unfinished: set[Path] = set()


def check_writable(path: str | Path) -> Path:
    """Refuse a place where no file can go, before any long computation is spent on it."""
    path = Path(path)
    target = _behind_links(path)
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not os.path.isdir(target.parent):
        folder = target.parent if os.path.islink(path) else path.parent
        raise InputError(f"{path}: the folder {folder} does not exist. Create it first.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} is a device or a pipe. Give the name of an ordinary file.")
    if os.path.exists(path) and _is_read_only(target):
        raise InputError(f"{path} is read-only. Give another name, or make it writable.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"{path}: its folder is read-only. Give a place in another folder.")
    return path


@contextmanager
def writing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, which replaces `path` only if the block succeeds.

    A file that was there keeps its permissions, and a symbolic link keeps pointing at it.
    """
    target = _behind_links(check_writable(path))
    # A rename is atomic only within one file system, so the scratch file lies beside its target.
    scratch = target.with_name(f".boundedmind-{uuid4().hex}")
    _unfinished.add(scratch)
    try:
        scratch.touch(PRIVATE if target.exists() else ORDINARY, exist_ok=False)
        yield scratch
        if target.exists():
            _copy_access(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        scratch.unlink(missing_ok=True)
        _unfinished.discard(scratch)


def discard_unfinished() -> None:
    """Remove every scratch file, in a process that is about to end without unwinding."""
    for scratch in list(_unfinished):
        with suppress(OSError):
            scratch.unlink()


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_read_only(path: Path) -> bool:
    """The system lets an administrator write anything, so the file's own mode is asked too."""
    return not os.access(path, os.W_OK) or not path.stat().st_mode & ANYONE_WRITES


def _copy_access(old: Path, new: Path) -> None:
    """Give a new file the group, the owner and the mode of the old, as far as we may."""
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    shutil.copymode(old, new)
