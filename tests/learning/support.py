"""Finding things in the course, and filling in its forms, without depending on its wording."""

import re
from dataclasses import asdict, replace
from datetime import timedelta
from random import Random
from uuid import uuid4

from django.utils import timezone

from tutorial.course import Card, Question, load_course
from tutorial.learning.attempts import Answer
from tutorial.learning.history import Entry
from tutorial.learning.models import Activity, Attempt, Enrolment, Kind, LearnerGroup
from tutorial.learning.outline import steps
from tutorial.people.learners import COOKIE
from tutorial.people.models import Learner

PARTIAL = {"HX-Request": "true", "HX-Request-Type": "partial"}


def first_lesson():
    return load_course().lessons[0]


def find_part(kind):
    """The first part of this kind in the course, with its step."""
    return next(
        (step, part)
        for lesson in load_course().lessons
        for step in steps(lesson)
        for part in step.page.parts("en")
        if part.kind == kind
    )


def naming(item):
    return {"item": item.id, "version": item.content_hash}


def tokens_for(question, seed, right):
    """The tokens of a right or a wrong answer, in the order in which to pick them."""
    shown = question.present(seed)
    token_of = {option: token for token, option in shown.ids.items()}
    if question.kind == "order":
        return [token_of[piece] for piece in question.key] if right else list(shown.ids)
    keys = question.key if question.kind == "predict" else {"answer": question.key}
    return [
        next(choice.token for choice in group.choices if (shown.ids[choice.token] == keys[group.name]) == right)
        for group in shown.groups
    ]


def answering(question, right=True, seed=5):
    """What the browser would send."""
    tokens = tokens_for(question, seed, right)
    if question.kind == "order":
        fields = {f"place-{token}": place for place, token in enumerate(tokens, 1)}
    else:
        fields = {group.name: token for group, token in zip(question.present(seed).groups, tokens, strict=True)}
    return {**naming(question), "seed": seed, **fields}


def asked_in(response):
    """The hidden fields of the question or card that a page shows."""
    return dict(re.findall(r'<input type="hidden" name="(item|version|seed|take)" value="(.*?)"', response.text))


def answer_to(item, correct=True, **changes):
    """An answer to record directly."""
    kind = Kind.CARD if isinstance(item, Card) else Kind.QUESTION if isinstance(item, Question) else Kind.EXERCISE
    given = getattr(item, "key", "")
    return replace(Answer(item.lesson, item.id, item.content_hash, kind, correct, given), **changes)


def entry(item, correct, help="unaided", kind="question", activity="lesson", day="2027-01-02"):
    return Entry(0, 0, "", item, kind, activity, 1, correct, help, "", f"{day} 09:30:00", "{}", "null")


def learner_in(client):
    learner = Learner.objects.create()
    client.cookies[COOKIE] = learner.token
    return learner


def enrol(learner, *lessons, **fields):
    group = LearnerGroup.objects.create(lessons=list(lessons))
    Enrolment.objects.create(learner=learner, group=group, **{"name": "A", **fields})
    return group


def fill_record(learner, count):
    """Years of review, in one query."""
    items = [item for lesson in load_course().lessons for item in (*lesson.cards, *lesson.questions)]
    random, now = Random(0), timezone.now()
    attempts = []
    for number in range(count):
        answer = asdict(answer_to(random.choice(items), random.random() < 0.8, shown={"seed": random.randrange(24)}))
        answer["answer"] = answer.pop("given")
        when = now - timedelta(minutes=37 * number, microseconds=random.randrange(10**6))
        attempts.append(Attempt(learner=learner, key=uuid4(), activity=Activity.REVIEW, created_at=when, **answer))
    Attempt.objects.bulk_create(attempts)
