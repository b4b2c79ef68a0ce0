"""Every address of the app, tried by everyone who has no business there."""

import pytest
from django.urls import reverse

from tests.teams.support import address, browser_of, enrol, everything, give, make_cohort, question_of
from tutorial.teams.urls import urlpatterns

HOST_PAGES = [pattern for pattern in urlpatterns if str(pattern.pattern).startswith("host/")]
OF_A_COHORT = [pattern for pattern in HOST_PAGES if pattern.pattern.converters]
LEARNER_PAGES = [pattern for pattern in urlpatterns if pattern not in HOST_PAGES]


def each(patterns):
    return pytest.mark.parametrize("pattern", patterns, ids=lambda pattern: pattern.name)


@pytest.fixture
def attempt(ada):
    return give(ada, question_of("choose"), right=False)


@pytest.fixture
def knock(cohort, ada, attempt):
    """Try an address with GET and with a POST that any form would accept; tell whether anything came of it."""
    private = give(ada, question_of("order"))
    private.shares.all().delete()
    attempt.shares.update(is_earlier=True)

    def gets_something(client, pattern, **instead):
        values = {"pk": cohort.pk, "member": ada.pk, "code": "x" * 32, **instead}
        path = reverse(f"teams:{pattern.name}", kwargs={name: values[name] for name in pattern.pattern.converters})
        form = {"name": "Changed", "lessons": cohort.group.lessons, "action": "close", "earlier": private.pk}
        before = everything()
        responses = [client.get(path), client.get(path, {"attempt": attempt.pk}), client.post(path, form)]
        return (
            everything() != before
            or any(response.status_code == 200 for response in responses)
            or any(secret in response.text for response in responses for secret in ("Ada", "Payments", cohort.code))
        )

    return gets_something


@each(HOST_PAGES)
def test_the_lead_gets_something_at_every_host_address(knock, lead, pattern):
    assert knock(lead, pattern)


@each(HOST_PAGES)
def test_a_stranger_or_a_member_gets_nothing_at_a_host_address(knock, visitor, ada, pattern):
    assert not knock(visitor(), pattern)
    assert not knock(browser_of(visitor, ada.learner), pattern)


@each(HOST_PAGES)
def test_the_lead_gets_nothing_over_plain_http_from_the_network(knock, visitor, host, pattern):
    assert not knock(visitor(host, REMOTE_ADDR="192.0.2.7"), pattern)


@each(OF_A_COHORT)
def test_another_host_gets_nothing(knock, visitor, django_user_model, pattern):
    other = django_user_model.objects.create_user("other")
    assert not knock(visitor(other), pattern)
    if "member" in pattern.pattern.converters:
        assert not knock(visitor(other), pattern, pk=make_cohort(other, "Own").pk)


@each(OF_A_COHORT)
def test_a_number_too_large_for_the_database_finds_nothing(knock, lead, pattern):
    assert not knock(lead, pattern, **{list(pattern.pattern.converters)[-1]: 10**30})


@each(LEARNER_PAGES)
def test_someone_outside_the_cohort_gets_nothing_at_a_learner_address(knock, visitor, host, lead, pattern):
    outsider = enrol(make_cohort(host, "Elsewhere"), "Bo").learner
    for client in (visitor(), browser_of(visitor, outsider), lead):
        assert not knock(client, pattern)


@each(LEARNER_PAGES)
def test_the_right_learner_gets_something_at_every_learner_address(knock, visitor, cohort, ada, pattern):
    client = visitor() if pattern.name == "join" else browser_of(visitor, ada.learner)
    assert knock(client, pattern, code=cohort.code)


def test_the_list_holds_only_a_hosts_own_cohorts(visitor, cohort, django_user_model):
    assert "Payments" not in visitor(django_user_model.objects.create_user("other")).get(address("cohorts")).text


def test_a_member_sees_nothing_of_the_others(visitor, cohort, attempt):
    page = browser_of(visitor, enrol(cohort, "Bo").learner).get(address("path", cohort)).text
    assert "Ada" not in page
    assert cohort.code not in page


def test_an_attempt_opens_only_under_its_own_person(lead, cohort, attempt):
    assert lead.get(address("person", cohort, enrol(cohort, "Bo")), {"attempt": attempt.pk}).status_code == 404


def test_no_report_holds_a_learners_token(lead, cohort, ada, attempt):
    pages = [address(name, cohort) for name in ("grid", "questions", "people_csv", "answers_csv")]
    for page in [*pages, f"{address('person', cohort, ada)}?attempt={attempt.pk}"]:
        assert ada.learner.token not in lead.get(page).text
