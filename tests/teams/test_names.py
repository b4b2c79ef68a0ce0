import re

import pytest

from tests.teams.device import Device
from tests.teams.support import address, enrol, give, question_of, read_csv


@pytest.fixture
def names(lead, cohort):
    return lambda: [row["Name"] for row in read_csv(lead.get(address("people_csv", cohort)).content)]


def joined(cohort, name):
    device = Device()
    device.join(cohort, name)
    return device


def test_names_are_sorted_whatever_their_accents(cohort, names):
    expected = ["Ángel", "anna", "Élodie", "Eva", "Łukasz", "Luz", "Øyvind", "Zoë"]
    for name in reversed(expected):
        enrol(cohort, name)
    assert names() == expected


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Niccolò", "niccolo"), ("Nicolo", "NICOLÒ"), ("José", "Jose\u0301"), ("Søren", "soren"), ("Işıl", "isil")],
)
def test_a_name_is_found_whatever_its_accents(lead, cohort, name, typed):
    enrol(cohort, name)
    enrol(cohort, "Bo")
    assert re.findall(
        r'class="who"><a [^>]*title="(.*?)"', lead.get(address("grid", cohort), {"name": typed}).text
    ) == [name]


def test_namesakes_keep_their_numbers_whoever_leaves_or_is_renamed(cohort, names):
    early = joined(cohort, "Samuel")
    first, second, third = (joined(cohort, "Sam") for _ in range(3))
    first.post(address("leave", cohort))
    third.post(address("path", cohort), {"name": "Sam"})
    assert names() == ["Sam (2)", "Sam (3)", "Samuel"]
    early.post(address("path", cohort), {"name": "Sam"})
    second.post(address("path", cohort), {"name": "Sam B."})
    assert names() == ["Sam (3)", "Sam (4)", "Sam B."]


def test_the_tenth_namesake_comes_after_the_ninth(cohort, names):
    for _ in range(10):
        joined(cohort, "Sam")
    assert names()[-2:] == ["Sam (9)", "Sam (10)"]


@pytest.mark.parametrize("typed", [("Sam", "Sam (2)", "Sam"), ("Sam", "Sam", "Sam (2)")])
def test_a_typed_number_never_makes_two_people_look_alike(cohort, names, typed):
    for name in typed:
        joined(cohort, name)
    assert len(set(names())) == 3


@pytest.mark.parametrize("count", [7, 60])
def test_questions_names_everyone_who_was_wrong(lead, cohort, count):
    question, everyone = question_of("choose"), [f"Person {number:02}" for number in range(count)]
    for name in reversed(everyone):
        give(enrol(cohort, name), question, right=False)
    page = lead.get(address("questions", cohort)).text
    if count > 50:
        page = lead.get(address("questions", cohort) + re.search(r'href="(\?item=.*?)#', page)[1]).text
    assert re.findall(r"<bdi>(Person \d+)", page) == everyone
