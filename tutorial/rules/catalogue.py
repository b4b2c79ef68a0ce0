"""The rules as data: outcome, sources, words and examples, read from rulebook/<family>/<rule>.toml."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tutorial.rules.facts.decoding import decode
from tutorial.rules.facts.tables import Source, read_toml, source
from tutorial.rules.report import Outcome

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_STAND_INS = {"index": "N", "block": "M", "api_path": "<path>", "where": "messages"}


class _Words(NamedTuple):
    title: str
    problem: str
    remedy: str
    why: str


class _OtherWords(NamedTuple):
    problem: str = ""
    remedy: str = ""


class _Variant(NamedTuple):
    api_error: str | None = None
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
    def wordings(self) -> list[str]:
        """Every template in which the API has been seen to report this fault, the usual one first."""
        quoted = [self._entry.api_error, *(variant.api_error for variant in self._entry.variant.values())]
        return [*filter(None, quoted), *self._entry.also_said]

    def script(self, which: Literal["failing", "passing"]) -> str:
        """Of one of its examples, which `course.examples` runs."""
        return f"{self._entry.both}\n{getattr(self._entry, which)}"

    def title(self, lang: str) -> str:
        return self._words("title", lang, {})

    def why(self, lang: str) -> str:
        return self._words("why", lang, {})

    def problem(self, lang: str, params: Mapping[str, object]) -> str:
        return self._words("problem", lang, params)

    def remedy(self, lang: str, params: Mapping[str, object]) -> str:
        return self._words("remedy", lang, params)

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
def _files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).with_name("rulebook").glob("*/*.toml"))}


@cache
def rule(rule_id: str) -> Rule:
    """The rule with this id; KeyError if there is none."""
    return Rule(_files()[rule_id])


@cache
def rules() -> Mapping[str, Rule]:
    return {rule_id: rule(rule_id) for rule_id in _files()}
