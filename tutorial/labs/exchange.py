"""A run, as rounds between whoever holds the builder and whoever grades it.

The first round plays every scenario, and alone decides whether the builder passes. Each later one plays shorter
versions of a scenario that failed. The grader keeps nothing in between: it makes the scenarios again from the ticket.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import msgspec

from tutorial.labs.events import Scenario, possible_part, with_tool_changes
from tutorial.labs.faults import Fault
from tutorial.labs.gateway import incoming
from tutorial.labs.grading import Failure, grade
from tutorial.labs.outcomes import Number, Outcome, read_outcomes
from tutorial.labs.scenarios import scenario
from tutorial.labs.shrinking import Kept, part, reductions
from tutorial.labs.story import Story
from tutorial.labs.suite import Suite
from tutorial.rules import Report
from tutorial.rules.values import JsonObject


class CutShortError(Exception):
    """The outcomes that were sent show no failure, and the others are missing."""


class Round(NamedTuple):
    ticket: str  # comes back with the outcomes
    job: JsonObject  # for a runner


class Result(NamedTuple):
    goals: dict[str, bool | None]  # None: not known, because the code did not get that far
    story: Story | None
    runs: int

    @property
    def passed(self) -> bool:
        return self.story is None


class _Ticket(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    seed: int
    lang: str = "en"  # of the texts: a run ends in the one in which it began, whatever the page is by then
    round: Annotated[int, msgspec.Meta(ge=1)] = 1
    unmet: tuple[str, ...] = ()  # the story is about the first
    scenario: Number = 0
    kept: tuple[Number, ...] = ()


def begin(suite: Suite, seed: int, lang: str = "en") -> Round:
    return _round(suite, _Ticket(seed, lang))


def advance(suite: Suite, ticket: str, outcomes: object, *, is_cut: bool = False) -> Round | Result:
    """Grade a round. Raises ValueError for a ticket or outcomes that cannot belong to this suite.

    `is_cut` says that only the first outcomes fitted into the upload. They can show a failure, but never a pass.
    """
    state = _read_ticket(suite, ticket)
    if state.round == 1:
        return _after_first(suite, state, read_outcomes(outcomes, suite.runs, is_cut=is_cut))
    whole = scenario(suite, state.seed, state.scenario, state.lang)
    candidates, is_complete = _candidates(whole, state)
    received = read_outcomes(outcomes, len(candidates), is_cut=is_cut)
    for kept, outcome in zip(candidates, received, strict=False):
        played = part(whole, kept)
        failure = grade(suite, played, outcome)
        if failure and _fault(failure, state.unmet[0]):
            if is_complete or kept == state.kept or state.round == suite.rounds:
                return _failed(suite, state.unmet, played, outcome, failure)
            shorter = _until(whole, kept, failure)
            return _round(suite, msgspec.structs.replace(state, round=state.round + 1, kept=shorter))
    if len(received) < len(candidates):
        raise CutShortError
    unsteady = Story(played.events, Fault(state.unmet[0], "unsteady"), [], Report([]), None, _job(suite, [played]))
    return Result(_goals(suite, state.unmet), unsteady, suite.runs)


def play(suite: Suite, seed: int, run: Callable[[JsonObject], object], lang: str = "en") -> Result:
    """A whole run in one process. `run` turns a job into its outcomes."""
    step: Round | Result = begin(suite, seed, lang)
    while isinstance(step, Round):
        step = advance(suite, step.ticket, run(step.job))
    return step


def _after_first(suite: Suite, state: _Ticket, outcomes: list[Outcome]) -> Round | Result:
    scenarios = [scenario(suite, state.seed, number, state.lang) for number in range(suite.runs)]
    played = [with_tool_changes(each) for each in scenarios]
    graded = enumerate(grade(suite, each, outcome) for each, outcome in zip(played, outcomes, strict=False))
    failures = {number: failure for number, failure in graded if failure}
    unmet = tuple(goal for goal in suite.goals if any(_fault(failure, goal) for failure in failures.values()))
    is_cut = len(outcomes) < suite.runs
    if is_cut and not unmet:
        raise CutShortError
    if not unmet:
        return Result(_goals(suite, unmet), None, suite.runs)
    # Shared state shows in no scenario played alone, and makes every other fault suspect.
    shared = [number for number, failure in failures.items() if failure.faults[0].name == "shared"]
    if shared:
        unmet = ("start", *(goal for goal in unmet if goal != "start"))
    telling = shared or [number for number, failure in failures.items() if _fault(failure, unmet[0])]
    number = min(telling, key=lambda each: _burden(played[each], failures[each]))
    failure = failures[number]
    if shared or is_cut or failure.event < 1 or suite.rounds == 1:
        result = _failed(suite, unmet, played[number], outcomes[number], failure)
        return (
            result._replace(goals={goal: False if goal in unmet else None for goal in suite.goals})
            if is_cut
            else result
        )
    kept = _until(scenarios[number], tuple(range(len(played[number].events))), failure)
    return _round(suite, _Ticket(state.seed, state.lang, 2, unmet, number, kept))


def _burden(played: Scenario, failure: Failure) -> tuple[int, int]:
    """The shortest story is told. Of several, it is the one with the plainest texts, which distract least."""
    texts = [arg for event in played.events[: failure.event + 1] for arg in event.args if isinstance(arg, str)]
    return failure.event, sum('"' in text or "\n" in text for text in texts)


def _until(whole: Scenario, kept: Kept, failure: Failure) -> Kept:
    """Nothing matters after the request that broke, or the one that an exception prevented."""
    last = next(number for number in part(whole, kept).requests if number >= failure.event)
    return kept[: last + 1]


def _candidates(whole: Scenario, state: _Ticket) -> tuple[list[Kept], bool]:
    """The story so far comes last. It is played again, since nothing was kept of its requests."""
    shorter, is_complete = reductions(whole, state.kept)
    return [*shorter, state.kept], is_complete


def _round(suite: Suite, state: _Ticket) -> Round:
    if state.round == 1:
        scenarios = [with_tool_changes(scenario(suite, state.seed, number, state.lang)) for number in range(suite.runs)]
    else:
        whole = scenario(suite, state.seed, state.scenario, state.lang)
        scenarios = [part(whole, kept) for kept in _candidates(whole, state)[0]]
    return Round(msgspec.json.encode(state).decode(), _job(suite, scenarios))


def _job(suite: Suite, scenarios: list[Scenario]) -> JsonObject:
    return {"entry": suite.entry, "scenarios": [_for_runner(suite, each) for each in scenarios]}


def _for_runner(suite: Suite, played: Scenario) -> JsonObject:
    if suite.gateway:
        return {"events": [{"method": "forward", "args": [request]} for request in incoming(played)]}
    return {"start": played.start, "events": [event.to_dict() for event in played.events]}


def _read_ticket(suite: Suite, ticket: str) -> _Ticket:
    try:
        state = msgspec.json.decode(ticket, type=_Ticket)
    except (msgspec.DecodeError, UnicodeError):
        raise ValueError("This is not the ticket of a round.") from None
    if state.round > 1:
        whole = scenario(suite, state.seed, state.scenario, state.lang)
        numbers = sorted({number for number in state.kept if number < len(whole.events)})
        is_story = state.kept and tuple(possible_part(whole, numbers)) == state.kept
        if not (is_story and state.round <= suite.rounds and state.unmet and set(state.unmet) <= set(suite.goals)):
            raise ValueError("This ticket does not belong to this lab.")
    return state


def _fault(failure: Failure, goal: str) -> Fault | None:
    return next((fault for fault in failure.faults if fault.goal == goal), None)


def _goals(suite: Suite, unmet: tuple[str, ...]) -> dict[str, bool | None]:
    return {goal: False if goal in unmet else None if "runs" in unmet else True for goal in suite.goals}


def _failed(suite: Suite, unmet: tuple[str, ...], played: Scenario, outcome: Outcome, failure: Failure) -> Result:
    fault = _fault(failure, unmet[0])
    assert fault
    events = played.events[: failure.event + 1]
    has_request = fault.goal != "runs" and failure.event in played.requests
    reports = failure.reports if has_request else []
    error = outcome.error if fault.name == "raised" else None
    job = _job(suite, [played._replace(events=events)])
    story = Story(events, fault, outcome.requests[: len(reports)], Report(reports), error, job)
    return Result(_goals(suite, unmet), story, suite.runs)
