"""A plan on paper: its timetable, and its conversations with nothing left to click open."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from tutorial.builder.strip import Strip, draw
from tutorial.builder.verdicts import Summary, summarize
from tutorial.course import Scenario
from tutorial.rules.request import parse
from tutorial.site.language import per_language
from tutorial.workshops.plans import PlanStep, running_order

SEED = 0  # one order of options, so that the notes match the handout


@dataclass(frozen=True)
class Slot:
    number: int  # as the console counts
    step: PlanStep
    start: int  # minutes into the workshop
    twin: int | None  # the number of an opening question's closing one, and the other way round

    @property
    def clock(self) -> str:
        return f"{self.start // 60}:{self.start % 60:02}"


@dataclass(frozen=True)
class Outcome:
    strip: Strip
    summary: Summary


def timetable(steps: Sequence[PlanStep]) -> list[Slot]:
    order = running_order(steps)[1:-1]  # the lobby and the ending have nothing to print
    starts = list(accumulate((step.minutes for step in order), initial=0))

    def twin(step: PlanStep) -> int | None:
        same = (n for n, other in enumerate(order, 1) if step.item and other.item == step.item and other is not step)
        return next(same, None)

    return [Slot(number, step, starts[number - 1], twin(step)) for number, step in enumerate(order, 1)]


@per_language
def requests(scenario: Scenario) -> list[Strip]:
    """Every request, with nothing that hints at a verdict. Long shared prompts are cut to their opening."""
    return [draw(scenario.ending_in(request).short_request) for request in scenario.requests]


@per_language
def outcome(scenario: Scenario) -> Outcome:
    """The last request with its verdicts."""
    return Outcome(draw(scenario.short_request, scenario.result), summarize(scenario.result))


def redefines_tools(scenario: Scenario) -> bool:
    """Whether one name has two definitions, so that the names alone would hide a change."""
    tools = [tool for request in scenario.requests for tool in parse(request).tools]
    return len({json.dumps(tool.value) for tool in tools}) > len({tool.value.get("name") for tool in tools})
