"""Replay a conversation: will the API accept each request, how much cache survives, which thinking is still valid?

A request is a body, a bare list of messages, or an envelope `{"headers": {...}, "body": {...}}`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tutorial.rules.replay import Replay
from tutorial.rules.report import CacheReport, Change, Finding, Report, RequestReport, ThinkingBlock

if TYPE_CHECKING:
    from tutorial.rules.mending.repair import Fixed, Repair

__all__ = [
    "CacheReport",
    "Change",
    "Finding",
    "Fixed",
    "Repair",
    "Replay",
    "Report",
    "RequestReport",
    "ThinkingBlock",
    "check",
    "fix",
    "repairs",
]


def check(
    requests: Iterable[object],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
    one_conversation: bool = False,
) -> Report:
    """Check requests in the order in which they were sent. `model` replaces each body's; `betas` add to its own."""
    replay = Replay(platform=platform, model=model, betas=betas, one_conversation=one_conversation)
    return Report([replay.send(request) for request in requests])


def repairs(
    requests: Iterable[object],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
    one_conversation: bool = False,
) -> list["Repair"]:
    """One for each rule that the last request breaks. Each mends the request as given, or says why it cannot."""
    from tutorial.rules.mending.workbench import Workbench

    return Workbench(
        Replay(platform=platform, model=model, betas=betas, one_conversation=one_conversation), requests
    ).repairs()


def fix(
    requests: Iterable[object],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
    one_conversation: bool = False,
) -> "Fixed":
    """Apply every safe repair to the last request."""
    from tutorial.rules.mending.workbench import Workbench

    return Workbench(
        Replay(platform=platform, model=model, betas=betas, one_conversation=one_conversation), requests
    ).fix()


def __getattr__(name: str) -> object:
    """A check does not pay for loading the repairs."""
    if name not in ("Fixed", "Repair"):
        raise AttributeError(name)
    from tutorial.rules.mending import repair

    return getattr(repair, name)
