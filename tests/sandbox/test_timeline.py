import pytest

from tests.builder.conversations import AGENT, LOOP, elements
from tests.notation import conversation
from tests.sandbox.asking import SPLIT_CALL, agent_loop, ask, edited_prompt
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench
from tutorial.formats.terminal import TextReport
from tutorial.rules import check
from tutorial.sandbox import usage
from tutorial.sandbox.timeline import Fold, entries


def timeline(requests):
    return list(entries(Workbench(Draft.of(requests))))


def cache_loss():
    """Accepted, with no thinking to lose."""
    later = ["user: One", "assistant: Two", "user: Three"]
    return conversation(**AGENT, messages=later[:1], then=[{"messages": later, "tools": ["get_order", "refund"]}, {}])


@pytest.mark.parametrize(
    ("then", "changed", "growth"),
    [
        ({}, [], "the same again"),
        ({"messages": [*LOOP, "assistant: Yes", "user: Good"]}, [], "+2 messages"),
        ({"messages": LOOP[:1]}, [], "-2 messages"),
        ({"messages": [*LOOP[:2], "user: <result toolu_1> Lost."]}, ["messages.2"], ""),
        ({"tool_choice": {"type": "none"}}, ["tool_choice"], ""),
        ({"betas": ["clear-at"], "system": "New"}, ["system", "betas"], ""),
    ],
)
def test_each_request_says_what_changed(then, changed, growth):
    last = timeline(conversation(**AGENT, messages=LOOP, then=[then]))[-1]
    assert (last.changed, last.growth) == (changed, growth)


def test_a_long_log_is_folded_around_its_first_fault():
    shown = [each if isinstance(each, Fold) else each.place for each in timeline(agent_loop(200, edited_from=120))]
    assert shown == [0, Fold(1, 117, 0), 118, 119, 120, Fold(121, 198, 78), 199]


def test_a_log_with_no_rejection_opens_on_its_lost_cache():
    assert Workbench(Draft.of(cache_loss())).selected == 1


def test_an_edit_costs_more_than_its_append_only_version():
    edited, appended = (usage.figures(check(each).totals) for each in (cache_loss(), agent_loop(3)))
    assert float(edited.cost[1:]) > float(edited.append_cost[1:]) > 0
    assert appended.cost == appended.append_cost


def test_a_rejected_request_is_drawn_but_not_billed():
    results = check(edited_prompt()).requests
    assert check(edited_prompt()).totals == check(edited_prompt()[:1]).totals
    assert usage.chart(results).columns["written"].count("M") == 2


def test_a_model_without_a_price_has_no_cost():
    assert usage.figures(check(conversation(model="claude-unheard-of")).totals).cost == "—"


def test_the_tallest_column_fills_the_chart():
    assert usage.chart(check(conversation(messages=LOOP)).requests).columns == {"uncached": "M1 100.0v-100.0h8v100.0z"}


@pytest.mark.parametrize(
    ("wanted", "kinds"),
    [
        ({}, ["text"]),
        ({"think": "on"}, ["thinking", "text"]),
        ({"think": "on", "call": "on"}, ["thinking", "text", "tool_use"]),
    ],
)
def test_send_appends_the_reply_that_was_asked_for_and_loses_nothing(client, wanted, kinds):
    requests = conversation(**AGENT)
    for _ in range(3):
        requests.append(ask(client, "send", requests, **wanted).json()["request"])
    last = check(requests).requests[-1]
    assert [block["type"] for block in requests[-1]["body"]["messages"][-2]["content"]] == kinds
    assert (last.findings, last.cache_state, last.thinking_state) == ([], "kept", "valid" if wanted else "none")


def test_a_rejected_request_gets_no_reply(client):
    requests = conversation(messages=SPLIT_CALL)
    assert ask(client, "send", requests).status_code == 409
    assert elements(ask(client, "check", requests).text, id="send-button")[0]["aria_disabled"] == "true"


def test_the_command_and_the_sandbox_give_one_total():
    report = check(edited_prompt())
    assert (
        f"Estimated input cost: {usage.figures(report.totals).cost}"
        == str(TextReport(report.requests)).splitlines()[-1]
    )


def test_the_sandbox_and_the_command_say_what_cannot_be_estimated():
    report = check(conversation(messages=["user: <image> https://example.com/a.png"]))
    note = usage.figures(report.totals).note
    assert note.endswith("cannot be estimated: images of unknown size.")
    assert str(TextReport(report.requests)).endswith(note)
    assert usage.figures(check(cache_loss()).totals).note == ""
