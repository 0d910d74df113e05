"""Write a file under a name that fits it, or a folder, whole or not at all."""

import glob
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO, NamedTuple

from ..errors import InputError


def check_suffix(path: Path | None, suffix: str) -> None:
    """Raise unless `path`, if one is given, can be written as that kind of file."""
    if path and (path.suffix != suffix or path.is_dir()):
        raise InputError(f"The output {path} must be a file whose name ends in {suffix}.")


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the name `path` only when the block has ended without an error.

    A link is followed, and a file that is replaced passes on its owner and permissions. If the
    finished file cannot take its place, it is kept, and the OSError names it.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    token, before = secrets.token_hex(4), file_version(target)
    partial, finished = target.with_name(f"{target.name}.{token}.partial"), False
    try:
        # Private until it has the old file's permissions, which may be narrower than the default.
        mode = 0o600 if before else 0o666
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            _copy_access(target, partial)
            yield file
        # By name, since a writer may have closed the file.
        with partial.open("rb") as written:
            os.fsync(written)
        try:
            if file_version(target) not in (before, None):
                raise FileExistsError(None, "it was changed in the meantime")
            partial.replace(target)
        except OSError as error:
            finished = True
            with suppress(OSError):
                partial = partial.rename(target.with_stem(f"{target.stem}.{token}"))
            raise OSError(
                f"Cannot replace {path}: {error.strerror}. The finished file is kept as {partial}"
            ) from error
    finally:
        if not finished:
            partial.unlink(missing_ok=True)


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """An empty folder, whose files go to `folder` only when the block has ended without an error.

    They replace those that are there as `whole_file` does, and are likewise kept if they cannot.
    """
    folder.mkdir(parents=True, exist_ok=True)
    staging, finished = Path(mkdtemp(dir=folder, prefix=".partial-")), False
    try:
        yield staging
        try:
            for file in [path for path in staging.rglob("*") if path.is_file()]:
                target = (folder / file.relative_to(staging)).resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                _copy_access(target, file)
                # A link may lead to another drive, where a rename cannot go.
                shutil.move(file, target)
        except OSError as error:
            finished = True
            raise OSError(
                f"Cannot finish {folder}: {error}. The files still to move are kept in {staging}"
            ) from error
    finally:
        if not finished:
            shutil.rmtree(staging)


def remove_partial_files(path: Path) -> None:
    """Remove what `whole_file` had written of `path` when its process was killed."""
    target = path.resolve()
    for partial in target.parent.glob(f"{glob.escape(target.name)}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink(missing_ok=True)


class FileVersion(NamedTuple):
    """Which file has a name, and what tells that it was written to."""

    inode: int
    size: int
    modified: int


def file_version(path: Path) -> FileVersion | None:
    """None if there is no such file."""
    with suppress(FileNotFoundError):
        status = path.stat()
        return FileVersion(status.st_ino, status.st_size, status.st_mtime_ns)
    return None


def _copy_access(old: Path, new: Path) -> None:
    if not old.exists():
        return
    wanted, given = old.stat(), new.stat()
    # Anyone may choose among their own groups, but only root may give a file away.
    with suppress(PermissionError):
        if wanted.st_gid != given.st_gid:
            os.chown(new, -1, wanted.st_gid)
        if wanted.st_uid != given.st_uid:
            os.chown(new, wanted.st_uid, -1)
    # This copies access control lists too. A drive with no permissions, such as FAT, refuses.
    with suppress(PermissionError):
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != wanted.st_gid:
            new.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
