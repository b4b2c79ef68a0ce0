"""The rules as data: outcome, sources, words and examples, read from rulebook/<family>/<rule>.toml."""

import os
import re
from collections.abc import Collection, Container, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tutorial.rules.facts.decoding import decode
from tutorial.rules.facts.tables import Source, read_toml, source
from tutorial.rules.report import Advised, Outcome
from tutorial.words import Words

WORDS = Words(__file__)
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_STAND_INS = {"index": "N", "block": "M", "api_path": "<path>", "where": "messages"}


class _Words(NamedTuple):
    title: str
    problem: str
    remedy: str
    why: str
    instead: str = ""


class _OtherWords(NamedTuple):
    problem: str = ""
    remedy: str = ""
    instead: str = ""


class _Variant(NamedTuple):
    api_error: str | None = None
    error_code: str | None = None
    also_said: tuple[str, ...] = ()
    advises: tuple[Advised, ...] = ()
    en: _OtherWords = _OtherWords()
    it: _OtherWords = _OtherWords()


class _Entry(NamedTuple):
    """The keys of a rule's file. docs/facts.md explains them."""

    outcome: Outcome
    sources: tuple[str, ...]
    checked: date
    en: _Words
    it: _Words
    failing: str
    passing: str
    both: str = ""
    lesson: str | None = None
    api_error: str | None = None
    error_code: str | None = None
    also_said: tuple[str, ...] = ()
    advises: tuple[Advised, ...] = ()
    less_likely: bool = False
    variant: dict[str, _Variant] = {}
    scale: dict[str, int] = {}
    one_conversation: bool = True


class Rule:
    """One entry of the rulebook. A finding's `variant` parameter picks among the entry's wordings."""

    def __init__(self, file: Path) -> None:
        self.id, self.family = file.stem, file.parent.name
        self._entry = entry = decode(_Entry, read_toml(file), file.name)
        self.outcome, self.lesson, self.checked = entry.outcome, entry.lesson, entry.checked
        self.error_code, self.less_likely = entry.error_code, entry.less_likely
        self.scale, self.one_conversation = entry.scale, entry.one_conversation  # of its examples

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"

    @property
    def sources(self) -> list[Source]:
        return [source(key) for key in self._entry.sources]

    @property
    def api_error(self) -> str | None:
        """The API's own wording, with stand-ins for the parts that vary."""
        return self.error({})

    @property
    def wordings(self) -> list[tuple[str | None, str]]:
        """Every template in which this fault has been seen to be reported, with its variant, the usual one first."""
        entries = self._entries.items()
        quoted = [(variant, entry.api_error) for variant, entry in entries if entry.api_error]
        return quoted + [(variant, text) for variant, entry in entries for text in entry.also_said]

    @property
    def codes(self) -> list[tuple[str | None, str]]:
        """Its error codes, each with its variant."""
        return [(variant, entry.error_code) for variant, entry in self._entries.items() if entry.error_code]

    @property
    def variants(self) -> list[str | None]:
        return list(self._entries)

    @property
    def _entries(self) -> dict[str | None, _Entry | _Variant]:
        return {None: self._entry, **self._entry.variant}  # type: ignore[dict-item]

    def script(self, which: Literal["failing", "passing"]) -> str:
        """Of one of its examples, which `course.examples` runs."""
        return f"{self._entry.both}\n{getattr(self._entry, which)}"

    def title(self, lang: str) -> str:
        return self._words("title", lang, {})

    def why(self, lang: str) -> str:
        return self._words("why", lang, {})

    def problem(self, lang: str, params: Mapping[str, object]) -> str:
        return self._words("problem", lang, params)

    def remedy(self, lang: str, params: Mapping[str, object], lacking: Container[Advised] = ()) -> str:
        """One that relies on a feature in `lacking` gives way to its own `instead`, or else to the feature's."""
        variant = self._variant(params)
        entry = variant if variant.en.remedy else self._entry
        words = getattr(entry, lang)
        lacked = next((feature for feature in entry.advises if feature in lacking), None)
        return _fill(words.instead or WORDS.say(lacked, lang) if lacked else words.remedy, params)

    def code(self, params: Mapping[str, object]) -> str | None:
        return self._variant(params).error_code or self.error_code

    def error(self, params: Mapping[str, object]) -> str | None:
        own = self._variant(params).api_error
        template = self._entry.api_error if own is None else own
        return _fill(template, params) if template else None

    def _variant(self, params: Mapping[str, object]) -> _Variant:
        return self._entry.variant.get(str(params.get("variant")), _Variant())

    def _words(self, key: str, lang: str, params: Mapping[str, object]) -> str:
        other, usual = getattr(self._variant(params), lang), getattr(self._entry, lang)
        return _fill(getattr(other, key, "") or getattr(usual, key), params)


def _fill(template: str, params: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda hole: str(params.get(hole[1], _STAND_INS.get(hole[1], f"<{hole[1]}>"))), template)


@cache
def _folders() -> dict[str, str]:
    """By rule id."""
    found = sorted(os.walk(Path(__file__).with_name("rulebook")))
    files = [(name, folder) for folder, _, names in found for name in sorted(names) if name.endswith(".toml")]
    return {name.removesuffix(".toml"): folder for name, folder in files}


def rule_ids() -> Collection[str]:
    return _folders().keys()


@cache
def rule(rule_id: str) -> Rule:
    """The rule with this id; KeyError if there is none."""
    return Rule(Path(_folders()[rule_id], f"{rule_id}.toml"))


@cache
def rules() -> Mapping[str, Rule]:
    return {rule_id: rule(rule_id) for rule_id in _folders()}
