"""A drill is named by its form and a seed. The rule module, not the variation, supplies its key."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from random import Random
from typing import Any, Literal

from tutorial.course.drills.conversation import invent
from tutorial.course.drills.variations import Variation, variations
from tutorial.course.items import Skill, digest
from tutorial.course.questions import Choice, Option, PointQuestion, PredictQuestion, Question, Shown
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text, stock_words
from tutorial.rules.paths import section_of

Form = Literal["predict", "find"]

NO_FAULT = "none"
SEEDS = 10**9
_HARMLESS_WEIGHT = 0.6  # about one drill in four has no fault


@dataclass(frozen=True)
class Drill:
    variation: Variation
    question: Question
    planted: str  # the row that the variation spoiled, if there is just one


def _last_two(shown: Shown, scenario: Scenario) -> Shown:
    """Earlier requests only appended, so the last one that was sent shows them all."""
    return replace(shown, scenario=replace(scenario, requests=scenario.requests[-2:]))


@dataclass(frozen=True, kw_only=True, eq=False)
class _Predict(PredictQuestion):
    def present(self, seed: int | str) -> Shown:
        return _last_two(super().present(seed), self.scenario)


@dataclass(frozen=True, kw_only=True, eq=False)
class _Find(PointQuestion):
    def present(self, seed: int | str) -> Shown:
        return _last_two(super().present(seed), self.scenario)

    def _arranged(self, seed: int | str) -> list[Option]:
        return sorted(super()._arranged(seed), key=lambda option: option.id == NO_FAULT)

    def _choice(self, token: str, option: Option) -> Choice:
        return Choice(token, option.text, path=None if option.id == NO_FAULT else option.id)


@cache
def _variations_for(form: Form) -> tuple[Variation, ...]:
    return tuple(
        variation for variation in variations().values() if form == "predict" or variation.harmless or variation.at
    )


def variation_of(form: Form, seed: int) -> Variation:
    options = _variations_for(form)
    return options[seed % len(options)]


def choose_seed(form: Form, random: Random, weight: Callable[[Variation], float] = lambda _: 1) -> int:
    """The seed of a new drill, whose variation is drawn by weight. At least one weight must be above zero."""
    options = _variations_for(form)
    weights = [weight(variation) * (_HARMLESS_WEIGHT if variation.harmless else 1) for variation in options]
    (place,) = random.choices(range(len(options)), weights)
    return random.randrange(SEEDS // len(options)) * len(options) + place


@lru_cache(maxsize=256)
def drill(form: Form, seed: int) -> Drill:
    variation, words = variation_of(form, seed), stock_words()
    scenario, planted = invent(variation, Random(seed), cached=form == "find")
    why = Text(variation.why)
    common: dict[str, Any] = {
        "id": f"drill.{form}-{seed}",  # it reaches the browser, so it must not name the variation
        "skill": Skill(variation.skill, variation.lesson, why),
        "content_hash": digest(scenario.requests),
        "ask": words[f"drill.{form}"],
        "scenario": scenario,
    }
    if form == "predict":
        return Drill(variation, _Predict(**common, explanation=why), planted)
    key = faulty_row(scenario)
    rows = ["tools", "system", *(f"messages.{place}" for place in range(len(scenario.messages))), NO_FAULT]
    options = {row: _option(row, why if row == key else _why_not(row, scenario)) for row in rows}
    return Drill(variation, _Find(**common, right=options.pop(key), wrong=tuple(options.values())), planted)


def faulty_row(scenario: Scenario) -> str:
    """The row that the rule module blames: the first one changed, or else the one that breaks a rule."""
    faults = [finding for finding in scenario.result.findings if finding.outcome != "advice"]
    if not faults:
        return NO_FAULT
    path = next((finding.change.path for finding in faults if finding.change), faults[0].path)
    return section_of(path)


def _option(row: str, why: Text) -> Option:
    return Option(row, stock_words()["drill.no-fault"] if row == NO_FAULT else Text.same(f"`{row}`"), why)


def _why_not(row: str, scenario: Scenario) -> Text:
    if row == NO_FAULT:
        return stock_words()["drill.has-fault"]
    before, after = (request["body"] for request in scenario.requests[-2:])
    field, _, place = row.partition(".")
    was_sent = after[field][int(place)] in before[field] if place else after[field] == before[field]
    return stock_words()["drill.unchanged" if was_sent else "drill.innocent"]
