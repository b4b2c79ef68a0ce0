"""The steps of a plan, and the plans that come ready-made. A step names its content by id."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import rtoml
from django.utils.translation import gettext as _

from tutorial.course import Exercise, Lab, Lesson, Question, Walkthrough
from tutorial.course.loading import BUILT_IN
from tutorial.course.text import in_language
from tutorial.learning.content import current_course
from tutorial.site.forms import whole_number
from tutorial.site.language import language

Content = Question | Exercise | Lab | Walkthrough
Words = Mapping[str, str]  # by language

CONTENT_TYPES: dict[str, type[Content]] = {
    "walkthrough": Walkthrough,
    "question": Question,
    "repair": Exercise,
    "lab": Lab,
}
USUAL_MINUTES = {"talk": 3, "walkthrough": 5, "question": 4, "repair": 8, "lab": 15}
VOTES = ("twice", "once", "before")
PARTS = ("title", "text", "notes")  # the fields of a step that hold words
MOST_STEPS = 100
ICONS = {
    "lobby": "users",
    "talk": "megaphone",
    "walkthrough": "footprints",
    "question": "circle-question-mark",
    "repair": "wrench",
    "lab": "code",
    "end": "flag",
}


def localised(words: Words) -> str:
    return in_language(words, language()) if words else ""


def reworded(words: Words, typed: str) -> Words:
    """Take what the editor sent as the active language's version, unless it is only what the editor was shown."""
    if typed == localised(words).strip():
        return words
    return {**(words if any(words.values()) else {}), language(): typed}


@dataclass(frozen=True)
class PlanStep:
    kind: str  # a key of ICONS
    item: str = ""
    minutes: int = 0
    # A question is put "once", "twice" around a discussion, or "before" the teaching; a room then adds its "after".
    votes: str = "twice"
    title: Words = field(default_factory=dict)  # of a talk
    text: Words = field(default_factory=dict)  # of a talk: one point a line
    notes: Words = field(default_factory=dict)

    @property
    def content(self) -> Content | None:
        """None for a talk, and for content that has left the course."""
        course = current_course()
        found: object = course.items.get(self.item) or course.labs.get(self.item)
        if self.kind == "walkthrough" and (lesson := course.lesson(self.item.partition(".")[0])):
            found = next((walkthrough for walkthrough in lesson.walkthroughs if walkthrough.id == self.item), None)
        expected = CONTENT_TYPES.get(self.kind)
        return found if expected and isinstance(found, expected) else None

    @property
    def is_missing(self) -> bool:
        return self.kind in CONTENT_TYPES and self.content is None

    @property
    def is_asked_again(self) -> bool:
        return self.kind == "question" and self.votes == "before"

    @property
    def icon(self) -> str:
        return ICONS[self.kind]

    @property
    def label(self) -> str:
        if self.kind == "question":
            return {"before": _("Opening question"), "after": _("Closing question")}.get(self.votes, _("Question"))
        labels = {
            "talk": _("Slide"),
            "walkthrough": _("Walkthrough"),
            "repair": _("Repair round"),
            "lab": _("Coding lab"),
        }
        return labels.get(self.kind, "")

    @property
    def heading(self) -> str:
        if content := self.content:
            return (content.ask if isinstance(content, Question) else content.title).plain(language())
        if self.kind == "talk":
            return localised(self.title) or _("Untitled slide")
        return {"lobby": _("People join"), "end": _("Before and after")}.get(self.kind, self.item)

    def said(self, part: str) -> str:
        """One of `PARTS` in the active language."""
        return localised(getattr(self, part))

    @property
    def words(self) -> dict[str, Words]:
        return {part: getattr(self, part) for part in PARTS}

    @property
    def is_translated(self) -> bool:
        return any(len(words) > 1 for words in self.words.values())


@dataclass(frozen=True)
class ReadyMade:
    slug: str
    title: Words
    summary: Words
    steps: tuple[PlanStep, ...]


def read_steps(stored: Iterable[Mapping[str, Any]]) -> list[PlanStep]:
    return [PlanStep(**step) for step in stored]


def stored_steps(steps: Iterable[PlanStep]) -> list[dict[str, Any]]:
    return [asdict(step) for step in steps]


def running_order(steps: Iterable[PlanStep]) -> list[PlanStep]:
    """What a room goes through: the plan between a lobby and an ending, with its opening questions asked again."""
    steps = list(steps)
    again = [replace(step, votes="after") for step in steps if step.is_asked_again]
    return [PlanStep("lobby"), *steps, *again, PlanStep("end")]


def total_minutes(steps: Iterable[PlanStep]) -> int:
    return sum(step.minutes for step in running_order(steps))


def steps_on_offer(lesson: Lesson) -> list[PlanStep]:
    """What a host can add from a lesson. The assessment's items stay unseen."""
    offers: dict[str, Iterable[Content]] = {
        "walkthrough": lesson.walkthroughs,
        "question": lesson.questions,
        "repair": lesson.exercises,
        "lab": lesson.labs,
    }
    return [
        PlanStep(kind, content.id, USUAL_MINUTES[kind]) for kind, contents in offers.items() for content in contents
    ]


def change(steps: list[PlanStep], button: str) -> int | None:
    """Do what a button of the editor asks, such as "up:3" or "add:ITEM", and return the place to come back to."""
    verb, _colon, subject = button.partition(":")
    if verb == "add":
        offers = {step.item: step for lesson in current_course().lessons for step in steps_on_offer(lesson)}
        step = offers.get(subject) if subject else PlanStep("talk", minutes=USUAL_MINUTES["talk"])
        if step and len(steps) < MOST_STEPS:
            steps[:] = without_repeats([*steps, step])
        return len(steps) - 1
    place = whole_number(subject)
    if place is None or place >= len(steps):
        return None
    step = steps.pop(place)
    if verb != "remove":
        place = max(0, place + (-1 if verb == "up" else 1))
        steps.insert(place, step)
    return min(place, len(steps) - 1)


def without_repeats(steps: list[PlanStep]) -> list[PlanStep]:
    """An item counts once, because its votes are stored under its id."""
    items = [step.item for step in steps]
    return [step for place, step in enumerate(steps) if not step.item or items.index(step.item) == place]


@cache
def ready_made() -> dict[str, ReadyMade]:
    plans = []
    for file in (BUILT_IN / "plans").glob("*.toml"):
        tables = rtoml.load(file)
        plans.append(ReadyMade(file.stem, tables["title"], tables["summary"], tuple(read_steps(tables["step"]))))
    return {plan.slug: plan for plan in sorted(plans, key=lambda plan: total_minutes(plan.steps))}
