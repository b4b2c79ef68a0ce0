"""An exercise with its conversation in another language: the same goals, ids and version, about other texts.

A draft or a stored repair names the translation that it was begun in. One that names none has the script's texts.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from operator import contains

from tutorial.course.conditions import Condition, Pointer
from tutorial.course.conversations import Phrasebook
from tutorial.course.exercises import Exercise
from tutorial.course.items import digest
from tutorial.course.redaction import Redaction
from tutorial.course.scenario import Scenario


@lru_cache(maxsize=1024)
def in_language(exercise: Exercise, lang: str) -> Exercise:
    """A translation with a gap would be graded differently, so the script's texts stay until it is whole."""
    if lang not in exercise.phrasebook.phrases or untranslated(exercise, lang) or misdirected(exercise, lang):
        return exercise
    translated = _translate(exercise, lang)
    texts = digest([translated.starter.requests, translated.wordings.supplied])
    return replace(translated, phrasebook=Phrasebook(), translation=f"{lang}:{texts[:8]}")


def as_begun(exercise: Exercise, translation: str) -> Exercise:
    """In the language of that translation, as it stands today."""
    lang = translation.partition(":")[0]
    return in_language(exercise, lang) if lang in exercise.phrasebook.phrases else exercise


def as_recorded(exercise: Exercise, translation: str) -> Exercise | None:
    """None once that translation has been edited: a repair cannot be laid over other texts."""
    found = as_begun(exercise, translation)
    return found if found.translation == translation else None


def scenarios_of(exercise: Exercise) -> list[Scenario]:
    solutions = [exercise.solution, *(each.scenario for each in exercise.other_solutions)]
    return [exercise.starter, *solutions, *(each.scenario for each in exercise.wrong_repairs)]


def conditions_of(exercise: Exercise) -> list[Condition]:
    groups = (*(goal.conditions for goal in exercise.goals), *(wrong.when for wrong in exercise.wrong_repairs))
    return [condition for group in groups for condition in group]


def texts_of(exercise: Exercise) -> list[str]:
    requests = [*exercise.starter.requests[:-1], *(scenario.request for scenario in scenarios_of(exercise))]
    wordings = [{"text": text} for text in exercise.wordings.supplied]
    return list(dict.fromkeys(exercise.phrasebook.passages([requests, wordings])))


def untranslated(exercise: Exercise, lang: str) -> list[str]:
    known = exercise.phrasebook.phrases.get(lang, {})
    return [text for text in dict.fromkeys([*texts_of(exercise), *misdirected(exercise, lang)]) if text not in known]


def misdirected(exercise: Exercise, lang: str) -> list[str]:
    """The words of conditions and redactions that do not pick out the same texts in this language."""
    known, texts = exercise.phrasebook.phrases.get(lang, {}), texts_of(exercise)
    point = _pointing(exercise, lang)
    return [
        words
        for words, finds in dict.fromkeys(_pointers(exercise))
        if any(finds(text, words) != finds(known.get(text, ""), point(Pointer(words, finds))) for text in texts)
    ]


def _pointers(exercise: Exercise) -> Iterator[Pointer]:
    redaction = exercise.wordings.redaction
    yield from (pointer for condition in conditions_of(exercise) for pointer in condition.pointers)
    yield from (Pointer(text, contains) for text in (redaction.texts if redaction else ()))


def _pointing(exercise: Exercise, lang: str) -> Callable[[Pointer], str]:
    """Words that pick out no text are about a field or an id, and stay."""
    book, texts = exercise.phrasebook, texts_of(exercise)

    @lru_cache
    def point(pointer: Pointer) -> str:
        is_about_text = any(pointer.finds(text, pointer.words) for text in texts)
        return book.text(pointer.words, lang) if is_about_text else pointer.words

    return point


def _translate(exercise: Exercise, lang: str) -> Exercise:
    book, point, wordings = exercise.phrasebook, _pointing(exercise, lang), exercise.wordings

    def scenario(script: Scenario) -> Scenario:
        return replace(script, phrasebook=book).in_language(lang)

    def conditions(group: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(condition.pointing(point) for condition in group)

    starter, solution, redaction = scenario(exercise.starter), scenario(exercise.solution), wordings.redaction
    if redaction:
        # The goal on the page may name the placeholder of the other language.
        placeholders = [*redaction.placeholders, *(book.text(each, lang) for each in redaction.placeholders)]
        texts = [point(Pointer(text, contains)) for text in redaction.texts]
        redaction = Redaction(starter, texts, list(dict.fromkeys(placeholders)))
    return replace(
        exercise,
        starter=starter,
        solution=solution,
        other_solutions=tuple(replace(each, scenario=scenario(each.scenario)) for each in exercise.other_solutions),
        goals=tuple(replace(goal, conditions=conditions(goal.conditions)) for goal in exercise.goals),
        wrong_repairs=tuple(
            replace(each, scenario=scenario(each.scenario), when=conditions(each.when))
            for each in exercise.wrong_repairs
        ),
        wordings=replace(
            wordings,
            starter=starter,
            solution=solution,
            right=tuple(book.text(text, lang) for text in wordings.right),
            wrong=tuple(replace(each, text=book.text(each.text, lang)) for each in wordings.wrong),
            redaction=redaction,
        ),
    )
