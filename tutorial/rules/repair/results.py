"""What `repairs` and `fix` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tutorial.rules.repair.texts import TextChange
from tutorial.rules.report import Finding, RequestReport
from tutorial.rules.values import JsonObject
from tutorial.words import Words

_WORDS = Words(__file__)


class Note(NamedTuple):
    """One sentence of words.toml."""

    key: str
    params: Mapping[str, object] = {}

    def say(self, lang: str) -> str:
        return _WORDS.say(self.key, lang, **self.params)


@dataclass(frozen=True, slots=True)
class Repair:
    finding: Finding
    notes: tuple[Note, ...]
    request: JsonObject | None = field(default=None, repr=False)  # the repaired envelope; None when there is no repair
    text: TextChange = field(default=TextChange(), repr=False)

    @property
    def is_safe(self) -> bool:
        """Whether it neither brings back, removes nor writes text that the model reads."""
        return not self.text.adds and not self.text.removes

    def has_note(self, key: str) -> bool:
        return any(note.key == key for note in self.notes)

    def risk(self, lang: str = "en") -> str:
        """Why it is unsafe; empty if it is not."""
        keys = ("brings-back", self.text.returning), ("writes", self.text.adds), ("removes", self.text.removes)
        return next((Note(f"unsafe-{key}").say(lang) for key, holds in keys if holds), "")

    @property
    def rule(self) -> str:
        return self.finding.rule

    @property
    def path(self) -> str:
        return self.finding.path

    def describe(self, lang: str = "en") -> str:
        """What was done or, without a request, why nothing was and what you can do."""
        sentences = [note.say(lang) for note in self.notes]
        return " ".join(sentences if self.request else [*sentences, self.finding.remedy(lang)])


class FixResult(NamedTuple):
    request: JsonObject  # an envelope; its `headers` are None if they were unknown and no repair needed one
    applied: list[Repair]
    withheld: list[Repair]  # unsafe, and not asked for
    declined: list[Repair]  # faults without a repair
    report: RequestReport  # on the repaired request
