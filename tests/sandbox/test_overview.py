"""A mixed log with recorded answers: the list speaks for the whole log, and a timeline for its conversation."""

from tests.recordings import OVERRULED, request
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
