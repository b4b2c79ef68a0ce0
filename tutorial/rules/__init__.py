"""Replay a conversation: will the API accept each request, how much cache survives, which thinking is still valid?

A request is a body, a bare list of messages, or an envelope `{"headers": {...}, "body": {...}}`.
"""

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, TypedDict, Unpack

from tutorial.rules.collector import seldom_collecting
from tutorial.rules.envelope import grouped
from tutorial.rules.replay import Progress, Replay
from tutorial.rules.report import CacheReport, Change, Finding, Report, RequestReport, ThinkingBlock

if TYPE_CHECKING:
    from tutorial.rules.repair.results import FixResult, Repair

__all__ = [
    "CacheReport",
    "Change",
    "CheckOptions",
    "Finding",
    "FixResult",
    "Repair",
    "Replay",
    "Report",
    "RequestReport",
    "ThinkingBlock",
    "check",
    "fix",
    "repairs",
]


class CheckOptions(TypedDict, total=False):
    platform: str | None  # replaces the one that each request names
    model: str | None  # replaces each body's
    betas: Iterable[str] | None  # add to each request's own
    one_conversation: bool  # the requests are one conversation, unless their ids differ
    ignore: Iterable[str] | None  # ids of rules to leave out of the report, and unrepaired


def check(
    requests: Iterable[object],
    *,
    group_by: str | None = None,
    progress: Progress = iter,
    **options: Unpack[CheckOptions],
) -> Report:
    """Check requests in the order in which they were sent. `group_by` is a dotted path to each one's conversation."""
    with seldom_collecting() as reading, closing(Replay(**options)) as replay:
        return Report(replay.send_all(reading(grouped(requests, group_by)), progress))


def repairs(requests: Iterable[object], *, index: int = -1, **options: Unpack[CheckOptions]) -> list["Repair"]:
    """For each rule that the request at `index` breaks, its repairs or else why there is none."""
    from tutorial.rules.repair.repairer import Repairer

    with seldom_collecting():
        return Repairer(Replay(**options), requests, index).repairs()


def fix(
    requests: Iterable[object],
    *,
    index: int = -1,
    unsafe_fixes: bool = False,
    group_by: str | None = None,
    **options: Unpack[CheckOptions],
) -> "FixResult":
    """Repair one request. Only `unsafe_fixes` may bring back, remove or write text that the model reads."""
    from tutorial.rules.repair.repairer import Repairer

    with seldom_collecting():
        return Repairer(Replay(**options), grouped(requests, group_by), index).fix(unsafe=unsafe_fixes)


def __getattr__(name: str) -> object:
    """A check does not pay for loading the repairs."""
    if name not in ("FixResult", "Repair"):
        raise AttributeError(name)
    from tutorial.rules.repair import results

    return getattr(results, name)
