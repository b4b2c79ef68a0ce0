"""Checks on the translations of a lesson's conversations."""

import json
from collections.abc import Iterator

from tutorial.course import exercise_languages, reading
from tutorial.course.contents import Place, every, place
from tutorial.course.exercises import Exercise
from tutorial.course.model import Course, Lesson, Problem
from tutorial.course.parts import ExamplePart
from tutorial.course.scenario import Scenario
from tutorial.words import LANGUAGES

_KEEP_APART = "Translate different texts differently, and keep a long prompt long."


def translations(lesson: Lesson, _course: Course) -> Iterator[Problem]:
    placed = {part.scenario for page in lesson.pages for part in page.parts("en") if isinstance(part, ExamplePart)}
    shown = [
        (where, scenario)
        for where, scenario in every(Scenario, lesson, named=placed)
        if not where.table.startswith("exercise.")
    ]
    exercises = list(every(Exercise, lesson))
    books = [*(scenario.phrasebook for _, scenario in shown), *(exercise.phrasebook for _, exercise in exercises)]
    given = {lang for book in books for lang in book.phrases}
    for lang in sorted(given | set(LANGUAGES[1:] if lesson.built_in else ())):
        missing: dict[str, None] = {}
        for where, scenario in shown:
            book = scenario.phrasebook
            known = book.phrases.get(lang, {})
            missing |= dict.fromkeys(each for each in book.passages(scenario.requests) if each not in known)
            if _outcomes(scenario.in_language(lang)) != _outcomes(scenario):
                yield where.problem(f"In `{lang}` its conversation gets other findings.", _KEEP_APART)
        for where, exercise in exercises:
            if lacking := exercise_languages.untranslated(exercise, lang):
                missing |= dict.fromkeys(lacking)
            else:
                yield from _graded_alike(where, exercise, lang)
        if missing:
            lines = "".join(f'\n    {json.dumps(text, ensure_ascii=False)} = ""' for text in missing)
            remedy = f"Add them to `[conversation.{lang}]`; repeat one that stays as it is:{lines}"
            yield place(lesson, "conversation").problem(f"Texts without a translation: {len(missing)}.", remedy)


def _graded_alike(where: Place, exercise: Exercise, lang: str) -> Iterator[Problem]:
    for words in exercise_languages.misdirected(exercise, lang):
        remedy = "Translate them with words that occur in the same texts, and in no others."
        yield where.problem(f"In `{lang}` the words “{words}” pick out other texts.", remedy)
    texts = exercise_languages.texts_of(exercise)
    pairs = {(reading.words(text), reading.words(exercise.phrasebook.text(text, lang))) for text in texts}
    if any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True)) or not all(
        new for old, new in pairs if old
    ):
        remedy = "Give each text a translation of its own, and the same one to texts that differ only in case or stops."
        yield where.problem(f"In `{lang}` its texts cannot be told apart as in the script.", remedy)
    elif _judgements(exercise_languages.in_language(exercise, lang)) != _judgements(exercise):
        yield where.problem(f"In `{lang}` a request of it gets other findings or meets other conditions.", _KEEP_APART)


def _judgements(exercise: Exercise) -> list[object]:
    conditions = exercise_languages.conditions_of(exercise)
    return [
        (_outcomes(scenario), [condition.holds(scenario) for condition in conditions])
        for scenario in exercise_languages.scenarios_of(exercise)
    ]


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
