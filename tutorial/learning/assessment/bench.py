"""The workbench with its verdicts withheld."""

from django.utils.functional import cached_property

from tutorial.builder.verdicts import Summary
from tutorial.builder.workbench import Viewpoint, Workbench
from tutorial.course import Exercise
from tutorial.formats.verdicts import Mark
from tutorial.learning.exercises import draft_of
from tutorial.rules import Report, RequestReport
from tutorial.rules.report import CacheReport

_NOTHING_FOUND = RequestReport("accepted", [], CacheReport(), "off", [])


class BlindBench(Workbench):
    """The rule module is never asked, so nothing in the page can tell whether a repair works."""

    @cached_property
    def report(self) -> Report:
        return Report([_NOTHING_FOUND] * (len(self.sent) + len(self.draft.requests)))

    @cached_property
    def summary(self) -> Summary:
        return Summary([], [], 0)

    @property
    def timeline(self) -> list[Mark]:
        return [Mark("quiet", "")] * len(self.report.requests)


def blind_bench(exercise: Exercise, last_request: object, viewpoint: Viewpoint) -> BlindBench:
    return BlindBench(draft_of(exercise, last_request), viewpoint, exercise.starter.requests[:-1], judged=False)
