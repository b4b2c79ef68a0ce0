"""Grade the requests of one scenario. Verdicts come from the rule module; the scenario says what had to arrive."""

from collections.abc import Iterator
from typing import NamedTuple

from tutorial.labs.arrivals import Arrivals
from tutorial.labs.events import REQUESTS, Event, Moment, Scenario
from tutorial.labs.faults import Fault
from tutorial.labs.gateway import forwarding_faults, incoming
from tutorial.labs.outcomes import Outcome
from tutorial.labs.replies import Replies
from tutorial.labs.suite import Suite
from tutorial.rules import Replay, RequestReport
from tutorial.rules.envelope import open_envelope
from tutorial.rules.paths import message_index
from tutorial.rules.request import Request, parse
from tutorial.rules.toolbox import available_tools
from tutorial.rules.values import Json, JsonObject, as_list, as_object, as_text, compact_json, dig, plain

_EDITS = {"cache-tools-changed": "tools", "cache-history-changed": "messages"}  # rules, with what they compare


class Failure(NamedTuple):
    """The first event at which a scenario went wrong."""

    event: int  # -1 before the first
    faults: list[Fault]
    reports: list[RequestReport]  # of the requests up to there


def grade(suite: Suite, scenario: Scenario, outcome: Outcome) -> Failure | None:
    grader, requests, error = _Grader(suite, scenario), iter(outcome.requests), outcome.error
    raised_at = _event_of(suite, scenario, error.event) if error else None
    for number, event in enumerate(scenario.events):
        if error and raised_at is not None and raised_at <= number:
            params = {"name": error.name, "message": error.message}
            return Failure(raised_at, [Fault("runs", "raised", params)], grader.reports)
        faults = grader.check(event, next(requests, None)) if event.method in REQUESTS else []
        grader.note(event)
        if outcome.changed_start == number and not suite.gateway:
            faults.append(Fault("start", "start-changed"))
        if faults:
            return Failure(number, sorted(faults, key=lambda fault: suite.goals.index(fault.goal)), grader.reports)
    return None


def _event_of(suite: Suite, scenario: Scenario, number: int | None) -> int:
    """A gateway hears only of the requests, so its runner counts those."""
    numbers = scenario.requests if suite.gateway else range(len(scenario.events))
    if number is not None and number >= len(numbers):
        raise ValueError("An outcome names an event that its scenario does not have.")
    return -1 if number is None else numbers[number]


def _describes(sent: JsonObject, given: JsonObject) -> bool:
    """Whether a tool still has its description and its parameters."""
    before, now = (as_object(dig(tool, "input_schema", "properties")) for tool in (given, sent))
    return as_text(given.get("description")).strip() in as_text(sent.get("description")) and before.keys() <= now.keys()


