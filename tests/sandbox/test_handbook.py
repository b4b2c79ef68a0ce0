import re
from dataclasses import replace
from urllib.parse import urldefrag

import pytest
from django.utils import translation

from tests.cli.samples import BEFORE_USER
from tutorial.course import Course, load_course
from tutorial.sandbox.search import _documents, search
from tutorial.sandbox.views import handbook

pytestmark = pytest.mark.django_db


def found(client, query, lang="en"):
    page = client.get(f"/{lang}/search/", {"q": query}).text
    return re.findall(r'<li data-kind="\w+">\s*<a href="(.*?)"', page)


@pytest.mark.parametrize("lang", ["en", "it"])
def test_the_glossary_defines_every_card_and_the_summary_covers_every_lesson(client, lang):
    glossary, summary = (client.get(f"/{lang}/{name}/").text for name in ("glossary", "summary"))
    for lesson in load_course().lessons:
        assert all(card.definition.html(lang) in glossary for card in lesson.cards)
        assert all(text.inline(lang) in summary for text in lesson.takeaways)


def test_no_takeaway_is_left_out_however_many_lessons_there_are(client, monkeypatch):
    crowded = Course(tuple(replace(lesson) for lesson in load_course().lessons * 3))
    monkeypatch.setattr(handbook, "current_course", lambda: crowded)
    page = client.get("/it/summary/").text
    assert all(page.count(f"<li>{text.inline('it')}</li>") >= 3 for each in crowded.lessons for text in each.takeaways)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (BEFORE_USER, "/en/rules/system-before-user/"),
        ("System-Before-USER", "/en/rules/system-before-user/"),
        ("claude-opus-5-5", "/en/models/#claude-opus-5-5"),
        ("Sonnet 4.6", "/en/models/#claude-sonnet-4-6"),
    ],
)
def test_an_error_an_id_or_a_model_leads_straight_to_its_place(client, query, first):
    assert found(client, query)[0] == first


def test_an_api_name_is_found_in_lessons_and_rules_however_it_is_quoted(client):
    hits = found(client, "clear_at")
    assert {"lessons", "rules"} <= {hit.split("/")[2] for hit in hits}
    assert found(client, "`CLEAR_AT`") == found(client, '"clear-at":') == hits


def test_accents_make_no_difference_and_the_excerpt_keeps_them(client):
    assert found(client, "priorità", "it") == found(client, "PRIORITA", "it") == found(client, "priorita\u0300", "it")
    assert "<mark>priorità</mark>" in client.get("/it/search/?q=priorita").text


def test_a_question_with_a_stray_word_still_finds_something(client):
    assert found(client, "cache breakpoint xylophone")
    assert not found(client, "xylophone")


@pytest.mark.parametrize("query", ['"><script>zzz\0', "(((", "\u0301", "İ" * 5000, "日本語。a+"])
def test_any_query_stays_text(client, query):
    response = client.get("/en/search/", {"q": query})
    assert response.status_code == 200
    assert "<script>zzz" not in response.text


@pytest.mark.parametrize("frames", [100, 10_000])
@pytest.mark.parametrize("traceback", ["{stack}{error}", "{error}\n{stack}"], ids=["Python", "Node"])
def test_the_error_is_found_at_either_end_of_a_long_traceback(client, traceback, frames):
    query = traceback.format(stack='  File "/srv/agent.py", line 12, in run\n' * frames, error=BEFORE_USER)
    response = client.post("/en/search/", {"q": query})
    assert 'href="/en/rules/system-before-user/"' in response.text
    assert response["HX-Replace-Url"] == "/en/search/"


def test_a_short_search_has_an_address(client):
    assert client.post("/it/search/", {"q": "clear_at & é"}).url == "/it/search/?q=clear_at+%26+%C3%A9"


def test_no_question_of_the_assessment_can_be_found():
    course = load_course()
    indexed = " ".join(document.text for document in _documents(course).values())
    assert not [item.id for item in course.assessment if hasattr(item, "ask") and item.ask.plain("en") in indexed]


@pytest.mark.parametrize("lang", ["en", "it"])
def test_every_term_and_model_is_found_by_its_name_at_an_anchor_that_exists(client, lang):
    pages = {address: client.get(address).text for address in (f"/{lang}/glossary/", f"/{lang}/models/")}
    with translation.override(lang):
        for document in _documents(load_course()).values():
            address, anchor = urldefrag(document.url)
            if anchor:
                assert f'id="{anchor}"' in pages[address]
                assert document in [hit.document for hit in search(load_course(), document.title)[:5]], document.title
