"""Casting and counting the votes on a question."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count

from tutorial.course import Question, Shown, Text
from tutorial.learning.attempts import Answer, record
from tutorial.learning.consent import visible_attempts
from tutorial.learning.models import Activity
from tutorial.people.models import Learner
from tutorial.site.language import language
from tutorial.workshops.models import Room
from tutorial.workshops.plans import PlanStep

MOST_ORDERS = 4


@dataclass(frozen=True)
class Bar:
    label: str  # a number, or the letters of an order. Empty for a path, whose own number would be mistaken for it
    text: Text | None
    counts: dict[int, int]  # by round
    is_right: bool
    why: Text | None = None


@dataclass(frozen=True)
class Tally:
    voters: dict[int, int]  # by round, for the rounds in which anyone voted
    right: dict[int, int]
    groups: list[tuple[Text | None, list[Bar]]]  # a prediction has three, each with a label

    def share(self, counts: dict[int, int], round: int) -> int:
        return percent(counts.get(round, 0), self.voters.get(round, 0))


def percent(part: int, whole: int) -> int:
    return round(100 * part / whole) if whole else 0


def letter(token: str) -> str:
    """Messages to put in order go by letters, since their numbers are the answer."""
    return chr(ord("A") + int(token) - 1)


def cast(room: Room, learner: Learner, answer: Answer, round: int = 1) -> None:
    record(learner, answer, activity=Activity.WORKSHOP, round=round, group_id=room.group_id)


def cast_once(room: Room, learner: Learner, answer: Answer, round: int) -> None:
    """`record` knows a repeat by the learner's token, which a joined record or a new link changes."""
    named = {"lesson": answer.lesson, "item": answer.item, "content_hash": answer.content_hash}
    if not learner.attempts.filter(group=room.group_id, round=round, **named).exists():
        cast(room, learner, answer, round)


def had_second_vote(room: Room, step: PlanStep) -> bool:
    """Of a revealed question. The presenter may have added one, or skipped it."""
    return step.votes in ("before", "after") or visible_attempts(room.group).filter(item=step.item, round=2).exists()


def tally(room: Room, question: Question) -> Tally:
    attempts = visible_attempts(room.group).filter(item=question.id, content_hash=question.content_hash)
    voters, right = Counter[int](), Counter[int]()
    picks = Counter[tuple[Any, int]]()
    for round, answer, correct, people in attempts.values_list("round", "answer", "correct").annotate(n=Count("pk")):
        voters[round] += people
        right[round] += people * correct
        for pick in _picks(answer):
            picks[pick, round] += people

    def counts(pick: object) -> dict[int, int]:
        return {round: picks[pick, round] for round in voters}

    shown = question.present(room.seed)
    groups: list[tuple[Text | None, list[Bar]]] = []
    if shown.kind == "order":
        orders = sorted({order for order, _round in picks}, key=lambda order: (-sum(counts(order).values()), order))
        bars = [
            Bar(_in_letters(shown, order), None, counts(order), question.mark(list(order)).correct)
            for order in orders[:MOST_ORDERS]
        ]
        groups.append((None, bars))
    else:
        reasons = {(reason.group, reason.option.id): reason for reason in question.mark(question.key).reasons}
        for group in shown.groups:
            offered = [(choice, (group.name, shown.ids[choice.token])) for choice in group.choices]
            bars = [
                Bar(
                    choice.token if shown.kind == "choose" else "",
                    choice.text,
                    counts(pick),
                    reasons[pick].right,
                    reasons[pick].option.why,
                )
                for choice, pick in offered
            ]
            groups.append((group.label, bars))
    return Tally(dict(sorted(voters.items())), dict(right), groups)


def form_fields(shown: Shown, given: Any) -> dict[str, str]:
    """The fields that the question's form holds when it is filled in with this answer."""
    if shown.kind == "order":
        return {f"place-{token}": str(place) for place, token in enumerate(tokens_in(shown, given), 1)}
    picks = _picks(given)
    return {
        group.name: choice.token
        for group in shown.groups
        for choice in group.choices
        if (group.name, shown.ids[choice.token]) in picks
    }


def in_words(shown: Shown, given: Any) -> list[str]:
    """An answer as plain text, with a line for each of its parts."""
    if shown.kind == "order":
        return [_in_letters(shown, given)]
    fields = form_fields(shown, given)
    return [
        ": ".join(text.plain(language()) for text in (group.label, choice.text) if text)
        for group in shown.groups
        for choice in group.choices
        if fields.get(group.name) == choice.token
    ]


def _in_letters(shown: Shown, order: Any) -> str:
    return "→".join(map(letter, tokens_in(shown, order)))


def _picks(answer: Any) -> list[tuple[str, ...]]:
    """What an answer adds to the bars: a whole order, or one option in each group."""
    if isinstance(answer, list):
        return [tuple(answer)]
    return list(answer.items()) if isinstance(answer, dict) else [("answer", answer)]


def tokens_in(shown: Shown, order: Any) -> list[str]:
    return [token for piece in order for token, known in shown.ids.items() if known == piece]
