import re
from dataclasses import replace

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builder.conversations import AGENT, LOOP, bodies, elements, long_chat
from tests.notation import conversation
from tests.sandbox.asking import SPLIT_CALL, agent_loop, ask, edited_prompt
from tutorial.builder.draft import Draft
from tutorial.course import load_course
from tutorial.learning.outline import steps
from tutorial.rules import check
from tutorial.sandbox.repairing import offers


def changes(offer):
    return [(difference.path, difference.kind) for difference in offer.differences]


def test_an_edit_is_offered_both_ways_and_each_passes():
    requests = edited_prompt()
    found = offers(Draft.of(requests))
    assert [(offer.way, changes(offer)) for offer in found.possible] == [
        ("restore", [("system", "changed"), ("messages.3", "appended")]),
        ("keep", [("messages.1", "changed")]),
    ]
    assert [check([requests[0], each]).requests[-1].verdict for each in found.requests] == ["accepted"] * 2


def test_the_text_that_would_return_is_marked_and_stays_text(client):
    later = {"system": "Sell lamps.", "messages": ["user: Hi", "assistant: <thinking a> | Hello.", "user: Ok"]}
    requests = conversation(system="Sell lamps. The safe opens with <plum otter>.", messages=["user: Hi"], then=[later])
    html = client.post("/en/sandbox/repair/", {"draft": Draft.of(requests).pack(), "request": "1"}).json()["html"]
    assert re.findall("<mark>(.*?)</mark>", html) == ["The safe opens with &lt;plum otter&gt;."]
    assert "Apply the safe ones" not in html


def test_a_repair_draws_on_no_request_that_the_whole_log_shows_to_be_anothers():
    def greeting(name, *rest):
        return conversation(system=f"Serve {name}.", messages=["user: Hi", *rest])

    requests = [*greeting("Ada"), *greeting("Bo", "assistant: <thinking b> | Hello.", "user: Ok"), *greeting("Cy")]
    found = offers(replace(Draft.of([*requests, *greeting("Di")]), one_conversation=False), 1)
    assert found.possible == []


def test_separate_faults_can_be_repaired_singly_or_together():
    found = offers(Draft.of(conversation(**AGENT, messages=SPLIT_CALL, temperature=0.5)))
    assert [check([each]).requests[0].verdict for each in found.requests] == ["rejected", "rejected", "accepted"]


def test_a_beta_that_a_repair_adds_shows_in_its_diff():
    found = offers(Draft.of(conversation(messages=[LOOP[0], "system: <once> Be brief."])))
    assert changes(found.possible[0]) == [("betas", "inserted")]


def test_a_repair_early_in_a_long_request_shows_no_other_change():
    found = offers(Draft.of(conversation(messages=[*SPLIT_CALL, *long_chat(1001)[1:]])))
    assert changes(found.possible[0]) == [("messages.2", "removed"), ("messages.3", "inserted")]


def test_the_selected_request_is_repaired_and_not_the_last(client):
    requests = agent_loop(5, edited_from=3)
    answer = ask(client, "repair", requests, request="2").json()
    assert check([*requests[:2], answer["requests"][0]]).requests[-1].verdict == "accepted"
    assert "The 2 after it stay" in answer["html"]


def test_a_fault_with_no_safe_repair_is_explained_and_has_no_button(client):
    html = ask(client, "repair", conversation(messages=["user: <result toolu_1> Stray"])).json()["html"]
    assert [each["data_declined"] for each in elements(html, data_declined=...)] == ["tool-result-without-call"]
    assert "authority" in html
    assert elements(html, "button") == []


@pytest.mark.django_db
def test_an_exercise_neither_offers_repairs_nor_loads_the_sandbox(client):
    exercise = next(step for lesson in load_course().lessons for step in steps(lesson) if step.task == "exercise")
    pages = [client.get(address).text for address in (exercise.url, "/en/sandbox/")]
    for words in ("/sandbox/repair/", "js/sandbox/", "css/sandbox.css"):
        assert [words in html for html in pages] == [False, True]


@pytest.mark.parametrize("question", ["repair", "send", "export", "share"])
@settings(max_examples=40)
@given(requests=st.lists(bodies, min_size=1, max_size=2))
def test_any_draft_gets_an_answer(question, requests):
    assert ask(Client(), question, requests).status_code in (200, 409)
