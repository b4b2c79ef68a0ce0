"""The keys that a lesson's TOML files may hold."""

from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tutorial.course.items import Use

Name = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=56)]


class Table(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Words(Table, kw_only=True):
    en: str = ""
    it: str = ""


class Source(Table, kw_only=True):
    title: str
    url: Annotated[str, Meta(pattern="^https?://")]
    note: Words | None = None


class Item(Table, kw_only=True):
    skill: Name


class Card(Item, kw_only=True):
    term: Words
    definition: Words
    scenario: str | None = None
    focus: str | None = None


class Framing(Item, kw_only=True):
    weaker: Words
    stronger: Words
    why: Words


class StepTable(Words, kw_only=True):
    title: Words
    scenario: str
    focus: str | None = None


class Walkthrough(Table, kw_only=True):
    title: Words
    step: Annotated[list[StepTable], Meta(min_length=1)]


class Option(Words, kw_only=True):
    why: Words
    scenario: str | None = None


class Question(Item, kw_only=True):
    kind: Literal["choose", "predict", "point", "order"] = "choose"
    use: Literal["lesson", "assessment"] = "lesson"
    ask: Words
    why: Words | None = None
    scenario: str | None = None
    right: dict[str, Option] = {}
    wrong: dict[str, Option] = {}
    fixed: Annotated[int, Meta(ge=0)] = 1
    goals: list[str] = []


class Goal(Words, kw_only=True):
    when: str | list[str]


class WrongRepair(Words, kw_only=True):
    script: str
    when: str | list[str]


class WrongWording(Words, kw_only=True):
    text: str


class Wordings(Table, kw_only=True):
    right: Annotated[list[str], Meta(min_length=1)]
    wrong: dict[Name, WrongWording] = {}


class Redaction(Table, kw_only=True):
    texts: Annotated[list[str], Meta(min_length=1)]
    placeholders: list[str] = []


class Exercise(Item, kw_only=True):
    use: Use = "lesson"
    title: Words
    brief: Words
    starter: str
    solution: str
    other_solutions: dict[Name, str] = {}
    why: Words
    goals: list[str | Goal]
    hints: list[Words] = []
    wrong: dict[Name, WrongRepair] = {}
    wording: Wordings | None = None
    redact: Redaction | None = None
    allow: list[Literal["turns", "model", "tools", "thinking", "cache", "drop_block", "deletion"]] = []


class Mistake(Words, kw_only=True):
    when: str | list[str]
    python: list[tuple[str, str]] = []
    typescript: list[tuple[str, str]] = []


class Lab(Item, kw_only=True):
    kind: Literal["builder", "gateway"] = "builder"
    title: Words
    brief: Words
    why: Words
    events: list[str]
    start: dict[str, Any] = {}
    starter_fails: str | list[str]
    hints: list[Words] = []
    wrong: dict[Name, Mistake] = {}


class Claim(Table, kw_only=True):
    """What happens when a recipe runs. `request` is about its last request; the other verdicts are the run's worst."""

    request: Literal["accepted", "rejected"] | None = None
    cache: Literal["kept", "lost", "cold", "off"] | None = None
    thinking: Literal["valid", "invalid", "none"] | None = None
    retried: Annotated[int, Meta(ge=1)] | None = None  # the number of a rejected request before the last
    raises: str = ""
    also: list[str] = []

    def __post_init__(self) -> None:
        if len(self.states) != 3 and (self.states or not self.raises):
            raise ValueError("give `request`, `cache` and `thinking`, or only `raises`")

    @property
    def states(self) -> dict[str, str]:
        given = {"request": self.request, "cache": self.cache, "thinking": self.thinking}
        return {subject: state for subject, state in given.items() if state}


class Shared(Table, kw_only=True):
    texts: dict[str, str] = {}
    tools: dict[str, dict[str, Any]] = {}
    conversation: dict[str, dict[str, str]] = {}


class Lesson(Shared, kw_only=True):
    title: Words
    summary: Words
    order: int = 100
    minutes: int | None = None
    objectives: list[Words] = []
    takeaways: list[Words] = []
    checked: date | None = None
    sources: list[str | Source] = []
    first_quiz: list[Name] = []
    skills: dict[Name, Words]
    teaches: dict[Name, list[str]] = {}
    version: dict[Name, tuple[str, str]] = {}
    # Converted one at a time, so that a message can name the table and its file.
    scenario: dict[Name, str] = {}
    card: dict[Name, Any] = {}
    framing: dict[Name, Any] = {}
    walkthrough: dict[Name, Any] = {}
    question: dict[Name, Any] = {}
    exercise: dict[Name, Any] = {}
    lab: dict[Name, Any] = {}
    recipe: dict[Annotated[str, Meta(pattern=r"^\w[\w.-]*$")], Any] = {}
