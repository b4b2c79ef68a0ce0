"""Scripts that belong to no lesson: the rulebook's examples, and the sandbox's."""

from dataclasses import replace
from typing import Literal

from tutorial.course.loading import shared_library
from tutorial.course.scenario import Scenario
from tutorial.course.script import Scripts
from tutorial.rules.catalogue import Rule


def run_script(*lines: str) -> Scenario:
    return Scripts({}, shared_library()).run("\n".join(lines))


def example_of(rule: Rule, which: Literal["failing", "passing"]) -> Scenario:
    """The rule shows on the last request of its failing example."""
    return replace(run_script(rule.script(which)), one_conversation=rule.one_conversation)
