"""A drill is named by its form and a seed. The rule module, not the twist, supplies its key."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from random import Random
from typing import Any, Literal

from tutorial.course.drills.conversation import invent
from tutorial.course.drills.twists import Twist, twists
from tutorial.course.items import Skill, digest
from tutorial.course.questions import Choice, Option, PointQuestion, PredictQuestion, Question, Shown
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text, stock_words

Form = Literal["predict", "find"]

NO_FAULT = "none"
SEEDS = 10**9
_HARMLESS_WEIGHT = 0.6  # about one drill in four has no fault


@dataclass(frozen=True)
class Drill:
    twist: Twist
    question: Question
    planted: str  # the row that the twist spoiled, if there is just one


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
def _twists_for(form: Form) -> tuple[Twist, ...]:
    return tuple(twist for twist in twists().values() if form == "predict" or twist.harmless or twist.at)


def twist_of(form: Form, seed: int) -> Twist:
    options = _twists_for(form)
    return options[seed % len(options)]


def choose_seed(form: Form, random: Random, weight: Callable[[Twist], float] = lambda _: 1) -> int:
    """The seed of a new drill, whose twist is drawn by weight. At least one weight must be above zero."""
    options = _twists_for(form)
    weights = [weight(twist) * (_HARMLESS_WEIGHT if twist.harmless else 1) for twist in options]
    (place,) = random.choices(range(len(options)), weights)
    return random.randrange(SEEDS // len(options)) * len(options) + place


@lru_cache(maxsize=256)
def drill(form: Form, seed: int) -> Drill:
    twist, words = twist_of(form, seed), stock_words()
    scenario, planted = invent(twist, Random(seed), cached=form == "find")
    why = Text(twist.why)
    common: dict[str, Any] = {
        "id": f"drill.{form}-{seed}",  # it reaches the browser, so it must not name the twist
        "skill": Skill(twist.skill, twist.lesson, why),
        "content_hash": digest(scenario.requests),
        "ask": words[f"drill.{form}"],
        "scenario": scenario,
    }
    if form == "predict":
        return Drill(twist, _Predict(**common, explanation=why), planted)
    key = faulty_row(scenario)
    rows = ["tools", "system", *(f"messages.{place}" for place in range(len(scenario.messages))), NO_FAULT]
    options = {row: _option(row, why if row == key else _why_not(row, scenario)) for row in rows}
    return Drill(twist, _Find(**common, right=options.pop(key), wrong=tuple(options.values())), planted)


def faulty_row(scenario: Scenario) -> str:
    """The row that the rule module blames: the first one changed, or else the one that breaks a rule."""
    faults = [finding for finding in scenario.result.findings if finding.outcome != "advice"]
    if not faults:
        return NO_FAULT
    path = next((finding.change.path for finding in faults if finding.change), faults[0].path)
    steps = path.split(".")
    return ".".join(steps[: 2 if steps[0] == "messages" else 1])


def _option(row: str, why: Text) -> Option:
    return Option(row, stock_words()["drill.no-fault"] if row == NO_FAULT else Text.same(f"`{row}`"), why)


def _why_not(row: str, scenario: Scenario) -> Text:
    if row == NO_FAULT:
        return stock_words()["drill.has-fault"]
    before, after = (request["body"] for request in scenario.requests[-2:])
    field, _, place = row.partition(".")
    was_sent = after[field][int(place)] in before[field] if place else after[field] == before[field]
    return stock_words()["drill.unchanged" if was_sent else "drill.innocent"]
