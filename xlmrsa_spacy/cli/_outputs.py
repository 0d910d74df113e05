"""Checks, made before any work, that writing an output loses nothing."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ._earlier import Recognizer, pipeline_with

Force = Annotated[
    bool,
    typer.Option("--force", help="Overwrite an output that is read-only or not from this command."),
]


def refuse_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    """Raise if `output` is, by any name or link, one of the inputs."""
    if output and any(_same(output, path) for path in inputs):
        raise InputError(f"{output} is also an input, and would be overwritten. Give another name.")


def _same(first: Path, second: Path) -> bool:
    """An input may be a file that the same command has yet to write."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()


def check_output(path: Path | None, is_ours: Recognizer, *, force: bool) -> None:
    """Raise unless the file is new, is empty, or is a writable earlier output of the command."""
    if path is None:
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder, a pipe or a device. Give the name of a file.")
    _check_folder_access(path.resolve().parent)
    if force or not path.exists():
        return
    _refuse_read_only(path)
    if path.stat().st_size and not _recognized(path, is_ours):
        raise InputError(
            f"{path} exists, and is not an earlier output of this command. Give another name, or "
            "add --force to replace it."
        )


def check_new_output(path: Path, *, force: bool) -> None:
    """For a file that people edit, so that even the command's own earlier output is kept."""
    check_output(path, lambda _: True, force=force)
    if not force and path.exists() and path.stat().st_size:
        raise InputError(
            f"{path} exists, and may hold someone's corrections. Give another name, or add --force "
            "to replace it."
        )


def check_pipeline_folder(folder: Path, *, force: bool, factory: str = "xlmrsa") -> None:
    """Raise unless `folder` is new, is empty or holds a writable pipeline that was saved before.

    factory: How the name of one of its components' factories must start.
    """
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the new pipeline.")
    _check_folder_access(folder.resolve())
    if force:
        return
    if any(folder.glob("*")) and not _recognized(folder, pipeline_with(factory)):
        raise InputError(
            f"{folder} is not empty and is not a saved pipeline of this kind. Name a new folder, "
            "or add --force to write into it."
        )
    for path in filter(Path.is_file, folder.rglob("*")):
        _refuse_read_only(path)


def _recognized(path: Path, is_ours: Recognizer) -> bool:
    try:
        return is_ours(path)
    except Exception:  # Each library has its own errors for a file that is not of its kind.
        return False


def _refuse_read_only(path: Path) -> None:
    # Root may write anything, but its owner has still asked for the file to be left alone.
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only. Give another name, or add --force to replace it.")


def _check_folder_access(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write in {nearest}, which is not a writable folder.")
