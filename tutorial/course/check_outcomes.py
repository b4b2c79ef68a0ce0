"""Checks that put a lesson's claims, keys and exercises to the rule module."""

from collections.abc import Iterator
from itertools import pairwise
from math import factorial

from tutorial.course import reading
from tutorial.course.conditions import Condition, parse_condition
from tutorial.course.contents import Place, every, place, place_of
from tutorial.course.exercise_languages import in_language
from tutorial.course.exercises import Exercise, Grade, grade
from tutorial.course.items import Card, WalkthroughStep
from tutorial.course.model import Course, Lesson, Problem
from tutorial.course.parts import ExamplePart
from tutorial.course.questions import OrderQuestion, PointQuestion, PredictQuestion
from tutorial.course.scenario import Envelope, Json, Scenario
from tutorial.rules.catalogue import rules
from tutorial.rules.paths import MISSING, is_under, value_at
from tutorial.rules.values import as_list, dig

_ADD_CLAIM = "End its script with a line such as `expect accepted, cache kept`."


def rule_ids(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    sources = [(where, condition.source) for where, condition in every(Condition, lesson)]
    sources += [(where, claim) for where, scenario in every(Scenario, lesson) for claim in scenario.claims]
    named = [(where, source.split()[-1]) for where, source in sources if source.startswith(("rule ", "not rule "))]
    named += [(place(lesson, "teaches"), rule) for page in lesson.pages for rule in page.rules]
    for where, rule in named:
        if rule not in rules():
            yield where.problem(f"There is no rule `{rule}`.", "Take the id from the rule reference.")


def claims(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for where, scenario in every(Scenario, lesson):
        for claim in scenario.claims:
            if not parse_condition(claim).holds(scenario):
                yield where.problem(
                    f"It claims `{claim}`, but {_outcome(scenario)}.", "Repair the script or the claim."
                )
    for part in (part for page in lesson.pages for part in page.parts("en")):
        if isinstance(part, ExamplePart) and not part.scenario.claims:
            yield place(lesson, f"scenario.{part.id.rpartition('.')[2]}").problem("It claims nothing.", _ADD_CLAIM)
    pointers: list[tuple[Place, Card | WalkthroughStep]] = [*every(Card, lesson), *every(WalkthroughStep, lesson)]
    for where, pointer in pointers:
        if pointer.focus and not (pointer.scenario and _exists(pointer.scenario, pointer.focus)):
            yield where.problem(f"Its scenario has no `{pointer.focus}`.", "Correct `focus`.")


def walkthroughs(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for walkthrough in lesson.walkthroughs:
        where = place_of(lesson, walkthrough)
        if len(walkthrough.steps) < 2:
            yield where.problem("It has fewer than two steps.", "Add a step, or show it as an example.")
        for number, (before, step) in enumerate(pairwise(walkthrough.steps), 2):
            if (before.scenario.requests, before.scenario.platform) == (step.scenario.requests, step.scenario.platform):
                yield where.problem(f"Step {number} does not change the strip.", "Make its script edit the request.")
        for number, step in enumerate(walkthrough.steps, 1):
            if not step.scenario.claims:
                yield where.problem(f"Step {number} claims nothing.", _ADD_CLAIM)


def questions(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for where, point in every(PointQuestion, lesson):
        yield from _point(where, point)
    for where, predict in every(PredictQuestion, lesson):
        if not predict.scenario.claims:
            yield where.problem("It claims nothing.", _ADD_CLAIM)
        if predict.scenario.result.thinking_state == "unknown":
            yield where.problem("Nobody can tell whether its thinking is valid.", "Produce the thinking with `reply:`.")
        if predict.scenario.result.cache_state == "uncertain":
            yield where.problem("Nobody can tell whether its prefix is long enough to cache.", "Lengthen its prompt.")
    for where, order in every(OrderQuestion, lesson):
        if not order.mark(order.key).correct:
            problem = f"The order of its scenario is marked wrong: {_outcome(order.scenario)}."
            yield where.problem(problem, "Write the messages in a right order.")
        elif len(order.wrong_orders) * 2 < factorial(len(order.pieces)):
            yield where.problem("Most orders are right.", "Add `goals`, such as `order result < notice`.")


def exercises(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    for where, exercise in every(Exercise, lesson):
        yield from _exercise(where, exercise)
        for lang in exercise.phrasebook.phrases:
            if (translated := in_language(exercise, lang)) is not exercise:
                yield from _exercise(Place(where.file, f"{where.table}, in `{lang}`"), translated)


def _exercise(where: Place, exercise: Exercise) -> Iterator[Problem]:
    start = grade(exercise, exercise.starter.request)
    if start.passed:
        yield where.problem("The starter already passes.", "Break it, or add the goal that it misses.")
    elif start.mistake:
        yield where.problem(f"The starter gets the feedback of `{start.mistake}`.", "Narrow that `when`.")
    for name, request in _right_repairs(exercise):
        yield from _misses(where, name, grade(exercise, request))
    for wrong in exercise.wrong_repairs:
        result = grade(exercise, wrong.scenario.request)
        if result.mistake != wrong.id:
            got = "passes" if result.passed else f"gets the feedback of `{result.mistake or 'nothing'}`"
            yield where.problem(f"Wrong repair `{wrong.id}` {got}.", "Correct its `when`; the first match wins.")
    if not start.passed and "deletion" not in exercise.allowed:
        for path, shorter in _deletions(exercise.starter):
            if grade(exercise, shorter.request).passed:
                remedy = 'Add a `says` goal for that content, or `allow = ["deletion"]` if that is the repair.'
                yield where.problem(f"Deleting `{path}` passes.", remedy)


def _right_repairs(exercise: Exercise) -> Iterator[tuple[str, Envelope]]:
    yield "The solution", exercise.solution.request
    yield from ((f"Solution `{other.id}`", other.scenario.request) for other in exercise.other_solutions)
    for wording in exercise.wordings.right:
        yield f"The solution with “{wording}”", reworded(exercise, wording)


def reworded(exercise: Exercise, wording: str) -> Json:
    """The solution's request, with this text wherever it has a right wording."""
    right = set(map(reading.words, exercise.wordings.right))

    def swapped(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: swapped(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(swapped, value))
        return wording if isinstance(value, str) and reading.words(value) in right else value

    return swapped(exercise.solution.request)


def _misses(where: Place, name: str, result: Grade) -> Iterator[Problem]:
    if result.own_text:
        problem = f"{name} holds “{result.own_text[:60]}”, which the learner is not given."
        yield where.problem(problem, "List it in `wording.right`, or what it cuts out in `redact`.")
    elif not result.passed:
        missed = "; ".join(goal.text.source("en") for goal in result.goals if not goal.met)
        yield where.problem(f"{name} misses “{missed}”: {_outcome(result.scenario)}.", "Repair it or the goal.")


def _point(where: Place, question: PointQuestion) -> Iterator[Problem]:
    for option in question.options:
        if not _exists(question.scenario, option.id):
            yield where.problem(f"Its scenario has no `{option.id}`.", "Name each option after a path of the request.")
    # A fault of judgement, such as untrusted text in a system message, shows in no finding.
    findings = [finding for finding in question.scenario.result.findings if finding.outcome != "advice"]
    blamed = [path for finding in findings for path in (finding.path, finding.change and finding.change.path) if path]
    if blamed and not any(is_under(path, question.key) or is_under(question.key, path) for path in blamed):
        yield where.problem(f"The key is `{question.key}`, but {_outcome(question.scenario)}.", "Correct `right`.")
    if not blamed and not question.scenario.claims:
        yield where.problem("The rule module finds no fault in it.", "If that is meant, add `expect accepted`.")


def _deletions(starter: Scenario) -> Iterator[tuple[str, Scenario]]:
    messages = starter.messages
    for index, message in enumerate(messages):
        before, after = messages[:index], messages[index + 1 :]
        yield f"messages.{index}", starter.with_body(messages=before + after)
        if after:
            yield f"messages.{index} and all after it", starter.with_body(messages=before)
        blocks = as_list(dig(message, "content"))
        for position in range(len(blocks)):
            shorter = {**message, "content": blocks[:position] + blocks[position + 1 :]}
            yield f"messages.{index}.content.{position}", starter.with_body(messages=[*before, shorter, *after])


def _exists(scenario: Scenario, path: str) -> bool:
    return value_at(scenario.request["body"], path) is not MISSING


def _outcome(scenario: Scenario) -> str:
    result = scenario.result
    findings = "".join(f", {finding.rule} at {finding.path}" for finding in result.findings)
    return (
        f"the rule module says {result.verdict}, cache {result.cache_state}, thinking {result.thinking_state}{findings}"
    )
