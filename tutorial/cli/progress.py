"""A progress bar on a terminal, for logs that take long enough to need one."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, TypeVar

from tutorial.formats.errors import MEGABYTE
from tutorial.formats.files import Source, files_in, is_folder, open_paths
from tutorial.formats.phrases import say

_LEAST_BYTES = MEGABYTE // 4  # on disk, where a log may be compressed a hundredfold
_LEAST_REQUESTS = 500
_DELAY = 0.5  # seconds before a bar shows

Item = TypeVar("Item")


def opened_with_progress(paths: Sequence[str], lang: str) -> Iterator[Source]:
    total = _size(paths) if sys.stderr.isatty() else 0
    if total < _LEAST_BYTES:
        yield from open_paths(paths)
        return
    with _bar(None, say("reading", lang), total=total, unit="B", unit_scale=True) as bar:
        for source in open_paths(paths):
            yield source._replace(file=io.BufferedReader(_Counted(source.file, bar), MEGABYTE))


def with_progress(requests: Sequence[Item], lang: str) -> Iterable[Item]:
    if len(requests) < _LEAST_REQUESTS or not sys.stderr.isatty():
        return requests
    bar: Iterable[Item] = _bar(requests, say("checking", lang), unit="")
    return bar


def _bar(items: Iterable[object] | None, label: str, **options: Any) -> Any:
    from tqdm import tqdm

    return tqdm(items, desc=label, delay=_DELAY, leave=False, **options)


def _size(paths: Sequence[str]) -> int:
    """0 if it is not known, as for a pipe."""
    names = [name for path in paths for name in (files_in(path) if is_folder(path) else [path])]
    with suppress(OSError):
        if all(map(os.path.isfile, names)) and "-" not in names:
            return sum(map(os.path.getsize, names))
    return 0


class _Counted(io.RawIOBase):
    def __init__(self, file: IO[bytes], bar: Any) -> None:
        self._file: Any = file
        self._bar = bar

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self._bar.update(size)
        return size
