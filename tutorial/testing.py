"""An assertion for your own tests. It needs no key, no network and no Django."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tutorial.formats import read, read_file
from tutorial.formats.shapes import is_message
from tutorial.formats.terminal import TextReport, fails
from tutorial.rules import Report, check


def assert_conversation(
    requests: Iterable[object] | os.PathLike[str],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
    strict: bool = False,
    lang: str = "en",
) -> Report:
    """Fail where `midturn check` would, with its report as the message.

    `requests` is the requests in the order sent, one request, or the `Path` of a log. Content blocks may be the
    SDK's own objects. With `strict`, an uncertain request or a lost cache fails too.
    """
    __tracebackhide__ = True
    report = check(_in_order(requests), platform=platform, model=model, betas=betas)
    if not report.requests:
        raise AssertionError("The conversation holds no request, so nothing was checked.")
    if any(fails(request, strict=strict) for request in report.requests):
        raise AssertionError(f"The conversation fails the check.\n\n{TextReport(report.requests, lang=lang)}")
    return report


def _in_order(given: Iterable[object] | os.PathLike[str]) -> Iterable[object]:
    if isinstance(given, os.PathLike):
        with Path(given).open("rb") as file:
            yield from read_file(file)
    elif isinstance(given, str | bytes):
        yield from read(given)
    elif isinstance(given, Mapping) or (isinstance(given, Sequence) and any(map(is_message, given))):
        yield given
    else:
        yield from given
