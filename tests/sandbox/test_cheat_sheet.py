from html import unescape

import pytest
from django.utils.html import strip_tags

from tutorial.course import load_course
from tutorial.rules import facts
from tutorial.sandbox import cheat_sheet


def test_the_picture_shows_each_good_place_and_names_the_rule_that_a_bad_one_breaks():
    places = cheat_sheet.places()
    assert [place.verdict for place in places] == [*["rejected", "accepted"] * 2, "rejected", "rejected", "accepted"]
    assert all((place.broken is None) == (place.verdict == "accepted") for place in places)
    assert [place.broken.id for place in places[4:6]] == ["system-after-assistant", "system-before-user"]


def test_a_header_is_rejected_exactly_where_the_facts_say_that_the_platform_lacks_its_feature():
    names = {headers[0]: name for name, headers in facts.betas().items()}
    for feature in cheat_sheet.features():
        lacking = [names.get(feature.header) in endpoint.lacks for endpoint in facts.endpoints()]
        assert [verdict == "rejected" for verdict in feature.verdicts] == lacking, feature
        assert feature.verdicts[0] == "accepted"


def test_every_line_of_the_builder_is_in_the_tested_solution():
    solution = load_course().labs[cheat_sheet.LAB].solution
    assert [syntax for syntax, _name, _code in cheat_sheet.builder_core()] == ["python", "typescript"]
    for syntax, _name, code in cheat_sheet.builder_core():
        lines = unescape(strip_tags(code)).splitlines()
        assert len(lines) > 10
        assert all(line.strip() in solution[syntax] for line in lines)


@pytest.mark.django_db
@pytest.mark.parametrize("lang", ["en", "it"])
def test_the_page_shows_the_headers_and_links_each_broken_rule(client, lang):
    page = client.get(f"/{lang}/summary/").text
    assert all(f"<code>{facts.betas()[name][0]}</code>" in page for name in ("clear-at", "inline-tools"))
    assert f'href="/{lang}/rules/system-before-user/"' in page
