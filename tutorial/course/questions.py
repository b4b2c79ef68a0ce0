"""The four kinds of question: how each is shown without its key, and how an answer is marked."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import ClassVar

from tutorial.course.conditions import Condition
from tutorial.course.items import Item, digest
from tutorial.course.scenario import Json, Scenario
from tutorial.course.text import Text, stock_words
from tutorial.rules.paths import prompt_order


@dataclass(frozen=True)
class Option:
    id: str
    text: Text
    why: Text
    scenario: Scenario | None = None  # the option acted out, so that the rule module can confirm it


@dataclass(frozen=True)
class Choice:
    """An option as the browser may see it. The token is only its place on the screen."""

    token: str
    text: Text | None = None
    path: str | None = None  # "point": the row of the strip
    message: Json = None  # "order": the message to place


@dataclass(frozen=True)
class Group:
    name: str
    label: Text | None
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Shown:
    kind: str
    groups: tuple[Group, ...]
    scenario: Scenario | None  # draw it without verdicts
    ids: Mapping[str, str]  # token -> option id; stays on the server

    def answer(self, tokens: Sequence[str]) -> Json:
        """Turn the tokens that a form sent into an answer to mark and store; None if they are not a whole answer."""
        picked = {group.name: [t for t in tokens if any(t == c.token for c in group.choices)] for group in self.groups}
        if self.kind == "order":
            return [self.ids[token] for token in tokens] if sorted(tokens) == sorted(self.ids) else None
        if any(len(chosen) != 1 for chosen in picked.values()):
            return None
        answer = {name: self.ids[token] for name, (token,) in picked.items()}
        return answer if self.kind == "predict" else answer["answer"]


@dataclass(frozen=True)
class Reason:
    group: str
    option: Option
    chosen: bool
    right: bool


@dataclass(frozen=True)
class Mark:
    correct: bool
    key: Json
    reasons: tuple[Reason, ...]
    explanation: Text | None
    scenario: Scenario | None  # draw it with verdicts, or open it in the sandbox


@dataclass(frozen=True, kw_only=True, eq=False)
class Question(Item):
    kind: ClassVar[str]
    ask: Text
    explanation: Text | None = None
    scenario: Scenario | None = None

    @property
    def key(self) -> Json:
        """A right answer."""
        raise NotImplementedError

    def present(self, seed: int | str) -> Shown:
        raise NotImplementedError

    def mark(self, answer: Json) -> Mark:
        """Mark any JSON value; one that is no answer to this question is wrong."""
        raise NotImplementedError

    def _random(self, seed: int | str) -> random.Random:
        return random.Random(f"{self.id}:{seed}")


@dataclass(frozen=True, kw_only=True, eq=False)
class ChooseQuestion(Question):
    kind: ClassVar[str] = "choose"
    right: Option
    wrong: tuple[Option, ...]

    @property
    def key(self) -> str:
        return self.right.id

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(sorted((self.right, *self.wrong), key=lambda option: option.id))

    def present(self, seed: int | str) -> Shown:
        numbered = {str(place): option for place, option in enumerate(self._arranged(seed), 1)}
        choices = tuple(self._choice(token, option) for token, option in numbered.items())
        ids = {token: option.id for token, option in numbered.items()}
        return Shown(self.kind, (Group("answer", None, choices),), self.scenario, ids)

    def mark(self, answer: Json) -> Mark:
        reasons = tuple(Reason("answer", option, option.id == answer, option is self.right) for option in self.options)
        acted_out = next((reason.option.scenario for reason in reasons if reason.chosen), None)
        scenario = acted_out or self.scenario or self.right.scenario
        return Mark(answer == self.key, self.key, reasons, self.explanation, scenario)

    def _arranged(self, seed: int | str) -> list[Option]:
        return self._random(seed).sample(self.options, len(self.options))

    def _choice(self, token: str, option: Option) -> Choice:
        return Choice(token, option.text)


@dataclass(frozen=True, kw_only=True, eq=False)
class PointQuestion(ChooseQuestion):
    """Each option's id is a path in the request. They are listed as the strip lists them."""

    kind: ClassVar[str] = "point"
    scenario: Scenario

    def _arranged(self, seed: int | str) -> list[Option]:
        def place(option: Option) -> tuple[int, list[str]]:
            return prompt_order(option.id), [step.zfill(6) for step in option.id.split(".")]

        return sorted(self.options, key=place)

    def _choice(self, token: str, option: Option) -> Choice:
        return Choice(token, option.text, path=option.id)


