"""What the API holds of a thread, as the rule module rebuilt it, for the pages that draw and compare requests."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from tutorial.builder.strip import Strip, draw
from tutorial.rules import CheckOptions, Replay, RequestReport
from tutorial.rules.envelope import open_envelope
from tutorial.rules.log import LogEntry
from tutorial.rules.paths import HELD
from tutorial.rules.threads.link import CREATE_ONLY, is_continuation
from tutorial.rules.values import JsonObject, as_list


class HeldThreads:
    def __init__(self, requests: Sequence[Any], options: CheckOptions) -> None:
        self._requests = requests
        self._entries: list[LogEntry] = []
        if any(is_continuation(open_envelope(request).body) for request in requests):
            with closing(Replay(**options)) as replay:
                self._entries = [position.entry for position in replay.place(requests)]

    def held(self, place: int) -> JsonObject | None:
        """The `tools`, `system` and `messages` that come before those of a continuation, if all are known."""
        entry = self._entries[place] if self._entries else None
        if entry is None or entry.thread is None or not (entry.thread.continues and entry.thread.is_whole):
            return None
        head = {name: entry.envelope.body[name] for name in CREATE_ONLY if name in entry.envelope.body}
        messages = entry.messages[: entry.thread.held]
        return head | {"messages": [each.message.value for each in messages]}

    def is_known(self, place: int) -> bool:
        """Whether all that the model reads in a request is."""
        link = self._entries[place].thread if self._entries else None
        return link is None or link.is_whole

    def whole(self, place: int) -> Any:
        """A request with all that the model reads, and without `thread`, which differs every time."""
        opened, held = open_envelope(self._requests[place]), self.held(place)
        if not self._entries or "thread" not in opened.body:
            return self._requests[place]
        body = {name: value for name, value in opened.body.items() if name != "thread"}
        if held:
            body |= held | {"messages": held["messages"] + as_list(body.get("messages"))}
        return {"headers": opened.headers, "body": body}

    def strip(self, place: int, report: RequestReport) -> Strip | None:
        held = self.held(place)
        return draw(held, _of_held_part(report, len(held["messages"])), id="held") if held else None


def _of_held_part(report: RequestReport, count: int) -> RequestReport:
    def reach(path: str | None) -> str | None:
        """What reaches into the request's own messages covers all of these."""
        return path and (path.removeprefix(HELD) if path.startswith(HELD) else f"messages.{count}")

    cache = report.cache._replace(
        first_change=None,
        breakpoints=tuple(path.removeprefix(HELD) for path in report.cache.breakpoints if path.startswith(HELD)),
        read_through=reach(report.cache.read_through),
        written_through=reach(report.cache.written_through),
    )
    blocks = [
        each._replace(path=each.path.removeprefix(HELD)) for each in report.thinking if each.path.startswith(HELD)
    ]
    return report._replace(findings=[], cache=cache, thinking=blocks)
