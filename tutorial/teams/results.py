"""Question by question: how the cohort's first attempts went, and which wrong answers were common."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from django.db.models import Q
from django.utils.translation import gettext as _
from markupsafe import Markup

from tutorial.builder.strip import Strip, draw
from tutorial.course import Exercise, FramingPair, Item, Question, Text
from tutorial.course.questions import OrderQuestion
from tutorial.learning import pictures
from tutorial.learning.history import Entry
from tutorial.learning.models import Kind
from tutorial.site.language import language
from tutorial.teams import words
from tutorial.teams.cells import first_attempts, is_unaided
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort


@dataclass
class AnswerGroup:
    """An answer, and who gave it."""

    replies: list[Entry]
    right: bool = False
    label: str = ""
    options: list[tuple[Text | None, Text]] = field(default_factory=list)  # each with the part that it answers
    why: Text | None = None
    order: Strip | None = None


@dataclass
class Result:
    item: Item
    replies: list[Entry] = field(default_factory=list)
    outdated: int = 0  # first attempts at an earlier version, which are left out

    @property
    def missed(self) -> int:
        return sum(not is_unaided(reply) for reply in self.replies)

    @cached_property
    def request(self) -> Markup | None:
        """What the question showed. The answers to a pointing question are only paths into it."""
        shown = self.item.present(0).scenario if isinstance(self.item, Question) else None
        return pictures.unjudged(shown, self.item.id) if shown else None

    def groups(self) -> list[AnswerGroup]:
        """The right answer, then the others from the commonest down."""
        alike = defaultdict(list)
        for reply in self.replies:
            if not is_unaided(reply):
                alike[reply.answer_json if reply.kind == Kind.QUESTION and not reply.correct else reply.help].append(
                    reply
                )
        right = self._right(list(filter(is_unaided, self.replies)))
        return [right, *map(self._wrong, sorted(alike.values(), key=len, reverse=True))]

    def _right(self, replies: list[Entry]) -> AnswerGroup:
        item, group = self.item, AnswerGroup(replies, right=True)
        if isinstance(item, Question):
            _describe(item, item.key, group)
        elif isinstance(item, FramingPair):
            group.options = [(None, item.stronger)]
        else:
            group.label = _("Repaired unaided")
        return group

    def _wrong(self, replies: list[Entry]) -> AnswerGroup:
        item, group = self.item, AnswerGroup(replies)
        if isinstance(item, Exercise) or replies[0].correct:
            group.label = words.result(replies[0])
        elif isinstance(item, FramingPair):
            group.options, group.why = [(None, item.weaker)], item.why
        elif isinstance(item, Question):
            _describe(item, replies[0].answer, group)
        return group


def _describe(question: Question, answer: object, group: AnswerGroup) -> None:
    if isinstance(question, OrderQuestion):
        placed = answer if isinstance(answer, list) else []
        messages = [question.pieces[piece] for piece in placed if piece in question.pieces]
        group.order = draw(
            question.scenario.phrasebook.translated(messages, language()), id=f"{question.id}-{'-'.join(placed)}"
        )
        return
    parts = {part.name: part.label for part in question.present(0).groups}
    # Of a prediction's three parts, only those that went wrong tell the mistake.
    chosen = [reason for reason in question.mark(answer).reasons if reason.chosen and reason.right == group.right]
    group.options = [(parts[reason.group], reason.option.text) for reason in chosen]
    if question.kind != "predict" and chosen and not group.right:
        group.why = chosen[0].option.why


def most_missed(grid: Grid, lesson: str = "") -> list[Item]:
    """Every item that someone has answered, the most missed first."""
    marks = Counter(chain.from_iterable(person.marks.items() for person in grid.people))
    answered = {id for id, _mark in marks}
    items = (item for item in grid.course.items.values() if item.id in answered and lesson in ("", item.lesson))
    return sorted(items, key=lambda item: (-marks[item.id, False], marks[item.id, True]))


def results(cohort: Cohort, items: Iterable[Item], learners: Iterable[int]) -> list[Result]:
    """The first attempts at these items, in the order of `learners`."""
    found = {item.id: Result(item) for item in items}
    records = cohort.answers(Q(item__in=found))
    for reply in chain.from_iterable(first_attempts(records.get(learner, [])) for learner in learners):
        result = found[reply.item]
        if reply.content_hash == result.item.content_hash:
            result.replies.append(reply)
        else:
            result.outdated += 1
    return list(found.values())
