"""An assertion for your own tests. It needs no key, no network and no Django."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from tutorial.formats import Log
from tutorial.formats.overview import CheckedLog, Overview
from tutorial.formats.reader import as_file
from tutorial.formats.shapes import is_message
from tutorial.formats.terminal import fails, skipped_line
from tutorial.rules import Report, check


def assert_conversation(
    requests: Iterable[object] | os.PathLike[str],
    *,
    platform: str | None = None,
    model: str | None = None,
    betas: Iterable[str] | None = None,
    strict: bool = False,
    ignore: Iterable[str] | None = None,
    lang: str = "en",
) -> Report:
    """Fail where `midturn check --one-conversation` would, with its report as the message.

    `requests` is the requests in the order sent, one request, or the `Path` of a log. Content blocks may be the
    SDK's own objects. With `strict`, an uncertain request or a lost cache fails too.
    """
    __tracebackhide__ = True
    log = Log(_as_files(requests))
    given = log if isinstance(requests, os.PathLike | str | bytes) else _listed(requests)
    report = check(given, platform=platform, model=model, betas=betas, one_conversation=True, ignore=ignore)
    if not report.requests:
        raise AssertionError("The conversation holds no request, so nothing was checked.")
    if log.skipped or any(fails(request, strict=strict) for request in report.requests):
        overview = Overview([CheckedLog(None, report.requests)], lang=lang)
        lines = [*(skipped_line(each, lang) for each in log.skipped), overview.text(None)]
        raise AssertionError("The conversation fails the check.\n\n" + "\n".join(lines))
    return report


def _as_files(given: object) -> Iterator[tuple[str, IO[bytes]]]:
    if isinstance(given, os.PathLike):
        with Path(given).open("rb") as file:
            yield os.fspath(given), file
    elif isinstance(given, str | bytes):
        yield "", as_file(given)


def _listed(given: Any) -> Iterable[object]:
    is_one = isinstance(given, Mapping) or (isinstance(given, Sequence) and any(map(is_message, given)))
    return [given] if is_one else given
