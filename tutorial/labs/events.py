"""What happens to a builder, and the orders in which it can happen."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tutorial.labs.texts import texts
from tutorial.rules.values import Json, JsonObject

REQUESTS = ("request", "summary_request")  # the methods that return one
# What a suite can add to a plain chat, with the methods that a builder needs for it.
METHODS = {
    "tool_result": ("tool_result",),
    "notice": ("notice",),
    "date_changed": ("date_changed",),
    "remind_once": ("remind_once",),
    "page_fetched": ("page_fetched",),
    "tool_added": ("tool_added",),
    "tool_removed": ("tool_removed",),
    "summary": ("summary_request", "summary_ready"),
    "restart": ("save", "load"),
    "released": ("save", "load", "released"),
}


class Event(NamedTuple):
    method: str
    args: tuple[Json, ...] = ()
    start: JsonObject | None = None  # what a release gives to new builders

    def to_dict(self) -> JsonObject:
        return {"method": self.method, "args": list(self.args)} | ({"start": self.start} if self.start else {})


class Scenario(NamedTuple):
    start: JsonObject
    events: tuple[Event, ...]
    lang: str  # of its texts

    @property
    def requests(self) -> list[int]:
        """The numbers of the events that return a request."""
        return [number for number, event in enumerate(self.events) if event.method in REQUESTS]


class Moment:
    """Where a conversation stands, which decides what can happen next."""

    def __init__(self, start: JsonObject) -> None:
        self.declared = {tool.get("name") for tool in start.get("tools", ()) if not tool.get("defer_loading")}
        self.tools = set(self.declared)
        self.has_begun = False
        self.awaits_reply = False
        self.awaits_summary = False
        self.is_due = False  # there is something for Claude to answer
        self.is_summarised = True  # no request has gone out since the last summary
        self.open_calls: set[str] = set()
        self._notices: list[str] = []
        self._notices_sent = 0

    def allows(self, event: Event) -> bool:
        match event.method:
            case "user":
                return not self.awaits_reply
            case "notice":  # one comes again only if it says something new, so a builder may drop a mere echo
                return event.args[0] not in self._notices[self._notices_sent :] + self._notices[-1:]
            case "request":
                return self.is_due and not self.open_calls
            case "reply":
                return self.awaits_reply
            case "tool_result":
                return event.args[0] in self.open_calls
            case "tool_added":
                return event.args[0]["name"] not in self.tools
            case "tool_removed":
                return event.args[0] in self.tools
            case "summary_request":
                busy = self.is_due or self.awaits_reply or self.open_calls or self.awaits_summary
                return not (busy or self.is_summarised)
            case "summary_ready":
                return self.awaits_summary
        return self.has_begun or event.method != "released"

    def advance(self, event: Event) -> None:
        match event.method:
            case "user":
                self.is_due = True
            case "notice":
                self._notices.append(event.args[0])
            case "request":
                self._notices_sent = len(self._notices)
                self.has_begun, self.awaits_reply, self.is_due, self.is_summarised = True, True, False, False
            case "reply":
                self.awaits_reply = False
                self.open_calls = {block["id"] for block in event.args[0] if block["type"] == "tool_use"}
            case "tool_result":
                self.open_calls.remove(event.args[0])
                self.is_due = True
            case "tool_added":
                self.tools.add(event.args[0]["name"])
            case "tool_removed":
                self.tools.remove(event.args[0])
            case "summary_request":
                self.awaits_summary = self.is_summarised = True
            case "summary_ready":
                self.awaits_summary = False


def possible_part(scenario: Scenario, numbers: Iterable[int]) -> dict[int, Event]:
    """Those events, by number, less any that cannot happen without the others. The last returns a request."""
    chosen = [(number, scenario.events[number]) for number in numbers]
    answered = {event.args[0] for _, event in chosen if event.method == "tool_result"}
    moment, kept = Moment(scenario.start), {}
    for number, event in chosen:
        if event.method == "reply":
            event = Event("reply", (_without_other_calls(event.args[0], answered, scenario.lang),))
        if moment.allows(event):
            moment.advance(event)
            kept[number] = event
    last = max((number for number, event in kept.items() if event.method in REQUESTS), default=-1)
    return {number: event for number, event in kept.items() if number <= last}


def _without_other_calls(content: Sequence[JsonObject], answered: set[str], lang: str) -> list[JsonObject]:
    blocks = [block for block in content if block["type"] != "tool_use" or block["id"] in answered]
    if not blocks or blocks[-1]["type"] not in ("text", "tool_use"):  # no reply ends in thinking
        blocks.append({"type": "text", "text": texts(lang)["no_call"].format(id=content[-1]["id"])})
    return blocks


def with_tool_changes(scenario: Scenario) -> Scenario:
    """Give each summary the tool changes of the messages that it covers, as the API does."""
    declared, events = Moment(scenario.start).declared, []
    changes: list[JsonObject] = []
    sent = covered = 0
    for event in scenario.events:
        if event.method in ("tool_added", "tool_removed"):
            changes.append(tool_change(event, declared))
        elif event.method == "request":
            sent = len(changes)
        elif event.method == "summary_request":
            covered = sent
        elif event.method == "summary_ready" and covered:
            event = Event(event.method, (event.args[0] | {"tool_changes": changes[:covered]},))
        events.append(event)
    return scenario._replace(events=tuple(events))


def tool_change(event: Event, declared: set[str]) -> JsonObject:
    """The block for a `tool_added` or a `tool_removed`."""
    if event.method == "tool_removed":
        return {"type": "tool_removal", "tool": {"type": "tool_reference", "name": event.args[0]}}
    tool = event.args[0]
    if tool["name"] in declared:
        return {"type": "tool_addition", "tool": {"type": "tool_reference", "name": tool["name"]}}
    return {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": tool}}
