"""The shortest list of events that breaks a builder, told in words."""

import json
import re
from typing import NamedTuple

from tutorial.labs.events import Event
from tutorial.labs.faults import Fault, quoted, say
from tutorial.labs.outcomes import Raised
from tutorial.rules import Report
from tutorial.rules.values import Json, JsonObject


class Line(NamedTuple):
    method: str
    call: str  # as code, shortened
    words: str


class Story(NamedTuple):
    events: tuple[Event, ...]  # it broke at the last
    fault: Fault
    requests: list[JsonObject]  # the last is the one that broke; empty if no request did
    report: Report  # on those requests
    error: Raised | None
    job: JsonObject  # with which a runner plays these events alone

    @property
    def tags(self) -> set[str]:
        """What a lab can recognise an expected mistake by."""
        fault = self.fault
        named = {fault.name, *(fault.params.get(name, "") for name in ("what", "field", "name"))}
        named |= {f"in-{fault.params['found']}"} if "found" in fault.params else set()
        named |= {fault.finding.rule} if fault.finding else set()
        return (named | {f"after-{event.method}" for event in self.events}) - {""}

    def problem(self, lang: str) -> str:
        return self.fault.problem(lang)

    def lines(self, lang: str, language: str = "python") -> list[Line]:
        return [Line(event.method, _call(event, language), say(f"event-{event.method}", lang)) for event in self.events]

    def text(self, lang: str, language: str = "python") -> str:
        """For a terminal."""
        calls = (f"{line.call:<60}  {line.words}" for line in self.lines(lang, language))
        lines = [f"{number:3}. {call}" for number, call in enumerate(calls, 1)]
        where = f"{quoted(self.fault.path)}: " if self.fault.path else ""
        lines += ["", where + self.problem(lang)]
        if self.error and self.error.line:
            lines.append(say("at-line", lang, line=self.error.line))
        if (finding := self.fault.finding) and self.fault.name != "keys-moved":  # which gives its own remedy
            lines.append(f"{finding.remedy(lang)} ({finding.rule})")
        return "\n".join(lines)


def method_name(method: str, language: str) -> str:
    return method if language == "python" else re.sub("_(.)", lambda found: found[1].upper(), method)


def _call(event: Event, language: str) -> str:
    restart = f"save(); {'' if language == 'python' else 'new '}Builder({{}}).load(saved)"
    if event.method == "restart":
        return restart.format("start")
    call = f"{method_name(event.method, language)}({', '.join(map(_argument, event.args))})"
    return f"{restart.format('changed')}; {call}" if event.start else call


def _argument(value: Json) -> str:
    if isinstance(value, str):
        return json.dumps(value if len(value) <= 60 else f"{value[:59]}…", ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(_argument, value))}]"
    if value.get("type") == "thinking" and not value["thinking"]:
        return '<thinking "">'
    return f"<{' '.join(filter(None, (value.get('type', 'tool'), value.get('id') or value.get('name'))))}>"
