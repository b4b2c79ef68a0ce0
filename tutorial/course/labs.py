"""A lab: code to fix, and the scenarios that test it. `tutorial.labs` does the testing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tutorial.course import schema
from tutorial.course.items import Item
from tutorial.course.text import Text
from tutorial.labs import Result, Suite, goal_label
from tutorial.labs.suite import SUFFIXES
from tutorial.words import LANGUAGES


@dataclass(frozen=True)
class Symptom:
    """A kind of failure: any one of its alternatives, each a set of tags that the story must have."""

    alternatives: tuple[frozenset[str], ...]

    @classmethod
    def read(cls, when: str | list[str]) -> "Symptom":
        alternatives = tuple(frozenset(each.split()) for each in ([when] if isinstance(when, str) else when))
        if not (alternatives and all(alternatives)):
            raise ValueError("a failure is named by one tag or more, such as `missing notice`")
        return cls(alternatives)

    def shows_in(self, result: Result) -> bool:
        return result.story is not None and any(tags <= result.story.tags for tags in self.alternatives)


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    code: Mapping[str, str]  # the solution with the mistake made, by programming language
    symptom: Symptom
    feedback: Text


@dataclass(frozen=True, kw_only=True, eq=False)
class Lab(Item):
    title: Text
    brief: Text
    explanation: Text
    hints: tuple[Text, ...]
    suite: Suite
    starter: Mapping[str, str]  # by programming language
    solution: Mapping[str, str]
    starter_symptom: Symptom
    mistakes: tuple[Mistake, ...]

    @property
    def goals(self) -> dict[str, Text]:
        return {goal: Text({lang: goal_label(goal, lang) for lang in LANGUAGES}) for goal in self.suite.goals}

    def mistake(self, result: Result) -> Mistake | None:
        return next((mistake for mistake in self.mistakes if mistake.symptom.shows_in(result)), None)

    def feedback(self, result: Result) -> Text | None:
        mistake = self.mistake(result)
        return mistake.feedback if mistake else None


def code_files(folder: Path) -> dict[str, tuple[Path, Path]]:
    """The starter and the solution of each programming language that the lab has."""
    pairs = {name: (folder / f"starter.{end}", folder / f"solution.{end}") for name, end in SUFFIXES.items()}
    found = {name: pair for name, pair in pairs.items() if any(file.exists() for file in pair)}
    if not found:
        raise ValueError(f"it has no code: add starter.py and solution.py, or their `.ts`, to {folder}")
    return found


def patched(name: str, mistake: schema.Mistake, solution: Mapping[str, str]) -> dict[str, str]:
    versions = {}
    for language, patches in msgspec.structs.asdict(mistake).items():
        if language in SUFFIXES and (patches or language in solution):
            if not (patches and language in solution):
                raise ValueError(f"wrong.{name} and the solution differ in whether they have `{language}`")
            code = solution[language]
            for old, new in patches:
                if code.count(old) != 1:
                    raise ValueError(f"wrong.{name}: the solution must hold `{old}` once, not {code.count(old)} times")
                code = code.replace(old, new)
            versions[language] = code
    return versions
