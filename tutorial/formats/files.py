"""Files and folders on disk, opened one at a time as the sources of a log."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import IO, NamedTuple

from tutorial.formats.errors import ReadError
from tutorial.formats.phrases import say

# A name with no ending counts, as in CloudWatch's exports, and so does that of a rotated log. JavaScript reads it too.
LOG_NAME = r"[^.]+(?:\.gz)?|[^.].*\.(?:json|jsonl|ndjson|har|ya?ml|log|txt)(?:[.-][\d_-]+)?(?:\.gz)?"


class Source(NamedTuple):
    name: str
    file: IO[bytes]
    is_from_folder: bool = False  # nobody chose it, so it may well hold no request
    is_live: bool = False  # each request is wanted as it arrives, so none waits for the end of its passage


class FileError(ReadError):
    """A file that the system would not hand over."""

    def __init__(self, name: str, reason: str | None) -> None:
        super().__init__("file")
        self.name, self.reason = name, reason

    def message(self, lang: str = "en") -> str:
        return say("cannot-open", lang, reason=self.reason)


def may_be_a_log(name: str) -> bool:
    return re.fullmatch(LOG_NAME, name, re.IGNORECASE) is not None


def files_in(folder: str) -> list[str]:
    """The logs at any depth, by name, with 2 before 10. Hidden files and folders are left out."""

    def refuse(error: OSError) -> None:
        raise FileError(error.filename, error.strerror)

    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += (os.path.join(parent, name) for name in names if may_be_a_log(name))  # noqa: PTH118
    return sorted(filter(os.path.isfile, found), key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(24), path))


def is_folder(name: str) -> bool:
    return name != "-" and os.path.isdir(name)  # noqa: PTH112


def open_paths(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Source]:
    """Each file, and the files of each folder. `-` is standard input."""
    for given in (os.fspath(path) for path in paths):
        is_from_folder = is_folder(given)
        names = files_in(given) if is_from_folder else [given]
        if not names:
            raise EmptyFolderError(given, None)
        for name in names:
            try:
                opened = nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb")  # noqa: PTH123, SIM115
            except OSError as error:
                raise FileError(name, error.strerror) from None
            with opened as file:
                yield Source(name, file, is_from_folder)


class EmptyFolderError(FileError):
    def message(self, lang: str = "en") -> str:
        return say("empty-folder", lang)
