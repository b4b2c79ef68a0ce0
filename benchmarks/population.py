"""Fill a database with learners. Import it after `django.setup()`."""

import json
import random
import uuid
from collections.abc import Iterator, Sequence

from django.contrib.auth.models import User
from django.db import connection, transaction

from tutorial.course import Lesson, Question
from tutorial.learning.content import current_course
from tutorial.learning.models import NEVER_SHARED, Activity, Attempt, Enrolment, Kind, LearnerGroup, Share
from tutorial.people.models import Learner
from tutorial.teams.models import Cohort

TEMPERAMENTS = 20  # distinct records, which the learners share out


def _answer(question: Question, rng: random.Random) -> dict[str, object]:
    seed = rng.randrange(1000)
    shown = question.present(seed)
    if question.kind == "order":
        tokens = [choice.token for choice in shown.groups[0].choices]
    else:
        tokens = [rng.choice(group.choices).token for group in shown.groups]
    given = shown.answer(tokens) if rng.random() < 0.3 else question.key
    assert given is not None
    return {"kind": Kind.QUESTION, "shown": {"seed": seed}, "answer": given, "correct": question.mark(given).correct}


def _record(lesson: Lesson, rng: random.Random) -> Iterator[dict[str, object]]:
    """What finishing a lesson leaves behind."""
    for page in lesson.pages:
        yield {"item": f"{lesson.slug}/{page.slug}", "kind": Kind.PAGE, "answer": "", "correct": True}
    answers = [
        *((card, {"kind": Kind.CARD, "answer": "known", "correct": True}) for card in lesson.cards),
        *((pair, {"kind": Kind.FRAMING, "answer": "stronger", "correct": True}) for pair in lesson.framing),
        *((question, _answer(question, rng)) for question in lesson.questions[-4:]),
        *((question, _answer(question, rng) | {"activity": Activity.QUIZ}) for question in lesson.quiz(1, first=True)),
        *(
            (each, {"kind": Kind.EXERCISE, "answer": {"request": json.dumps(each.solution.request)}, "correct": True})
            for each in lesson.exercises
        ),
    ]
    for item, fields in answers:
        yield {"item": item.id, "content_hash": item.content_hash, **fields}


def _take_lessons(learners: Sequence[Learner], lessons: Sequence[Lesson], rng: random.Random) -> None:
    records = [
        [{"lesson": lesson.slug, **fields} for lesson in lessons for fields in _record(lesson, rng)]
        for _ in range(TEMPERAMENTS)
    ]
    for learner in learners:
        Attempt.objects.bulk_create(
            Attempt(learner=learner, key=uuid.uuid4(), **fields) for fields in rng.choice(records)
        )


def populate(learners: int, cohort_size: int) -> Cohort:
    """A cohort that has finished the whole course, as has the last learner. The rest have finished its first lesson."""
    rng, lessons = random.Random(1), current_course().lessons
    with transaction.atomic():
        people = Learner.objects.bulk_create(Learner() for _ in range(learners))
        _take_lessons([*people[:cohort_size], people[-1]], lessons, rng)
        _take_lessons(people[cohort_size:-1], lessons[:1], rng)
        group = LearnerGroup.objects.create(lessons=[lesson.slug for lesson in lessons])
        Enrolment.objects.bulk_create(
            Enrolment(group=group, learner=learner, name=f"Learner {learner.pk}") for learner in people[:cohort_size]
        )
        answers = Attempt.objects.filter(learner__enrolments__group=group).exclude(kind__in=NEVER_SHARED)
        Share.objects.bulk_create(
            Share(attempt_id=attempt, enrolment_id=enrolment)
            for attempt, enrolment in answers.order_by("pk").values_list("pk", "learner__enrolments")
        )
        host = User.objects.create_user("lead")
        cohort = Cohort.objects.create(host=host, group=group, name="Everyone", key=uuid.uuid4())
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return cohort
