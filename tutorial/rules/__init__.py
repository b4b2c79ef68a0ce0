"""Replay a conversation: will the API accept each request, how much cache survives, which thinking is still valid?

A request is a body, a bare list of messages, or an envelope `{"headers": {...}, "body": {...}}`.
"""

from collections.abc import Iterable

from tutorial.rules.replay import Replay
from tutorial.rules.report import CacheReport, Change, Finding, Report, RequestReport, ThinkingBlock

__all__ = ["CacheReport", "Change", "Finding", "Replay", "Report", "RequestReport", "ThinkingBlock", "check"]


def check(
    requests: Iterable[object],
    *,
    platform: str = "claude-api",
    model: str | None = None,
    betas: Iterable[str] | None = None,
) -> Report:
    """Check requests in the order in which they were sent. `model` replaces each body's; `betas` add to its own."""
    replay = Replay(platform=platform, model=model, betas=betas)
    return Report([replay.send(request) for request in requests])
