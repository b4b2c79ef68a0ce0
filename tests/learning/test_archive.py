import gzip
import json
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import JSONField
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.learning.support import answer_to, answering, asked_in, enrol, fill_record, first_lesson, learner_in
from tests.learning.test_assessment import finish, give, items, start
from tutorial.course.drills import drill
from tutorial.learning.attempts import record
from tutorial.learning.consent import share_earlier, visible_attempts
from tutorial.learning.models import Attempt
from tutorial.learning.outline import steps
from tutorial.learning.record import archive, joining
from tutorial.people.models import Learner

pytestmark = pytest.mark.django_db

SMALLEST_UPLOAD_LIMIT = 2 * 1024 * 1024


def upload(client, content):
    return client.post("/en/me/import/", {"file": SimpleUploadedFile("record.json.gz", content)}, follow=True)


def edited(learner, edit):
    file = json.loads(gzip.decompress(archive.pack(learner)))
    edit(file)
    return json.dumps(file).encode()


def rows(learner):
    return list(learner.attempts.order_by("created_at", "pk").values(*archive.Row.__struct_fields__))


@pytest.fixture
def me(me):
    record(me, answer_to(first_lesson().questions[0]))
    return me


def test_every_kind_of_attempt_comes_back_the_same_and_only_once(client, me):
    take = start(client)
    for item in items():
        give(client, take, item)
    finish(client, take)
    seed = int(asked_in(client.get("/en/drills/"))["seed"])
    client.post("/en/drills/", answering(drill("predict", seed).question, seed=seed))
    exercise = first_lesson().exercises[0]
    client.post(
        f"/en/exercises/{exercise.id}/help/", {"item": exercise.id, "version": exercise.content_hash, "help": 1}
    )
    file, elsewhere = client.get("/en/me/export/").content, Client()
    assert me.token.encode() not in gzip.decompress(file)

    assert f"{len(items()) + 5} entries were imported" in upload(elsewhere, file).text
    for each in (elsewhere, client):
        assert "already had everything" in upload(each, file).text
    assert rows(Learner.objects.exclude(pk=me.pk).get()) == rows(me)
    assert "imported from a file" in elsewhere.get("/en/assessment/results/1/").text


def test_a_file_that_was_unpacked_and_saved_by_an_editor_still_imports(me):
    assert "1 entry was imported" in upload(Client(), b"\xef\xbb\xbf" + edited(me, lambda _: None) + b"\r\n").text


def test_a_forged_file_reaches_no_host(client, me):
    cohort, room, stranger = enrol(me, first_lesson().slug), enrol(me), enrol(learner_in(Client()))

    def forge(file):
        file["attempts"][0] |= {"key": str(uuid4()), "imported": False, "group": room.pk, "group_id": room.pk}
        file["enrolments"].append({"name": "Me", "group": stranger.pk})

    assert "1 entry was imported" in upload(client, edited(me, forge)).text
    share_earlier(cohort.enrolments.get(), me.attempts.values_list("pk", flat=True))
    assert (visible_attempts(cohort).count(), visible_attempts(room).count()) == (1, 0)
    assert me.enrolments.count() == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Midturn record"),
        (b"\x89PNG\xff", "not a Midturn record"),
        (b"[" * 100_000, "not a Midturn record"),
        (b'{"format": "other", "version": 1}', "not a Midturn record"),
        (b'{"format": "midturn-record", "version": 2}', "another version"),
        (b'{"format": "midturn-record", "version": 1}', "damaged"),
        (gzip.compress(b"{}" * 999)[:-12], "cut short"),
        (gzip.compress(b" " * (archive.MOST_BYTES + 1), 1), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(client, content, message):
    response = upload(client, content)
    assert (response.status_code, message in response.text) == (400, True)
    assert not Learner.objects.exists()


@pytest.mark.parametrize(
    "damage",
    [
        {"round": 2**40},
        {"item": "a\0b"},
        {"answer": "\ud800"},
        {"answer": [["nested"]]},
        {"shown": {"seed": "x"}},
        {"kind": "medal"},
        {"created_at": "9999-01-01T00:00:00Z"},
        {"created_at": "0001-01-01T00:00:00+05:00"},
        {"created_at": "2026-01-01T00:00:00"},
    ],
    ids=ascii,
)
def test_one_bad_row_refuses_the_whole_file(me, damage):
    file = edited(me, lambda file: file["attempts"].append(file["attempts"][0] | damage | {"key": str(uuid4())}))
    assert "Nothing was changed" in upload(Client(), file).text
    assert Attempt.objects.count() == 1


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_file_that_imports_can_break_a_page(me, data):
    lesson, words = first_lesson(), st.text("ab.0", max_size=3)
    odd = st.fixed_dictionaries(
        {
            "activity": st.sampled_from(["lesson", "quiz", "review", "drill", "assessment"]),
            "kind": st.sampled_from(["question", "card", "exercise", "page"]),
            "answer": words | st.lists(words, max_size=3) | st.dictionaries(st.just("request"), words | st.just(1)),
            "shown": st.sampled_from([{}, {"seed": None}, {"seed": -(10**15)}, {"options": ["", items()[0].id]}]),
            "round": st.sampled_from([0, 1, 10**9 - 1]),
            "correct": st.booleans(),
        }
    )

    def scramble(file):
        named = [{"item": item.id, "content_hash": item.content_hash} for item in lesson.items]
        named.append({"item": "assessment/finish"})
        file["attempts"] = [file["attempts"][0] | each | data.draw(odd) | {"key": str(uuid4())} for each in named]

    client = Client(raise_request_exception=True)
    assert upload(client, edited(me, scramble)).status_code == 200
    pages = ["/en/", "/en/review/?ahead", "/en/drills/", "/en/assessment/", *(step.url for step in steps(lesson))]
    assert {client.get(page).status_code for page in pages} == {200}
    assert client.get("/en/assessment/results/1/").status_code in (200, 404)


def test_years_of_answers_fit_the_upload_limit_with_room_to_spare(me):
    fill_record(me, 5000)
    assert len(archive.pack(me)) < SMALLEST_UPLOAD_LIMIT / 6


def test_an_import_converts_its_values_before_it_takes_the_write_lock(me, monkeypatch):
    attempts, other = archive.unpack(archive.pack(me)), Learner.objects.create()
    convert, depths = JSONField.get_db_prep_save, set()

    def watched(*args, **kwargs):
        depths.add(len(connection.atomic_blocks))
        return convert(*args, **kwargs)

    monkeypatch.setattr(JSONField, "get_db_prep_save", watched)
    joining.add_imported(other, attempts)
    assert depths == {len(connection.atomic_blocks)}
    assert rows(other) == rows(me)