class _Grader:
    def __init__(self, suite: Suite, scenario: Scenario) -> None:
        self._suite, self._start = suite, scenario.start
        self._replay = Replay(betas=suite.betas, one_conversation=True)
        self._incoming = iter(incoming(scenario) if suite.gateway else ())
        self._moment, self._arrivals, self._replies = Moment(scenario.start), Arrivals(), Replies()
        self._tools = {tool["name"]: tool for tool in as_list(scenario.start.get("tools")) if "name" in tool}
        self._changed_tools: set[str] = set()
        self._summary: JsonObject | None = None
        self._has_new_summary = False
        self._previous: JsonObject = {}
        self.reports: list[RequestReport] = []

    def note(self, event: Event) -> None:
        self._moment.advance(event)
        self._arrivals.note(event)
        match event.method:
            case "reply":
                self._replies.note(event.args[0])
            case "tool_added":
                self._tools[event.args[0]["name"]] = event.args[0]
                self._changed_tools.add(event.args[0]["name"])
            case "tool_removed":
                self._changed_tools.add(event.args[0])
            case "summary_ready":
                self._replies.note_summary()
                self._summary, self._has_new_summary = event.args[0], True

    def check(self, event: Event, returned: Json) -> list[Fault]:
        if not isinstance(returned, dict) or not isinstance(open_envelope(returned).body.get("messages"), list):
            return [Fault("runs", "not-a-request", {"value": compact_json(plain(returned))[:80]})]
        checked = self._replay.send_until([returned])
        self.reports.append(self._replay.commit(checked))
        request = checked.request
        if not self._suite.gateway and (strangers := list(self._replies.strangers(request))):
            return strangers
        body = open_envelope(returned).body
        faults = [self._with_cause(fault, body) for fault in self._of_report(checked.report)]
        self._previous = body
        if self._suite.gateway:
            faults += forwarding_faults(next(self._incoming), request, hides_key="key" in self._suite.goals)
        if event.method == "summary_request":
            self._arrivals.note_summary_request(request)
            self._replies.note_summary_request(request)
            return faults if request.get("compaction") else [*faults, Fault("summary", "no-compaction")]
        faults += [*self._of_start(request), *self._of_tools(request), *self._of_summary(request)]
        self._has_new_summary = False
        return [*faults, *self._replies.faults(request), *self._arrivals.faults(request)]

    def _of_report(self, report: RequestReport) -> Iterator[Fault]:
        findings = [finding for finding in report.findings if finding.outcome != "advice"]
        # A new summary costs one miss anyway, and the notices restated after it may be more than the lookback covers.
        excused = self._suite.ignore | ({"cache-out-of-reach"} if self._has_new_summary else set())
        for finding in findings:
            if finding.rule not in excused:
                goal = "cache" if finding.outcome == "cache-lost" else "accepted"
                yield Fault(goal, finding.outcome, path=finding.path, finding=finding)
        if findings:
            return
        # These two hold however short the prompt is, and wherever the breakpoints are.
        changed = report.cache.first_change
        if changed and not (self._has_new_summary and message_index(changed) is not None):
            yield Fault("cache", "edited", {"path": changed}, changed)
        if len(self.reports) > 1 and not report.cache.breakpoints:
            yield Fault("cache", "cache-off")

    def _with_cause(self, fault: Fault, body: JsonObject) -> Fault:
        """An edit that only moves keys cannot be seen in the request, so it has words of its own."""
        if fault.finding and fault.finding.rule in _EDITS:
            field = _EDITS[fault.finding.rule]
            before, now = as_list(self._previous.get(field)), as_list(body.get(field))
            now = now[: len(before)] if field == "messages" else now
            if before == now and compact_json(before) != compact_json(now):
                return fault._replace(name="keys-moved")
        return fault

    def _of_start(self, request: Request) -> Iterator[Fault]:
        """A builder may add to what it was given. Once the first request is right, any change is an edit."""
        if self._moment.has_begun:
            return
        prompt = "\n".join(block.text for block in request.system)
        offered, wanted = available_tools(request), self._moment.declared - self._changed_tools
        kept = {
            "model": request.model_id == self._start["model"],
            "system": all(block.text.strip() in prompt for block in parse(self._start).system),
            "tools": all(name in offered and _describes(offered[name], self._tools.get(name, {})) for name in wanted),
        }
        goal, name = ("forwarded", "field-changed") if self._suite.gateway else ("start", "start-ignored")
        yield from (Fault(goal, name, {"field": field}, field) for field, is_kept in kept.items() if not is_kept)

    def _of_tools(self, request: Request) -> Iterator[Fault]:
        offered = available_tools(request) if self._changed_tools else {}
        for name in sorted(self._changed_tools):
            if name not in self._moment.tools:
                if name in offered:
                    yield Fault("tools", "tool-offered", {"tool": name})
            elif offered.get(name, {}).get("input_schema") != self._tools[name]["input_schema"]:
                yield Fault("tools", "tool-missing", {"tool": name})

    def _of_summary(self, request: Request) -> Iterator[Fault]:
        if "summary" in self._suite.goals and request.get("compaction") is not None:
            yield Fault("summary", "still-compacting", path="compaction")
        if self._summary:
            sent = [block.raw | {"cache_control": None} for block in request.blocks_of("compaction")]
            if self._summary | {"cache_control": None} not in sent:
                yield Fault("summary", "summary-missing")
