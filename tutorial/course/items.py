"""The things that a learner works on. Questions and exercises have modules of their own."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

from tutorial.course.scenario import Json, Scenario
from tutorial.course.text import Text

Use = Literal["lesson", "assessment", "retake", "home"]


def digest(value: Json) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class Skill:
    id: str
    lesson: str
    title: Text


@dataclass(frozen=True, kw_only=True, eq=False)
class Item:
    """Anything that a stored attempt can refer to."""

    id: str  # "<lesson slug>.<name>"
    skill: Skill
    content_hash: str
    wordless_hash: str = ""  # the same after a rewording
    use: Use = "lesson"

    @property
    def lesson(self) -> str:
        return self.skill.lesson

    @property
    def is_for_assessment(self) -> bool:
        """No lesson shows it: it belongs to the first take, or is held back for a later one."""
        return self.use in ("assessment", "retake")

    @property
    def name(self) -> str:
        return self.id.rpartition(".")[2]


@dataclass(frozen=True, kw_only=True, eq=False)
class Card(Item):
    term: Text
    definition: Text
    scenario: Scenario | None = None
    focus: str | None = None  # the path to point at in the strip


@dataclass(frozen=True, kw_only=True, eq=False)
class FramingPair(Item):
    """Two ways to say one thing; `==phrase==` in each becomes a `<mark>`."""

    weaker: Text
    stronger: Text
    why: Text

    def sides(self, seed: int | str) -> tuple[Text, Text]:
        """Both wordings, in an order that does not tell which is stronger."""
        flipped = int(digest([self.id, str(seed)]), 16) % 2
        return (self.stronger, self.weaker) if flipped else (self.weaker, self.stronger)


@dataclass(frozen=True, eq=False)
class WalkthroughStep:
    title: Text
    text: Text
    scenario: Scenario
    focus: str | None = None


@dataclass(frozen=True, eq=False)
class Walkthrough:
    id: str
    title: Text
    steps: tuple[WalkthroughStep, ...]
