"""0.1.0 kept a date and a flag. Only what they prove was agreed to becomes a share."""

import uuid
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tutorial.learning.models import Share

pytestmark = pytest.mark.django_db(transaction=True)

RELEASED = [("learning", "0001_initial"), ("people", "0001_initial")]


def migrate(targets=None):
    executor = MigrationExecutor(connection)
    return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps


class Release:
    """Writes rows as 0.1.0 did. Each attempt's item says whether the lead may go on seeing it."""

    def __init__(self):
        self.apps = migrate(RELEASED)
        self.times = (datetime(2027, 1, 2, tzinfo=UTC) + timedelta(seconds=tick) for tick in count())
        self.sitting = self._create("learning.Sitting", lessons=["one", "two"])

    def _create(self, model, **fields):
        return self.apps.get_model(model).objects.create(created_at=next(self.times), **fields)

    def device(self):
        return self._create("people.Learner")

    def join(self, learner, shares_earlier=False):
        self._create("learning.Enrolment", learner=learner, sitting=self.sitting, shares_earlier=shares_earlier)

    def answer(self, learner, item, lesson="one", activity="lesson", occasion="", round=1, **fields):
        slot = (learner.token, lesson, item, "hash", activity, None, round, occasion)
        fields = {"kind": "question", "answer": "", "correct": True, "content_hash": "hash", "round": round} | fields
        key = uuid.uuid5(uuid.NAMESPACE_OID, repr(slot))
        self._create(
            "learning.Attempt", learner=learner, key=key, lesson=lesson, item=item, activity=activity, **fields
        )

    def merge(self, kept, other):
        other.attempts.filter(activity="quiz").update(round=3)
        other.attempts.update(learner=kept)
        other.enrolments.update(learner=kept)
        other.joined_to = kept
        other.save()


def one_device(old):
    ada = old.device()
    old.answer(ada, "private: before joining")
    old.join(ada)
    old.answer(ada, "seen: check")
    old.answer(ada, "seen: hint", occasion="help", round=2)
    old.answer(ada, "seen: retake", activity="quiz", round=2)
    old.answer(ada, "seen: review", activity="review", occasion="2027-01-02")
    old.answer(ada, "seen: drill", activity="drill", occasion="find")
    old.answer(ada, "seen: assessment", activity="assessment", round=987654321)
    old.answer(ada, "private: other lesson", lesson="three")
    old.answer(ada, "private: card", kind="card")
    old.answer(ada, "private: vote", activity="workshop")
    old.answer(ada, "private: imported", imported=True)


def ticked_for_one_lesson(old):
    bo = old.device()
    old.answer(bo, "earlier: counted by the box")
    old.answer(bo, "private: perhaps an unfinished assessment", activity="assessment")
    old.join(bo, shares_earlier=True)


def ticked_and_perhaps_given_another_lesson(old):
    cy = old.device()
    old.answer(cy, "private: either lesson")
    old.answer(cy, "private: may have been added", lesson="two")
    old.join(cy, shares_earlier=True)
    old.answer(cy, "seen: after the tick", lesson="two")


def merged_with_a_later_device(old):
    laptop = old.device()
    old.join(laptop)
    phone = old.device()
    old.answer(laptop, "seen: renumbered take of the member", activity="quiz")
    old.answer(phone, "private: the phone was no member")
    old.merge(phone, laptop)


def merged_with_an_earlier_device(old):
    laptop, phone = old.device(), old.device()
    old.answer(phone, "private: under the other's tick")
    old.join(laptop, shares_earlier=True)
    old.answer(laptop, "private: either could be the member")
    old.merge(laptop, phone)


def merged_and_then_given_a_new_link(old):
    laptop, phone = old.device(), old.device()
    old.join(laptop)
    old.answer(phone, "private: only its key tells of the phone")
    old.merge(laptop, phone)
    phone.delete()
    laptop.token = "n" * 32
    laptop.save()
    old.answer(laptop, "seen: since the new link")


def test_the_lead_keeps_what_was_certainly_agreed_and_nothing_else():
    old = Release()
    try:
        one_device(old)
        ticked_for_one_lesson(old)
        ticked_and_perhaps_given_another_lesson(old)
        merged_with_a_later_device(old)
        merged_with_an_earlier_device(old)
        merged_and_then_given_a_new_link(old)
        items = list(old.apps.get_model("learning.Attempt").objects.values_list("item", flat=True))
    finally:
        migrate()
    expected = {item: item.startswith("earlier") for item in items if not item.startswith("private")}
    assert dict(Share.objects.values_list("attempt__item", "is_earlier")) == expected
