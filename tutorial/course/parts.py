"""What a page is made of. A template picks its macro by `kind`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import ClassVar

from tutorial.course.exercises import Exercise
from tutorial.course.items import Card, FramingPair, Item, Walkthrough
from tutorial.course.questions import Question
from tutorial.course.scenario import Scenario
from tutorial.course.schema import Claim
from tutorial.course.text import Text, stock_words


@dataclass(frozen=True, eq=False)
class Source:
    title: str
    url: str
    checked: date
    note: Text | None = None


@dataclass(frozen=True, eq=False)
class ProsePart:
    kind: ClassVar[str] = "prose"
    text: Text


@dataclass(frozen=True, eq=False)
class ExamplePart:
    """A request as a strip with its verdict and, if `code`, as Python, TypeScript and JSON."""

    kind: ClassVar[str] = "example"
    id: str
    scenario: Scenario
    code: bool
    caption: Text | None = None


@dataclass(frozen=True, eq=False)
class CodePart:
    kind: ClassVar[str] = "code"
    id: str
    listings: Mapping[str, str]  # by programming language
    caption: Text | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class RecipePart(CodePart):
    """One function of a runnable file with its claim, or the whole file, which has no `name` and no claim."""

    kind: ClassVar[str] = "recipe"
    file: Path
    name: str
    tested: tuple[str, ...]  # packages with their versions
    claim: Claim | None

    @property
    def note(self) -> Text:
        return stock_words()["recipe.tested"].format(" ".join(self.tested))

    @property
    def mishaps(self) -> list[Text]:
        """What the claim says beside the three verdicts."""
        said = {"retried": self.claim.retried, "raises": self.claim.raises} if self.claim else {}
        return [stock_words()[f"recipe.{key}"].format(str(value)) for key, value in said.items() if value]


@dataclass(frozen=True, eq=False)
class CardsPart:
    kind: ClassVar[str] = "cards"
    cards: tuple[Card, ...]


@dataclass(frozen=True, eq=False)
class WalkthroughPart:
    kind: ClassVar[str] = "walkthrough"
    walkthrough: Walkthrough


@dataclass(frozen=True, eq=False)
class FramingPart:
    kind: ClassVar[str] = "framing"
    pairs: tuple[FramingPair, ...]


@dataclass(frozen=True, eq=False)
class CheckPart:
    kind: ClassVar[str] = "check"
    question: Question


@dataclass(frozen=True, eq=False)
class QuizPart:
    kind: ClassVar[str] = "quiz"
    length: int


@dataclass(frozen=True, eq=False)
class ExercisePart:
    kind: ClassVar[str] = "exercise"
    exercise: Exercise


@dataclass(frozen=True, eq=False)
class TakeawaysPart:
    kind: ClassVar[str] = "takeaways"
    takeaways: tuple[Text, ...]


@dataclass(frozen=True, eq=False)
class SourcesPart:
    kind: ClassVar[str] = "sources"
    sources: tuple[Source, ...]


Part = (
    ProsePart
    | ExamplePart
    | CodePart
    | CardsPart
    | WalkthroughPart
    | FramingPart
    | CheckPart
    | QuizPart
    | ExercisePart
    | TakeawaysPart
    | SourcesPart
)


def items_in(part: Part) -> tuple[Item, ...]:
    """What a part asks the learner to answer."""
    if isinstance(part, CheckPart):
        return (part.question,)
    if isinstance(part, ExercisePart):
        return (part.exercise,)
    return part.pairs if isinstance(part, FramingPart) else ()
