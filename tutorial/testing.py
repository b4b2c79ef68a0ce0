"""Assertions for your own tests. They need no key, no network and no Django."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tutorial.formats import Log
from tutorial.formats.files import Source, open_paths
from tutorial.formats.overview import CheckedLog, Overview
from tutorial.formats.reader import as_file
from tutorial.formats.shapes import is_message
from tutorial.formats.terminal import fails, skipped_line
from tutorial.labs import Result, Suite, goal_label, play
from tutorial.labs.events import METHODS
from tutorial.labs.faults import say
from tutorial.labs.scenarios import usual_start
from tutorial.labs.subjects import Subject, subject
from tutorial.labs.suite import GATEWAY_FEATURES
from tutorial.rules import Report, check
from tutorial.rules.ignoring import known_rules

_THOROUGH: dict[str, Any] = {"longest": 32, "rounds": 20}  # a test may take longer than a lab's Run button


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

    `requests` is the requests in the order sent, one request, or the `Path` of a log or a folder. Content blocks
    may be the SDK's own objects. With `strict`, an uncertain request or a lost cache fails too.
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


def assert_builder(
    builder: Callable[..., object] | os.PathLike[str],
    *,
    seed: int = 0,
    runs: int = 100,
    start: Mapping[str, object] | None = None,
    betas: Iterable[str] | None = None,
    redacted: bool = False,
    ignore: Iterable[str] = (),
    lang: str = "en",
) -> Result:
    """Play `runs` scenarios to a message builder, and fail with the shortest list of events that breaks it.

    `builder` is a class, or the `Path` of a TypeScript file that exports `Builder`. It gets only the events that it has
    a method for. docs/labs.md describes the methods and the options.
    """
    __tracebackhide__ = True
    given, ignored = dict(start or {}), known_rules(ignore)
    with subject(builder) as tested:
        methods = tested.methods(usual_start(lang) | given)
        for method in ("notice", "tool_result", *(("save", "load") if methods & {"save", "load"} else ())):
            if method not in methods:
                warnings.warn(say("untested", lang, method=method), stacklevel=2)
        features = {feature for feature, needed in METHODS.items() if methods.issuperset(needed)}
        suite = Suite(
            features=frozenset(features | ({"redacted_thinking"} if redacted else set())),
            start=given,
            runs=runs,
            betas=None if betas is None else _names(betas),
            ignore=ignored,
            **_THOROUGH,
        )
        return _assert_passes(tested, suite, seed, lang)


def assert_gateway(
    forward: Callable[..., object] | os.PathLike[str],
    *,
    seed: int = 0,
    runs: int = 100,
    ignore: Iterable[str] = (),
    lang: str = "en",
) -> Result:
    """Like `assert_builder`, for a function from a caller's `{"headers", "body"}` to the request that goes out."""
    __tracebackhide__ = True
    features, ignored = frozenset(GATEWAY_FEATURES), known_rules(ignore)
    with subject(forward) as tested:
        suite = Suite(features=features, gateway=True, runs=runs, ignore=ignored, **_THOROUGH)
        return _assert_passes(tested, suite, seed, lang)


def _assert_passes(tested: Subject, suite: Suite, seed: int, lang: str) -> Result:
    __tracebackhide__ = True
    result = play(suite, seed, tested.run, lang)
    if not (story := result.story):
        return result
    unmet = [say("unmet", lang, goal=goal_label(goal, lang)) for goal, met in result.goals.items() if met is False]
    lines = [say("shortest", lang, seed=seed), "", story.text(lang, tested.language), "", *unmet]
    raise AssertionError("\n".join(lines)) from tested.exception(story.error)


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _as_files(given: object) -> Iterator[Source]:
    if isinstance(given, os.PathLike):
        os.stat(given)  # noqa: PTH116 - a wrong path raises what it does anywhere else
        yield from open_paths([given])
    elif isinstance(given, str | bytes):
        yield Source("", as_file(given))


def _listed(given: Any) -> Iterable[object]:
    is_one = isinstance(given, Mapping) or (isinstance(given, Sequence) and any(map(is_message, given)))
    return [given] if is_one else given
