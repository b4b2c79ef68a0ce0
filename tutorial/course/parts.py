"""What a page is made of. A template picks its macro by `kind`."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from tutorial.course.exercises import Exercise
from tutorial.course.items import Card, FramingPair, Walkthrough
from tutorial.course.questions import Question
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text


@dataclass(frozen=True)
class Source:
    title: str
    url: str
    checked: date
    note: Text | None = None


@dataclass(frozen=True)
class ProsePart:
    kind: ClassVar[str] = "prose"
    text: Text


@dataclass(frozen=True)
class ExamplePart:
    """A request as a strip with its verdict and, if `code`, as Python, TypeScript and JSON."""

    kind: ClassVar[str] = "example"
    id: str
    scenario: Scenario
    code: bool
    caption: Text | None = None


@dataclass(frozen=True)
class CardsPart:
    kind: ClassVar[str] = "cards"
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class WalkthroughPart:
    kind: ClassVar[str] = "walkthrough"
    walkthrough: Walkthrough


@dataclass(frozen=True)
class FramingPart:
    kind: ClassVar[str] = "framing"
    pairs: tuple[FramingPair, ...]


@dataclass(frozen=True)
class CheckPart:
    kind: ClassVar[str] = "check"
    question: Question


@dataclass(frozen=True)
class QuizPart:
    kind: ClassVar[str] = "quiz"


@dataclass(frozen=True)
class ExercisePart:
    kind: ClassVar[str] = "exercise"
    exercise: Exercise


@dataclass(frozen=True)
class TakeawaysPart:
    kind: ClassVar[str] = "takeaways"
    takeaways: tuple[Text, ...]


@dataclass(frozen=True)
class SourcesPart:
    kind: ClassVar[str] = "sources"
    sources: tuple[Source, ...]


Part = (
    ProsePart
    | ExamplePart
    | CardsPart
    | WalkthroughPart
    | FramingPart
    | CheckPart
    | QuizPart
    | ExercisePart
    | TakeawaysPart
    | SourcesPart
)
