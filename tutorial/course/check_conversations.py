"""Checks on the translations of a lesson's example conversations."""

import json
from collections.abc import Iterator

from tutorial.course.contents import every, place
from tutorial.course.model import Course, Lesson, Problem
from tutorial.course.parts import ExamplePart
from tutorial.course.scenario import Scenario
from tutorial.words import LANGUAGES


def translations(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    placed = {part.scenario for page in lesson.pages for part in page.parts("en") if isinstance(part, ExamplePart)}
    shown = [
        (where, scenario)
        for where, scenario in every(Scenario, lesson, named=placed)
        if not where.table.startswith("exercise.")
    ]
    given = {lang for _, scenario in shown for lang in scenario.phrasebook.phrases}
    for lang in sorted(given | set(LANGUAGES[1:] if lesson.built_in else ())):
        missing: dict[str, None] = {}
        for where, scenario in shown:
            book = scenario.phrasebook
            known = book.phrases.get(lang, {})
            missing |= dict.fromkeys(each for each in book.passages(scenario.requests) if each not in known)
            if _outcomes(scenario.in_language(lang)) != _outcomes(scenario):
                remedy = "Translate different texts differently, and keep a long prompt long."
                yield where.problem(f"In `{lang}` its conversation gets other findings.", remedy)
        if missing:
            lines = "".join(f'\n    {json.dumps(text, ensure_ascii=False)} = ""' for text in missing)
            remedy = f"Add them to `[conversation.{lang}]`; repeat one that stays as it is:{lines}"
            yield place(lesson, "conversation").problem(f"Texts without a translation: {len(missing)}.", remedy)


def _outcomes(scenario: Scenario) -> list[object]:
    """Without priced advice, which comes and goes with a prompt's length."""
    return [
        (
            each.verdict,
            each.cache_state,
            each.thinking_state,
            [(f.rule, f.path) for f in each.findings if not f.extra_cost],
        )
        for each in scenario.report.requests
    ]
