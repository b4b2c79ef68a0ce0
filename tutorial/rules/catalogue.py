"""The rules as data: outcome, sources, words and examples, read from rulebook/<family>.toml."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutorial.rules.facts.tables import Source, source

if TYPE_CHECKING:
    from tutorial.rules.examples import Example

LANGUAGES = ("en", "it")
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_HEADING = re.compile(r"\n(?=\[[a-z0-9-]+\]\n)")
_STAND_INS = {"index": "N", "block": "M", "api_path": "<path>", "where": "messages"}


class Rule:
    """One entry of the rulebook. A finding's `variant` parameter picks among the entry's wordings."""

    def __init__(self, rule_id: str, family: str, entry: dict[str, Any]) -> None:
        self.id = rule_id
        self.family = family
        self.outcome: str = entry["outcome"]
        self.lesson: str | None = entry.get("lesson")
        self.checked: date = entry["checked"]
        self.error_code: str | None = entry.get("error_code")
        self._entry = entry

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"

    @property
    def sources(self) -> list[Source]:
        return [source(key) for key in self._entry["sources"]]

    @property
    def api_error(self) -> str | None:
        """The API's own wording, with stand-ins for the parts that vary."""
        return self.error({})

    @property
    def wordings(self) -> list[str]:
        """Every template in which the API has been seen to report this fault, the usual one first."""
        entries = [self._entry, *self._entry.get("variant", {}).values()]
        quoted = [entry["api_error"] for entry in entries if entry.get("api_error")]
        return [*quoted, *self._entry.get("also_said", ())]

    @property
    def failing(self) -> "Example":
        return self._example("failing")

    @property
    def passing(self) -> "Example":
        return self._example("passing")

    def title(self, lang: str) -> str:
        return self._words("title", lang, {})

    def why(self, lang: str) -> str:
        return self._words("why", lang, {})

    def problem(self, lang: str, params: Mapping[str, object]) -> str:
        return self._words("problem", lang, params)

    def remedy(self, lang: str, params: Mapping[str, object]) -> str:
        return self._words("remedy", lang, params)

    def error(self, params: Mapping[str, object]) -> str | None:
        template = self._variant(params).get("api_error", self._entry.get("api_error"))
        return _fill(template, params) if template else None

    def _variant(self, params: Mapping[str, object]) -> dict[str, Any]:
        variant: dict[str, Any] = self._entry.get("variant", {}).get(params.get("variant"), {})
        return variant

    def _words(self, key: str, lang: str, params: Mapping[str, object]) -> str:
        return _fill(self._variant(params).get(lang, {}).get(key) or self._entry[lang][key], params)

    def _example(self, key: str) -> "Example":
        from tutorial.rules.examples import expand  # a check never needs the examples

        return expand({**self._entry.get("both", {}), **self._entry.get(key, {})})


def _fill(template: str, params: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda hole: str(params.get(hole[1], _STAND_INS.get(hole[1], f"<{hole[1]}>"))), template)


@cache
def _entries() -> dict[str, tuple[str, str]]:
    """Each rule's family and its TOML, still unparsed: a check pays only for the rules that it reports."""
    return {
        entry[1 : entry.index("]")]: (file.stem, entry)
        for file in sorted(Path(__file__).with_name("rulebook").glob("*.toml"))
        for entry in _HEADING.split("\n" + file.read_text(encoding="utf-8"))[1:]
    }


@cache
def rule(rule_id: str) -> Rule:
    """The rule with this id; KeyError if there is none."""
    family, entry = _entries()[rule_id]
    return Rule(rule_id, family, tomllib.loads(entry)[rule_id])


@cache
def rules() -> Mapping[str, Rule]:
    return {rule_id: rule(rule_id) for rule_id in _entries()}
