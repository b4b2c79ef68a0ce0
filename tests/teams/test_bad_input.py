"""Every form of the app, with junk in each field and with a database that fails."""

import uuid

import pytest

from tests.junk import assert_all_or_nothing, assert_copes
from tests.teams.support import address, answer_to, browser_of, everything, give, question_of
from tutorial.learning.attempts import record
from tutorial.people.models import Learner

QUERIES = ["grid", "questions", "person"]
FORMS = ["create", "reuse", "settings", "link", "remove", "delete", "join", "path", "share", "withdraw", "leave"]
FORMS += ["share_labs"]


@pytest.fixture
def requests(lead, visitor, cohort, ada):
    attempt = give(ada, question_of("choose"), right=False)
    private, stranger = give(ada, question_of("order")), Learner.objects.create()
    private.shares.all().delete()
    attempt.shares.update(is_earlier=True)
    member, newcomer = browser_of(visitor, ada.learner), browser_of(visitor, stranger)
    plan = {"key": uuid.uuid4(), "name": "Search", "due": "2999-01-01", "lessons": cohort.group.lessons[0]}
    plan |= {"requires_labs": "on"}
    terms = {"key": uuid.uuid4(), "name": "Bo", "earlier": record(stranger, answer_to(question_of("choose"))).pk}
    return {
        "grid": (lead, address("grid", cohort), {"show": "needs-help", "name": "A", "page": 1}),
        "questions": (lead, address("questions", cohort), {"lesson": attempt.lesson, "page": 1}),
        "person": (lead, address("person", cohort, ada), {"attempt": attempt.pk}),
        "create": (lead, address("create"), plan),
        "reuse": (lead, address("reuse", cohort), plan),
        "settings": (lead, address("settings", cohort), plan),
        "link": (lead, address("link", cohort), {"action": "renew", "code": cohort.code}),
        "remove": (lead, address("remove", cohort, ada), {}),
        "delete": (lead, address("delete", cohort), {}),
        "join": (newcomer, address("join", cohort.code), terms),
        "path": (member, address("path", cohort), {"name": "Bo"}),
        "share": (member, address("share", cohort), {"earlier": private.pk}),
        "share_labs": (member, address("share_labs", cohort), {}),
        "withdraw": (member, address("withdraw", cohort), {}),
        "leave": (member, address("leave", cohort), {}),
    }


@pytest.mark.parametrize("name", QUERIES + FORMS)
def test_junk_in_any_field_breaks_nothing(requests, name):
    client, where, form = requests[name]
    assert_copes(client, "GET" if name in QUERIES else "POST", where, form)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("name", FORMS)
def test_a_write_that_fails_is_reported_and_changes_nothing(requests, name):
    assert_all_or_nothing(*requests[name], everything)
