import re
from html import unescape

import pytest

from tutorial.rules import facts
from tutorial.rules.catalogue import rule, rules
from tutorial.sandbox.views import reference

pytestmark = pytest.mark.django_db


def listed(page):
    return re.findall(r'href="/\w\w/rules/([\w-]+)/"', page)


def test_the_index_lists_every_rule_under_a_named_family(client):
    assert sorted(listed(client.get("/en/rules/").text)) == sorted(rules())
    assert {each.family for each in rules().values()} == set(reference.family_titles())


@pytest.mark.parametrize("lang", ["en", "it"])
def test_every_rule_has_a_page_with_its_examples_its_sources_and_its_date(client, lang):
    for each in rules().values():
        source_text = client.get(f"/{lang}/rules/{each.id}/").text
        page = unescape(source_text)
        assert page.count(f'href="/{lang}/sandbox/#') == (1 if each.scale else 2), each.id
        assert all(source.url in page for source in each.sources), each.id
        assert "&lt;code" not in source_text, each.id
        assert each.checked.isoformat() in page, each.id


def test_a_rule_page_shows_both_verdicts_and_links_to_its_lesson(client):
    page = client.get("/it/rules/system-before-user/").text
    assert re.findall(r'data-verdict="request" data-state="(\w+)"', page) == ["rejected", "accepted"]
    assert client.get(re.search(rf'href="(/it/lessons/{rule("system-before-user").lesson}/.*?)"', page)[1]).text


def test_an_unknown_rule_is_not_found(client):
    assert client.get("/en/rules/no-such-rule/").status_code == 404


def test_the_table_gives_each_models_verdict_on_each_platform(client):
    page = client.get("/en/models/").text
    rows = dict(reversed(re.findall(r'<th scope="row">(claude-[\w-]+)</th>(.*?)</tr>', page, re.DOTALL)))
    assert rows.keys() == {*facts.models(), *(model.id for model in facts.retired_models())}
    assert "accepted" not in rows["claude-haiku-4-5"]
    assert rows["claude-opus-5-5"].count("accepted") == 5
    assert ">0.125<" in page  # a price is never rounded
    assert facts.checked().isoformat() in page
