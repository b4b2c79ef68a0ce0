"""A line for each request while a pipe is still open. The report at its end is the one that a file would get."""

import io
import os
import stat
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from tutorial.formats.arrivals import arrival_lines
from tutorial.formats.errors import ReadError
from tutorial.formats.files import Source
from tutorial.formats.order import Line
from tutorial.rules import CheckOptions, Replay

_PATIENCE = 0.3  # seconds of waiting for input before what has come is reported
_RECOVERY = 4  # seconds of patience regained for each second of work, so that a busy pipe's short waits never add up
_MOST_WAITING = 200  # requests. Of a longer burst, such as the backlog of a log, only the last are reported early


def _is_a_pipe(file: IO[bytes]) -> bool:
    try:
        mode = os.fstat(file.fileno()).st_mode
    except (OSError, ValueError):
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


class LiveReport:
    """Input that never keeps us waiting, as from `cat`, is not checked twice."""

    def __init__(self, options: CheckOptions, lang: str, output: IO[str]) -> None:
        self._options, self._lang, self._output = options, lang, output
        self._replay: Replay | None = None
        self._waiting: deque[tuple[int, object]] = deque(maxlen=_MOST_WAITING)
        self._told: set[object] = set()
        self._is_live = self.was_interrupted = False

    def watched(self, source: Source) -> Source:
        self._is_live = _is_a_pipe(source.file)
        if not self._is_live:
            return source
        return source._replace(file=io.BufferedReader(_Pipe(source.file, self._report), 1 << 16), is_live=True)

    def following(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Ctrl-C ends a pipe that has no end of its own, and what it brought is still reported."""
        self._replay, self._told = None, set()
        self._waiting.clear()
        try:
            for line in lines:
                if self._is_live and not isinstance(line.content, ReadError):
                    self._waiting.append((line.number, line.content))
                yield line
        except KeyboardInterrupt:
            if self._replay is None:
                raise
            self.was_interrupted = True
        if self._replay:
            self._report()
            print(file=self._output)

    def _report(self) -> None:
        if not self._waiting:
            return
        self._replay = self._replay or Replay(**self._options)
        numbers, requests = zip(*self._waiting, strict=True)
        self._waiting.clear()
        for number, report in zip(numbers, self._replay.send_all(requests), strict=True):
            print(*arrival_lines(number, report, self._lang, self._told), sep="\n", file=self._output, flush=True)


class _Pipe(io.RawIOBase):
    """Calls `on_pause` when the writer has kept it waiting."""

    def __init__(self, file: Any, on_pause: Callable[[], None]) -> None:
        self._file, self._on_pause, self._patience = file, on_pause, _PATIENCE
        self._busy_since = time.monotonic()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._has_input_soon():
            self._on_pause()
            self._patience = _PATIENCE
        data = os.read(self._file.fileno(), len(buffer))
        buffer[: len(data)] = data
        self._busy_since = time.monotonic()
        return len(data)

    def _has_input_soon(self) -> bool:
        if sys.platform == "win32":  # it cannot wait on a pipe, so every read counts as a pause
            return False
        import select

        start = time.monotonic()
        self._patience = min(self._patience + _RECOVERY * (start - self._busy_since), _PATIENCE)
        is_ready = select.select([self._file], [], [], max(self._patience, 0))[0]
        self._patience -= time.monotonic() - start
        return bool(is_ready)
