"""The workbench with its verdicts withheld."""

from django.utils.functional import cached_property

from tutorial.builder.draft import Draft
from tutorial.builder.verdicts import Summary
from tutorial.builder.workbench import Viewpoint, Workbench
from tutorial.course import Exercise
from tutorial.formats.verdicts import Mark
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
    starter = exercise.starter
    draft = Draft.of([last_request], platform=starter.platform, translation=exercise.translation)
    return BlindBench(draft, viewpoint, starter.requests[:-1], judged=False)
