"""Question by question: how the cohort's first attempts went, and which wrong answers were common."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from django.db.models import Case, Q, TextField, When
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from markupsafe import Markup

from tutorial.builder.strip import Strip, draw
from tutorial.course import Exercise, FramingPair, Item, Question, Text
from tutorial.course.questions import OrderQuestion
from tutorial.learning import pictures
from tutorial.learning.models import Kind
from tutorial.teams import words
from tutorial.teams.cells import first_attempts, is_unaided
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort


class Reply(NamedTuple):
    pk: int
    learner_id: int
    lesson: str
    item: str
    kind: str
    activity: str
    round: int
    correct: bool
    help: str
    content_hash: str
    wrong_answer: str | None  # as JSON text


@dataclass
class Share:
    """An answer, and who gave it."""

    replies: list[Reply]
    right: bool = False
    label: str = ""
    options: list[tuple[Text | None, Text]] = field(default_factory=list)  # each with the part that it answers
    why: Text | None = None
    order: Strip | None = None


@dataclass
class Result:
    item: Item
    replies: list[Reply] = field(default_factory=list)
    outdated: int = 0  # first attempts at an earlier version, which are left out

    @property
    def missed(self) -> int:
        return sum(not is_unaided(reply) for reply in self.replies)

    @cached_property
    def request(self) -> Markup | None:
        """What the question showed. The answers to a pointing question are only paths into it."""
        shown = self.item.present(0).scenario if isinstance(self.item, Question) else None
        return pictures.unjudged(shown, self.item.id, size="normal", choices={}) if shown else None

    def shares(self) -> list[Share]:
        """The right answer, then the others from the commonest down."""
        alike = defaultdict(list)
        for reply in self.replies:
            if not is_unaided(reply):
                alike[reply.wrong_answer or reply.help].append(reply)
        right = self._right(list(filter(is_unaided, self.replies)))
        return [right, *map(self._wrong, sorted(alike.values(), key=len, reverse=True))]

    def _right(self, replies: list[Reply]) -> Share:
        item, share = self.item, Share(replies, right=True)
        if isinstance(item, Question):
            _describe(item, item.key, share)
        elif isinstance(item, FramingPair):
            share.options = [(None, item.stronger)]
        else:
            share.label = _("Repaired unaided")
        return share

    def _wrong(self, replies: list[Reply]) -> Share:
        item, share = self.item, Share(replies)
        if isinstance(item, Exercise) or replies[0].correct:
            share.label = words.result(replies[0])
        elif isinstance(item, FramingPair):
            share.options, share.why = [(None, item.weaker)], item.why
        elif isinstance(item, Question):
            _describe(item, json.loads(replies[0].wrong_answer or "null"), share)
        return share


def _describe(question: Question, answer: object, share: Share) -> None:
    if isinstance(question, OrderQuestion):
        placed = answer if isinstance(answer, list) else []
        messages = [question.pieces[piece] for piece in placed if piece in question.pieces]
        share.order = draw(messages, id=f"{question.id}-{'-'.join(placed)}")
        return
    parts = {group.name: group.label for group in question.present(0).groups}
    # Of a prediction's three parts, only those that went wrong tell the mistake.
    chosen = [reason for reason in question.mark(answer).reasons if reason.chosen and reason.right == share.right]
    share.options = [(parts[reason.group], reason.option.text) for reason in chosen]
    if question.kind != "predict" and chosen and not share.right:
        share.why = chosen[0].option.why


def most_missed(grid: Grid, lesson: str = "") -> list[Item]:
    """Every item that someone has answered, the most missed first."""
    marks = Counter(chain.from_iterable(person.marks.items() for person in grid.people))
    answered = {item for item, _mark in marks if lesson in ("", item.lesson)}
    items = (item for item in grid.course.items.values() if item in answered)
    return sorted(items, key=lambda item: (-marks[item, False], marks[item, True]))


def results(cohort: Cohort, items: Iterable[Item]) -> list[Result]:
    """The first attempts at these items."""
    found = {item.id: Result(item) for item in items}
    # As text, and only where it is needed: a cohort's answers are many, and few are different.
    wrong_answer = Case(When(correct=False, kind=Kind.QUESTION, then=Cast("answer", TextField())))
    records = cohort.answers(Reply, Q(item__in=found), wrong_answer=wrong_answer)
    for reply in chain.from_iterable(map(first_attempts, records.values())):
        result = found[reply.item]
        if reply.content_hash == result.item.content_hash:
            result.replies.append(reply)
        else:
            result.outdated += 1
    return list(found.values())
