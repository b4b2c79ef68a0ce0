"""Turns one table of a lesson's TOML into the item that it describes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from tutorial.course import reading, schema
from tutorial.course.conditions import Condition, parse_condition
from tutorial.course.conversations import Phrasebook
from tutorial.course.exercises import Exercise, Goal, OtherSolution, WrongRepair
from tutorial.course.files import read_text
from tutorial.course.items import Card, FramingPair, Skill, Walkthrough, WalkthroughStep, digest
from tutorial.course.labs import Lab, Mistake, Symptom, code_files, patched
from tutorial.course.questions import ChooseQuestion, Option, OrderQuestion, PointQuestion, PredictQuestion, Question
from tutorial.course.redaction import Redaction
from tutorial.course.scenario import Json, Scenario
from tutorial.course.script import Scripts
from tutorial.course.text import Text, stock_words
from tutorial.course.versions import hashes_of
from tutorial.course.wordings import Wordings, WrongWording
from tutorial.labs import Suite
from tutorial.words import LANGUAGES

MAX_PIECES = 5  # every order is put to the rule module


def text(words: schema.Words) -> Text:
    versions = {lang: source for lang in LANGUAGES if (source := getattr(words, lang).strip())}
    if not versions:
        raise ValueError("some words are missing: give `en` or `it`")
    return Text(versions)


@dataclass
class Assembler:
    slug: str
    scripts: Scripts
    skills: Mapping[str, Skill] = field(default_factory=dict)
    versions: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def card(self, name: str, table: Json) -> Card:
        card = msgspec.convert(table, schema.Card)
        scenario = self._run(card.scenario)
        common = self._common(name, card, table, scenario)
        return Card(
            **common, term=text(card.term), definition=text(card.definition), scenario=scenario, focus=card.focus
        )

    def framing(self, name: str, table: Json) -> FramingPair:
        pair = msgspec.convert(table, schema.Framing)
        common = self._common(name, pair, table)
        return FramingPair(**common, weaker=text(pair.weaker), stronger=text(pair.stronger), why=text(pair.why))

    def walkthrough(self, name: str, table: Json) -> Walkthrough:
        walkthrough = msgspec.convert(table, schema.Walkthrough)
        steps: list[WalkthroughStep] = []
        for step in walkthrough.step:
            scenario = self.scripts.run(step.scenario, steps[-1].scenario if steps else None)
            steps.append(WalkthroughStep(text(step.title), text(step), scenario, step.focus))
        return Walkthrough(f"{self.slug}.{name}", text(walkthrough.title), tuple(steps))

    def question(self, name: str, table: Json) -> Question:
        question = msgspec.convert(table, schema.Question)
        scenario = self._run(question.scenario)
        common = self._common(name, question, table, scenario)
        common.update(use=question.use, ask=text(question.ask), scenario=scenario)
        common["explanation"] = text(question.why) if question.why else None
        if question.kind != "choose" and scenario is None:
            raise ValueError(f"a {question.kind} question needs a `scenario`")
        if question.kind in ("choose", "point"):
            return self._with_options(question, common)
        if question.why is None or question.right or question.wrong:
            raise ValueError(f"a {question.kind} question needs `why`, and takes no `right` or `wrong`")
        if question.kind == "predict":
            return PredictQuestion(**common)
        order = OrderQuestion(**common, fixed=question.fixed, conditions=_conditions(["accepted", *question.goals]))
        if not 2 <= len(order.pieces) == len(order.scenario.messages) - order.fixed <= MAX_PIECES:
            raise ValueError(f"after the `fixed` messages there must be 2 to {MAX_PIECES} more, all different")
        return order

    def exercise(self, name: str, table: Json) -> Exercise:
        exercise = msgspec.convert(table, schema.Exercise)
        scripted = self.scripts.run(exercise.starter)
        starter = _untranslated(scripted)
        solution = self._repair(exercise.solution, starter)
        right = exercise.wording.right if exercise.wording else []
        goals = tuple(_goal(goal, right) for goal in exercise.goals)
        # Further solutions are only checked, so adding one leaves earlier attempts comparable.
        shown = {key: value for key, value in table.items() if key != "other_solutions"}
        return Exercise(
            **self._common(name, exercise, shown, starter),
            use=exercise.use,
            title=text(exercise.title),
            brief=text(exercise.brief),
            starter=starter,
            solution=solution,
            explanation=text(exercise.why),
            other_solutions=tuple(
                OtherSolution(key, self._repair(script, starter)) for key, script in exercise.other_solutions.items()
            ),
            goals=goals,
            wordings=_wordings(exercise, goals, starter, solution),
            hints=tuple(map(text, exercise.hints)),
            wrong_repairs=tuple(
                WrongRepair(key, self._repair(wrong.script, starter), _conditions(wrong.when, right), text(wrong))
                for key, wrong in exercise.wrong.items()
            ),
            allowed=frozenset(exercise.allow),
            phrasebook=scripted.phrasebook,
        )

    def lab(self, name: str, table: Json, folder: Path) -> Lab:
        lab = msgspec.convert(table, schema.Lab)
        files = code_files(folder)
        starter, solution = ({language: read_text(pair[n]) for language, pair in files.items()} for n in (0, 1))
        # Mistakes only add feedback, so adding one leaves earlier attempts comparable.
        shown = {key: value for key, value in table.items() if key != "wrong"}
        return Lab(
            **self._common(name, lab, [shown, starter]),
            title=text(lab.title),
            brief=text(lab.brief),
            explanation=text(lab.why),
            hints=tuple(map(text, lab.hints)),
            suite=Suite(features=frozenset(lab.events), gateway=lab.kind == "gateway", start=lab.start),
            starter=starter,
            solution=solution,
            starter_symptom=Symptom.read(lab.starter_fails),
            mistakes=tuple(
                Mistake(key, patched(key, wrong, solution), Symptom.read(wrong.when), text(wrong))
                for key, wrong in lab.wrong.items()
            ),
        )

    def _with_options(self, question: schema.Question, common: dict[str, Any]) -> Question:
        def option(key: str, table: schema.Option) -> Option:
            label = Text.same(f"`{key}`") if question.kind == "point" and not (table.en or table.it) else text(table)
            return Option(key, label, text(table.why), self._run(table.scenario, common["scenario"]))

        if len(question.right) != 1 or not question.wrong or question.right.keys() & question.wrong.keys():
            raise ValueError("give exactly one `right` option and at least one `wrong`, each with its own name")
        right, *wrong = (option(key, table) for key, table in {**question.right, **question.wrong}.items())
        kind = PointQuestion if question.kind == "point" else ChooseQuestion
        return kind(**common, right=right, wrong=tuple(wrong))

    def _run(self, script: str | None, start: Scenario | None = None) -> Scenario | None:
        return None if script is None else self.scripts.run(script, start)

    def _repair(self, script: str, starter: Scenario) -> Scenario:
        repaired = self.scripts.run(script, starter)
        if repaired.requests[:-1] != starter.requests[:-1]:
            raise ValueError("a repair may only edit the starter's last request, so it cannot `send` or `reply:`")
        return _untranslated(repaired)

    def _common(self, name: str, item: schema.Item, table: Json, scenario: Scenario | None = None) -> dict[str, Any]:
        if item.skill not in self.skills:
            raise ValueError(f"there is no skill `{item.skill}`; the skills are: {', '.join(self.skills)}")
        hashes = hashes_of(table, scenario and scenario.request, self.versions.get(name))
        return {"id": f"{self.slug}.{name}", "skill": self.skills[item.skill], **hashes}


def _untranslated(scenario: Scenario) -> Scenario:
    """A repair is shown in the language that it was made in, whatever that of the page."""
    return replace(scenario, phrasebook=Phrasebook())


def _conditions(sources: str | list[str], right_wordings: Sequence[str] = ()) -> tuple[Condition, ...]:
    listed = [sources] if isinstance(sources, str) else sources
    return tuple(parse_condition(source, right_wordings) for source in listed)


def _wordings(exercise: schema.Exercise, goals: Sequence[Goal], starter: Scenario, solution: Scenario) -> Wordings:
    asked_in = {channel for goal in goals for condition in goal.conditions for channel in condition.wants_text_in}
    redaction = Redaction(starter, exercise.redact.texts, exercise.redact.placeholders) if exercise.redact else None
    if redaction and not any(goal.wants_removal for goal in goals):
        raise ValueError("no goal asks for its redaction; add one such as `gone TEXT`")
    listed = exercise.wording or schema.Wordings(right=[])
    if listed.right and not asked_in:
        raise ValueError("no goal asks for its wordings; add one such as `wording in new system`")
    wrong = tuple(WrongWording(key, each.text, text(each)) for key, each in listed.wrong.items())
    texts = [reading.words(each) for each in (*listed.right, *(wording.text for wording in wrong))]
    if not all(texts) or len(set(texts)) < len(texts):
        raise ValueError("each wording needs a text of its own")
    return Wordings(starter, solution, bool(asked_in), tuple(listed.right), wrong, redaction)


def _goal(goal: str | schema.Goal, right_wordings: Sequence[str]) -> Goal:
    if not isinstance(goal, str):
        return Goal(digest(goal.when)[:8], text(goal), _conditions(goal.when, right_wordings))
    conditions = _conditions(goal, right_wordings)
    form, _, argument = goal.rpartition(" ")
    label = stock_words().get(f"goal.{goal}") or stock_words().get(f"goal.{form} *")
    if label is None:
        raise ValueError(f'goal `{goal}` needs its own words: {{ when = "{goal}", en = "..." }}')
    return Goal(digest(goal)[:8], label.format(argument), conditions)
