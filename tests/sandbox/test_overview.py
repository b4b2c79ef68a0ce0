"""A mixed log with recorded answers: the list speaks for the whole log, and a timeline for its conversation."""

from tests.recordings import OVERRULED, request
from tests.rules.test_causes_with_records import long_thread
from tests.rules.traffic import faulty_day
from tests.sandbox.asking import ask

LOG = [
    *(line | {"conversation_id": "ada"} for line in OVERRULED),
    {"conversation_id": "bob", "body": request(day="Friday"), "status": 200},
    {"conversation_id": "cy", "body": request(day="Sunday"), "status": 429},
    *faulty_day(8),
]


def parts(client, place):
    page = ask(client, "check", LOG, request=place).content.decode()
    return page.split('id="timeline-drawn"')


def test_each_view_counts_its_own_requests(client):
    overview, timeline = parts(client, 1)
    assert "Verdicts that agree with the record: 2 of 3." in overview
    assert "Verdicts that agree with the record: 1 of 2." in timeline
    assert "<del>rejected</del>" in timeline
    assert "Verdicts that agree with the record: 1 of 1." in parts(client, 2)[1]
    assert 'id="record"' not in parts(client, 4)[1]


def test_a_note_on_the_chart_is_about_its_conversation(client):
    assert ["got no answer" in parts(client, place)[1] for place in (2, 3)] == [False, True]
    assert "A rejected request is drawn" not in parts(client, 2)[1]


def test_advice_on_a_thread_is_listed_and_shown_on_its_request(client):
    log = [*(line | {"conversation_id": "runner"} for line in long_thread()), *faulty_day(8)]
    overview, rest = ask(client, "check", log, request=2).content.decode().split('id="overview-all"')
    assert 'data-rule="cache-not-in-use"' in overview
    assert "Caching is off" in ask(client, "check", log[:5], request=2).content.decode()
    assert "Conversation runner" in rest
