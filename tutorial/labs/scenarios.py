"""Make a scenario from a seed. Replies are made beforehand, so playing it needs no round trip."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count

from tutorial.labs.events import Event, Moment, Scenario
from tutorial.labs.suite import Suite
from tutorial.labs.texts import texts
from tutorial.rules import facts
from tutorial.rules.values import JsonObject
from tutorial.simulate.signatures import SignatureFields, sign_summary, tag

# Events that may come at any moment.
_INTERRUPTIONS = (
    "notice",
    "remind_once",
    "date_changed",
    "page_fetched",
    "tool_added",
    "tool_removed",
    "restart",
    "released",
)
_MOST_INTERRUPTIONS = 5  # between two requests; many more would put the cache entry out of any builder's reach
_AWKWARD = 0.3  # the share of texts that have several lines, quotes or markup
_EMPTY = 0.12  # the share of tools that print nothing
_SIGNATURE_TAGS = 22  # as long as a short real one, so that a column of 255 characters cuts it
_CALLED = ("read_file", "run_tests")  # never removed, so that any reply may call them
_NEEDS_NO_INPUT = "run_tests"
_PARAMETERS = {"fetch_page": ("url",), "read_file": ("path", "limit"), "run_tests": ("path", "limit")}


def usual_start(lang: str = "en") -> JsonObject:
    return {
        "model": facts.DEFAULT_MODEL,
        "max_tokens": 4096,
        "cache_control": {"type": "ephemeral"},
        "system": texts(lang)["prompt"].strip(),
        "tools": _tools("tools", lang),
    }


def _tools(table: str, lang: str) -> list[JsonObject]:
    tools = []
    for name, description in texts(lang)[table].items():
        names = _PARAMETERS.get(name, ("text",))
        properties = {each: {"type": "integer" if each == "limit" else "string"} for each in names}
        schema = {"type": "object", "properties": properties, "required": [] if name == _NEEDS_NO_INPUT else [names[0]]}
        tools.append({"name": name, "description": description, "input_schema": schema})
    return tools


def scenario(suite: Suite, seed: int, number: int, lang: str = "en") -> Scenario:
    """Number 0 is the happy path, and a sweep for each kind of interruption follows. Of the rest, one in 30 is long."""
    chance = random.Random(f"{seed}:{number}")
    if 0 < number <= len(kinds := _interruptions(suite)):
        return _Sweep(suite, chance, lang, kinds[number - 1]).write(4)
    length = suite.longest if number % 30 == 29 else chance.choice((2, 2, 3, 3, 4, 5))
    return _Author(suite, chance, lang, is_calm=number == 0).write(3 if number == 0 else length)


def _interruptions(suite: Suite) -> list[str]:
    return [*(kind for kind in _INTERRUPTIONS if kind in suite.features), "user"]


class _Author:
    def __init__(self, suite: Suite, chance: random.Random, lang: str, *, is_calm: bool) -> None:
        self._chance, self._is_calm, self._features = chance, is_calm, suite.features
        self._lang, self._texts = lang, texts(lang)
        self._start = usual_start(lang) | suite.start
        if suite.gateway and not is_calm and chance.random() < 0.5:
            strict = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "error"}}
            self._start = self._start | {"thinking": strict}
        self._moment = Moment(self._start)
        self._events: list[Event] = []
        self._numbers = (10_000 + each % 90_000 for each in count(chance.randrange(90_000), 7919))  # all different
        self._today = date(2027, 1, 1) + timedelta(chance.randrange(300))
        self._recent: list[str] = []  # the interruptions since the last request
        # Leaving some kinds out of a scenario makes the others meet more often.
        kinds = _interruptions(suite)
        self._kinds = [kind for kind in kinds if chance.random() < (0.9 if kind in ("notice", "restart") else 0.6)]
        self._rate = 0 if is_calm or not self._kinds else chance.choice((0.3, 0.5, 0.65))

    def write(self, requests: int) -> Scenario:
        for number in range(requests):
            if number:
                self._reply(calls=self._calls(number))
            if not self._moment.is_due:
                if "summary" in self._features and self._asks_for_summary():
                    self._add(Event("summary_request"))
                self._interrupt()
                self._add(self._user())
            self._interrupt()
            self._add(Event("request"))
            self._recent.clear()
        return Scenario(self._start, tuple(self._events), self._lang)

    def _add(self, event: Event) -> None:
        if self._moment.allows(event):
            self._moment.advance(event)
            self._events.append(event)

    def _text(self, kind: str) -> str:
        if self._is_calm or kind not in self._texts["awkward"]:
            return self._numbered(self._chance.choice(self._texts[kind]))
        choices = self._texts["awkward"] if self._chance.random() < _AWKWARD else self._texts
        (lines,) = self._chance.choices((0, 20, 70), (25 if kind == "tool_result" else 100, 4, 1))
        return self._numbered(self._chance.choice(choices[kind])) + self._numbered(self._texts["log_line"]) * lines

    def _numbered(self, text: str) -> str:
        return text.replace("{n}", str(next(self._numbers)))

    def _result(self) -> str:
        return "" if not self._is_calm and self._chance.random() < _EMPTY else self._text("tool_result")

    def _user(self) -> Event:
        said = [event for event in self._events if event.method == "user"]
        repeats = said and not self._is_calm and self._chance.random() < 0.1
        return said[-1] if repeats else Event("user", (self._text("user"),))

    def _notice(self) -> Event:
        """Sometimes one that was sent comes again after another, as when a state changes back."""
        given = [event for event in self._events if event.method == "notice"]
        older = [event for event in given if given.count(event) == 1 and self._moment.allows(event)]
        return older[-1] if older and self._chance.random() < 0.2 else Event("notice", (self._text("notice"),))

    def _calls(self, number: int) -> int:
        if "tool_result" not in self._features:
            return 0
        return number % 2 if self._is_calm else self._chance.choice((0, 0, 0, 1, 1, 2, 2, 3))

    def _reply(self, calls: int) -> None:
        self._interrupt()
        content = self._content(calls)
        self._add(Event("reply", (content,)))
        ids = [block["id"] for block in content if block["type"] == "tool_use"]
        for call_id in self._chance.sample(ids, len(ids)):
            self._interrupt()
            self._add(Event("tool_result", (call_id, self._result())))

    def _content(self, calls: int) -> list[JsonObject]:
        if self._is_calm:
            return [self._thinking(), self._said(), *(self._call() for _ in range(calls))]
        blocks = [self._thinking() for _ in range(self._chance.choice((0, 1, 1, 1, 1, 1, 1, 2)))]
        blocks += [self._said() for _ in range(self._chance.choice((0, 1, 1) if calls else (1, 1, 1, 2)))]
        for number in range(calls):
            if number and self._chance.random() < 0.3:
                blocks.append(self._chance.choice((self._thinking, self._said))())
            blocks.append(self._call())
        return blocks

    def _said(self) -> JsonObject:
        return {"type": "text", "text": self._text("text")}

    def _thinking(self) -> JsonObject:
        # Nobody knows yet what will precede the block, so the replay works that out from the requests.
        signature = SignatureFields("", tag(next(self._numbers), self._today) * _SIGNATURE_TAGS, "", "").signature
        if self._is_calm or self._chance.random() < 0.4:
            return {"type": "thinking", "thinking": self._text("thinking"), "signature": signature}
        if "redacted_thinking" in self._features and self._chance.random() < 0.3:
            return {"type": "redacted_thinking", "data": signature}
        return {"type": "thinking", "thinking": "", "signature": signature}

    def _call(self) -> JsonObject:
        number = next(self._numbers)
        given = {"path": f"src/billing/{number}.py", "limit": 200}  # not in alphabetical order, which the cache notices
        name = self._chance.choice(_CALLED)
        if name == _NEEDS_NO_INPUT and not self._is_calm and self._chance.random() < 0.3:
            given = {}
        return {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": given}

    def _interrupt(self) -> None:
        for kind in self._next_kinds():
            if not (kind == "date_changed" and kind in self._recent):  # a builder may skip a date that never applied
                self._add(self._interruption(kind))
            self._recent.append(kind)
        if self._moment.awaits_summary and self._summary_arrives():
            text = self._text("summary")
            block = {"type": "compaction", "content": text, "signature": sign_summary(tag(text), text)}
            self._add(Event("summary_ready", (block,)))

    def _next_kinds(self) -> Iterator[str]:
        while len(self._recent) < _MOST_INTERRUPTIONS and self._chance.random() < self._rate:
            yield self._chance.choice(self._kinds)

    def _asks_for_summary(self) -> bool:
        return not self._is_calm and self._chance.random() < 0.6

    def _summary_arrives(self) -> bool:
        return self._chance.random() < 0.35

    def _interruption(self, kind: str) -> Event:
        changing = [tool for tool in self._start.get("tools", ()) if tool.get("name") == "edit_file"]
        changing += _tools("later_tools", self._lang)
        match kind:
            case "user":
                return self._user()
            case "notice":
                return self._notice()
            case "remind_once":
                return Event(kind, (self._text(kind),))
            case "date_changed":
                self._today += timedelta(1)
                return Event(kind, (self._today.isoformat(),))
            case "page_fetched":
                return Event(kind, (f"https://example.com/{next(self._numbers)}", self._text(kind)))
            case "tool_added":
                return Event(kind, (self._chance.choice(changing),))
            case "tool_removed":
                present = [tool for tool in changing if tool["name"] in self._moment.tools]
                return Event(kind, (self._chance.choice(present or changing)["name"],))
            case "released":
                return Event(kind, (self._text(kind),), self._next_release())
        return Event(kind)

    def _next_release(self) -> JsonObject:
        """A new line in the prompt and, half the time, the tools in another order."""
        system, line = self._start.get("system", ""), self._numbered(self._texts["release"])
        changed = {
            "system": f"{system}\n\n{line}" if isinstance(system, str) else [*system, {"type": "text", "text": line}]
        }
        if self._start.get("tools") and self._chance.random() < 0.5:
            changed["tools"] = self._start["tools"][::-1]
        return self._start | changed


class _Sweep(_Author):
    """One kind of interruption comes at every moment, so that no builder passes because it never came at a bad one."""

    def __init__(self, suite: Suite, chance: random.Random, lang: str, kind: str) -> None:
        super().__init__(suite, chance, lang, is_calm=False)
        self._kinds = [kind, "restart"] if "restart" in suite.features - {kind} else [kind]

    def _calls(self, number: int) -> int:
        return 2 if number == 1 and "tool_result" in self._features else 0

    def _next_kinds(self) -> Iterator[str]:
        return iter(self._kinds)

    def _asks_for_summary(self) -> bool:
        return True

    def _summary_arrives(self) -> bool:
        """Only after a further turn, which the builder must keep."""
        return not (self._moment.is_summarised or self._moment.awaits_reply)
