"""The HTML of each part of a lesson page."""

import zlib
from dataclasses import dataclass

from django.http import HttpRequest
from django.middleware.csrf import get_token
from markupsafe import Markup

from tutorial.course import Lesson, Part, Question, highlight
from tutorial.course.parts import CardsPart, CheckPart, ExamplePart, FramingPart, WalkthroughPart
from tutorial.formats.write import to_json, to_python, to_typescript
from tutorial.learning import pictures
from tutorial.learning.fragments import fragment, once
from tutorial.learning.history import Entry
from tutorial.learning.outline import LessonStep, items_of, steps
from tutorial.learning.progress import Progress
from tutorial.learning.questions import pose, review
from tutorial.learning.quiz import Take

SHUFFLES = 24  # every order of four options could appear, and each is rendered once


def browser_secret(request: HttpRequest) -> str:
    """Differs between browsers and survives a reload, even before there is a learner."""
    if "CSRF_COOKIE" not in request.META:
        get_token(request)
    return str(request.META["CSRF_COOKIE"])


def shuffle_seed(request: HttpRequest) -> int:
    return zlib.crc32(browser_secret(request).encode()) % SHUFFLES


@dataclass(frozen=True)
class Reader:
    """What one person's view of a page depends on."""

    lesson: Lesson
    step: LessonStep
    seed: int
    progress: Progress

    def part(self, part: Part) -> Markup:
        """Any part but the quiz and an exercise."""
        given = tuple(self.progress.answer_to(item) for item in items_of(part))
        shuffled = isinstance(part, CheckPart | FramingPart) and None in given
        return _part(part, self.step.url, self.seed if shuffled else 0, given)

    def quiz(self, number: int | None, place: int | None) -> Markup:
        """Question number `place` if it is answered; else the first unanswered one; else the result."""
        take = self.progress.take(self.lesson, number)
        if not place or place > len(take.answers):
            place = len(take.answers) + 1
        if place > len(take.questions):
            return _quiz_result(self.lesson, self.step.url, take)
        question = take.questions[place - 1]
        seed = (self.seed + take.number) % SHUFFLES
        return _quiz(question, self.step.url, seed, take.answers.get(question.id), take.number, place, take.marks)

    def rail(self, *, out_of_band: bool = False) -> Markup:
        return rail(self.lesson, self.step.number, self.progress.done(self.lesson), out_of_band)


@once
def rail(lesson: Lesson, current: int, done: tuple[bool, ...], out_of_band: bool) -> Markup:
    return fragment("rail", lesson=lesson, steps=steps(lesson), current=current, done=done, out_of_band=out_of_band)


@once
def _part(part: Part, here: str, seed: int, given: tuple[Entry | None, ...]) -> Markup:
    context: dict[str, object] = {}
    match part:
        case ExamplePart():
            context = _example(part)
        case WalkthroughPart(walkthrough=walkthrough):
            id = f"walk-{walkthrough.id.rpartition('.')[2]}"
            numbered = enumerate(walkthrough.steps, 1)
            drawn = [pictures.judged(step.scenario, f"{id}-{n}-strip", focus=step.focus) for n, step in numbered]
            context = {"id": id, "pictures": drawn}
        case CardsPart(cards=cards):
            context = {"strips": [pictures.card_strip(card) for card in cards]}
        case CheckPart(question=question):
            context = _question(question, seed, given[0])
    return fragment(f"parts/{part.kind}", part=part, here=here, seed=seed, given=given, **context)


@once
def _quiz(
    question: Question, here: str, seed: int, given: Entry | None, take: int, place: int, marks: tuple[bool | None, ...]
) -> Markup:
    return fragment("quiz", here=here, take=take, place=place, marks=marks, **_question(question, seed, given))


@once
def _quiz_result(lesson: Lesson, here: str, take: Take) -> Markup:
    revisit = [(skill, lesson.page_practising(skill)) for skill in take.skills_to_revisit]
    links = [_sandbox_link(question, take.answers[question.id]) for question in take.questions]
    return fragment("quiz_result", take=take, links=links, revisit=revisit, here=here)


@once
def _sandbox_link(question: Question, given: Entry) -> str:
    scenario = question.mark(given.answer).scenario
    return pictures.sandbox_link(scenario) if scenario else ""


def _question(question: Question, seed: int, given: Entry | None) -> dict[str, object]:
    if given:
        return {"marked": review(question, given.seed, given.answer)}
    return {"marked": None, "posed": pose(question, seed)}


def _example(part: ExamplePart) -> dict[str, object]:
    id = f"example-{part.id.rpartition('.')[2]}"
    request, platform = part.scenario.short_request, part.scenario.platform
    listings = [
        ("python", "Python", to_python(request, platform=platform)),
        ("typescript", "TypeScript", to_typescript(request, platform=platform)),
        ("json", "JSON", to_json(request)),
    ]
    return {
        "id": id,
        "picture": pictures.judged(part.scenario, f"{id}-strip"),
        "listings": [(key, name, Markup(highlight(code, key))) for key, name, code in listings if part.code],
    }