PREDICTIONS = {
    "verdict": ("accepted", "uncertain", "rejected"),
    "cache": ("kept", "lost", "none"),
    "thinking": ("valid", "lost", "none"),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class PredictQuestion(Question):
    kind: ClassVar[str] = "predict"
    scenario: Scenario

    @property
    def key(self) -> dict[str, str]:
        result = self.scenario.result
        cache = {"kept": "kept", "lost": "lost"}.get(result.cache_state, "none")
        thinking = {"invalid": "lost", "unreadable": "lost", "none": "none"}.get(result.thinking_state, "valid")
        return {"verdict": str(result.verdict), "cache": cache, "thinking": thinking}

    def present(self, seed: int | str) -> Shown:
        words = stock_words()
        groups = tuple(
            Group(name, words[f"predict.{name}"], tuple(Choice(f"{name}-{v}", words[f"{name}.{v}"]) for v in values))
            for name, values in PREDICTIONS.items()
        )
        ids = {f"{name}-{value}": value for name, values in PREDICTIONS.items() for value in values}
        return Shown(self.kind, groups, self.scenario, ids)

    def mark(self, answer: Json) -> Mark:
        words, key = stock_words(), self.key
        given = answer if isinstance(answer, dict) else {}
        reasons = tuple(
            Reason(
                name,
                Option(value, words[f"{name}.{value}"], words[f"{name}.{value}-when"]),
                chosen=given.get(name) == value,
                right=key[name] == value,
            )
            for name, values in PREDICTIONS.items()
            for value in values
        )
        return Mark(answer == key, key, reasons, self.explanation, self.scenario)


@dataclass(frozen=True, kw_only=True, eq=False)
class OrderQuestion(Question):
    """The scenario holds one right order; every order that meets the conditions is right too."""

    kind: ClassVar[str] = "order"
    scenario: Scenario
    fixed: int  # this many opening messages stay where they are
    conditions: tuple[Condition, ...]

    @cached_property
    def pieces(self) -> Mapping[str, Json]:
        return {digest(message)[:8]: message for message in self.scenario.messages[self.fixed :]}

    @property
    def key(self) -> list[str]:
        return list(self.pieces)

    @cached_property
    def wrong_orders(self) -> tuple[tuple[str, ...], ...]:
        return tuple(order for order in permutations(sorted(self.pieces)) if not self._works(self._arranged(order)))

    def present(self, seed: int | str) -> Shown:
        order = self._random(seed).choice(self.wrong_orders or (tuple(self.key),))
        ids = {str(place): piece for place, piece in enumerate(order, 1)}
        choices = tuple(Choice(token, message=self.pieces[piece]) for token, piece in ids.items())
        return Shown(self.kind, (Group("answer", None, choices),), self._arranged(()), ids)

    def mark(self, answer: Json) -> Mark:
        if not isinstance(answer, list) or sorted(answer, key=str) != sorted(self.pieces):
            return Mark(False, self.key, (), self.explanation, self.scenario)
        scenario = self._arranged(answer)
        return Mark(self._works(scenario), self.key, (), self.explanation, scenario)

    def _arranged(self, order: Sequence[str]) -> Scenario:
        return self.scenario.with_body(messages=self.scenario.messages[: self.fixed] + [self.pieces[p] for p in order])

    def _works(self, scenario: Scenario) -> bool:
        return all(condition.holds(scenario) for condition in self.conditions)
