"""Has each text arrived, once and in its channel? The texts come from the scenario, so no meaning is guessed."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from tutorial.labs.events import Event
from tutorial.labs.faults import Fault, excerpt
from tutorial.labs.reading import mark, occurrences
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


def _holding(text: str, read: list[Passage]) -> list[Passage]:
    """A passage for each time that the text is there."""
    number = mark(text)
    marked = [passage for passage in read if number in passage.text]
    whole = [passage for passage in marked for _ in range(occurrences(text, passage.text))]
    if all(passage in whole for passage in marked):
        return whole
    # It may be spread over neighbouring blocks, cut anywhere or at its line breaks.
    runs = [list(run) for _, run in groupby(read, lambda passage: (passage.channel, passage.call_id))]
    joined = (
        [run[0] for run in runs for _ in range(occurrences(text, joint.join(passage.text for passage in run)))]
        for joint in ("", "\n", "\n\n")
    )
    return max(whole, *joined, key=len)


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
        if event.method in KINDS and event.args[-1]:  # the rules see to it that an empty result answers its call
            self._given.append(Event(event.method, event.args))
        elif event.method == "summary_ready":
            self._summarised += self._being_summarised
            self._summaries += 1
            self._has_new_summary = True
        elif event.method == "request":
            self._sent, self._has_new_summary = len(self._given), False

    def note_summary_request(self, request: Request) -> None:
        """The builder chooses how much is summarised."""
        read = passages(request)
        self._being_summarised = Counter({event.args[-1]: len(_holding(event.args[-1], read)) for event in self._given})

    def faults(self, request: Request) -> Iterator[Fault]:
        read = passages(request)
        newer = self._given[self._sent :]
        times = Counter(event.args[-1] for event in self._given)
        for event in dict.fromkeys(self._given):
            yield from self._of_text(request, read, event, times[event.args[-1]], is_new=event in newer)
        for method in ("user", "notice", "date_changed"):
            ordered = self._given if method == "date_changed" else newer
            yield from _out_of_order(read, [event for event in ordered if event.method == method])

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

        found = _holding(text, read)
        params = {"what": event.method, "text": excerpt(text)}
        if stray := next((passage for passage in found if passage.channel not in channels), None):
            where = stray.channel if stray.channel in (*_OPERATOR, "user", "result", "reminder") else "assistant"
            yield Fault(kind.goal, "channel", params | {"found": where, "wanted": channels[0]}, stray.path)
        elif len(found) > most:
            is_covered = self._summarised[text] and self._has_new_summary and not kind.outlives_summary
            goal, name = ("summary", "summarised") if is_covered else (kind.goal, "doubled" if most else "lingers")
            yield Fault(goal, name, params, found[-1].path)
        elif not found and least and (damaged := next((each for each in read if mark(text) in each.text), None)):
            yield Fault(kind.goal, "damaged", params, damaged.path)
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


def _out_of_order(read: list[Passage], events: list[Event]) -> Iterator[Fault]:
    """Where a text comes more than once, its last place counts."""
    places = {
        event: (number, passage.text.rfind(mark(event.args[-1])))
        for event in events
        for number, passage in enumerate(read)
        if occurrences(event.args[-1], passage.text)
    }
    latest_first = [event for event in dict.fromkeys(reversed(events)) if event in places]
    for later, earlier in pairwise(latest_first):
        if places[later] < places[earlier]:
            params = {"what": later.method, "text": excerpt(later.args[-1]), "earlier": excerpt(earlier.args[-1])}
            yield Fault(KINDS[later.method].goal, "order", params)
