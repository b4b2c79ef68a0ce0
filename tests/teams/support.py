"""Cohorts and their records, built from the course's data and not its wording."""

import csv
import io
import json
import re
import uuid

from django.urls import reverse

from tests.learning.support import first_lesson, tokens_for
from tutorial.course import Card, Exercise, FramingPair
from tutorial.learning.attempts import Answer, record
from tutorial.learning.models import Activity, Attempt, Enrolment, Help, Kind, LearnerGroup, Share
from tutorial.learning.outline import steps
from tutorial.people.learners import COOKIE
from tutorial.people.models import Learner
from tutorial.teams import members
from tutorial.teams.grid import Grid
from tutorial.teams.models import Cohort


def address(name, *rows):
    return reverse(f"teams:{name}", args=[getattr(row, "pk", row) for row in rows])


def make_cohort(host, name="Payments", lessons=None, **fields):
    group = LearnerGroup.objects.create(lessons=[lesson.slug for lesson in lessons or [first_lesson()]])
    return Cohort.objects.create(host=host, group=group, name=name, key=uuid.uuid4(), **fields)


def enrol(cohort, name, learner=None):
    return members.enrol(cohort.group, learner or Learner.objects.create(), name)


def browser_of(visitor, learner):
    client = visitor()
    client.cookies[COOKIE] = learner.token
    return client


def answer_to(item, right=True, help=Help.UNAIDED, seed=5):
    """What the lesson pages would record."""
    named = item.lesson, item.id, item.content_hash
    if isinstance(item, Exercise):
        given = {"request": json.dumps(item.solution.request)} if right else {"help": 1}
        return Answer(*named, Kind.EXERCISE, right, given, help=help)
    if isinstance(item, FramingPair):
        return Answer(*named, Kind.FRAMING, right, "stronger" if right else "weaker", {"seed": seed})
    given = item.present(seed).answer(tokens_for(item, seed, right))
    return Answer(*named, Kind.QUESTION, right, given, {"seed": seed})


def give(member, item, right=True, help=Help.UNAIDED, **how):
    return record(member.learner, answer_to(item, right, help), **how)


def master(member, lesson):
    """Pass the quiz, repair every exercise and answer what the pages ask."""
    for question in lesson.quiz(1, first=True):
        give(member, question, activity=Activity.QUIZ)
    for item in (item for step in steps(lesson) for item in step.items if not isinstance(item, Card)):
        give(member, item)


def seen(member):
    """The member's row of the lead's grid."""
    cohort = Cohort.objects.get(group=member.group)
    return next(person for person in Grid(cohort).people if person.enrolment == member)


def shown(cohort):
    """The ids of the attempts that the lead is shown."""
    return [row.pk for rows in Cohort.objects.get(pk=cohort.pk).answers().values() for row in rows]


def tick(page):
    """What ticking the box on a join page or a path page adds to its form."""
    return dict(re.findall(r'name="(earlier)" value="(.*?)"', page.text))


def question_of(kind):
    return next(question for question in first_lesson().questions if question.kind == kind)


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Cohort, LearnerGroup, Enrolment, Attempt, Share)]
