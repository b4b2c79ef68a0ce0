"""Has each text arrived, once and in its channel? The texts come from the scenario, so no meaning is guessed."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tutorial.labs.events import Event
from tutorial.labs.faults import Fault, quoted
from tutorial.rules.request import Request


class Kind(NamedTuple):
    goal: str
    channels: tuple[str, ...]  # the first is the one to suggest
    outlives_summary: bool = False


_OPERATOR = ("system", "prompt")
KINDS = {
    "user": Kind("user", ("user",)),
    "tool_result": Kind("results", ("result",)),
    "notice": Kind("notices", _OPERATOR, outlives_summary=True),
    "released": Kind("notices", _OPERATOR, outlives_summary=True),
    "date_changed": Kind("date", (*_OPERATOR, "user"), outlives_summary=True),
    "remind_once": Kind("reminders", ("reminder",)),
    "page_fetched": Kind("pages", ("result",)),
}


class Passage(NamedTuple):
    """A text that Claude reads."""

    channel: str
    text: str
    path: str
    call_id: str = ""


def passages(request: Request) -> list[Passage]:
    found = []
    for block in request.blocks():
        message = request.messages[block.message] if block.message >= 0 else None
        if block.type == "tool_result":
            parts = (part.text or str(part.raw) for part in block.parts)
            found += [Passage("result", text, block.path, block.string("tool_use_id")) for text in parts]
        elif message is None:
            found.append(Passage("prompt", block.text, block.path))
        elif block.text and not request.is_cleared(message):
            found.append(Passage("reminder" if message.turn_scoped else message.role, block.text, block.path))
    return found


class Arrivals:
    """The texts that a builder has been given so far."""

    def __init__(self) -> None:
        self._given: list[Event] = []
        self._sent = 0  # how many of them an earlier request had to hold
        self._being_summarised: Counter[str] = Counter()
        self._summarised: Counter[str] = Counter()
        self._summaries = 0
        self._has_new_summary = False

    def note(self, event: Event) -> None:
        if event.method in KINDS:
            self._given.append(Event(event.method, event.args))
        elif event.method == "summary_ready":
            self._summarised += self._being_summarised
            self._summaries += 1
            self._has_new_summary = True
        elif event.method == "request":
            self._sent, self._has_new_summary = len(self._given), False

    def note_summary_request(self, request: Request) -> None:
        """The builder chooses how much is summarised."""
        read = "\n".join(passage.text for passage in passages(request))
        self._being_summarised = Counter({event.args[-1]: read.count(event.args[-1]) for event in self._given})

    def faults(self, request: Request) -> Iterator[Fault]:
        read = passages(request)
        newer = self._given[self._sent :]
        times = Counter(event.args[-1] for event in self._given)
        for event in dict.fromkeys(self._given):
            yield from self._of_text(request, read, event, times[event.args[-1]], is_new=event in newer)
        whole = "\n".join(passage.text for passage in read)
        for method in ("user", "notice", "date_changed"):
            ordered = self._given if method == "date_changed" else newer
            yield from _out_of_order(whole, [event for event in ordered if event.method == method])

    def _of_text(
        self, request: Request, read: list[Passage], event: Event, times: int, *, is_new: bool
    ) -> Iterator[Fault]:
        kind, text = KINDS[event.method], event.args[-1]
        channels = kind.channels
        least = most = times
        if channels[0] in ("system", "reminder") and request.model and request.model.system_messages != "yes":
            channels = ("user", *channels)  # and there a reminder never clears
        elif event.method == "remind_once" and not is_new:
            least = most = 0
        if kind.outlives_summary:
            most += times * self._summaries  # it may be restated after each
            least = max(1, least - self._summarised[text])  # and once is enough, however often it was given
            is_outdated = event.method == "date_changed" and event != self._latest(event.method)
            least = 0 if self._summaries and is_outdated else least
        else:
            least, most = (max(0, each - self._summarised[text]) for each in (least, most))

        found = [passage for passage in read if text in passage.text for _ in range(passage.text.count(text))]
        params = {"what": event.method, "text": quoted(text, 60)}
        if stray := next((passage for passage in found if passage.channel not in channels), None):
            where = stray.channel if stray.channel in (*_OPERATOR, "user", "result", "reminder") else "assistant"
            yield Fault(kind.goal, "channel", params | {"found": where, "wanted": channels[0]}, stray.path)
        elif len(found) > most:
            is_covered = self._summarised[text] and self._has_new_summary and not kind.outlives_summary
            goal, name = ("summary", "summarised") if is_covered else (kind.goal, "doubled" if most else "lingers")
            yield Fault(goal, name, params, found[-1].path)
        elif len(found) < least:
            yield self._absence(kind, text, is_new=is_new)._replace(params=params)
        elif event.method == "tool_result" and found and found[0].call_id != event.args[0]:
            yield Fault(kind.goal, "other-call", params | {"id": event.args[0]}, found[0].path)

    def _absence(self, kind: Kind, text: str, *, is_new: bool) -> Fault:
        if kind.outlives_summary and self._summarised[text]:
            return Fault(kind.goal, "forgotten")
        if self._has_new_summary and not is_new:
            return Fault("summary", "not-kept")
        return Fault(kind.goal, "missing" if is_new else "gone")

    def _latest(self, method: str) -> Event:
        return next(event for event in reversed(self._given) if event.method == method)


def _out_of_order(whole: str, events: list[Event]) -> Iterator[Fault]:
    """Where a text comes more than once, its last place counts."""
    latest_first = [event for event in dict.fromkeys(reversed(events)) if event.args[-1] in whole]
    for later, earlier in pairwise(latest_first):
        if whole.rfind(later.args[-1]) < whole.rfind(earlier.args[-1]):
            params = {"what": later.method, "text": later.args[-1], "earlier": earlier.args[-1]}
            yield Fault(KINDS[later.method].goal, "order", params)
