"""A call that the practice endpoint refused is never shown as accepted."""

from dataclasses import replace

import pytest

from tests.practice.agents import opening, tool
from tests.practice.conftest import Practice
from tests.sandbox.asking import ask
from tests.sandbox.test_sharing import linked_draft
from tutorial.builder.draft import Draft
from tutorial.builder.workbench import Workbench


@pytest.fixture
def practice(db):
    return Practice()


def shown(practice):
    return Draft.unpack(practice.state()["draft"])


def last_result(draft):
    return Workbench(draft).report.requests[-1]


def with_last(draft, **fields):
    last = draft.requests[-1]
    return replace(draft, requests=[*draft.requests[:-1], last | {"body": last["body"] | fields}])


def damaged(practice):
    body = practice.grow(1)
    body["messages"][1]["content"][0]["signature"] += "x"
    return body


def cleared(practice, body):
    practice.client.delete(f"{practice.path}/calls")
    return body


def edited_summary(practice):
    summary = practice.reply(opening(tools=[], compaction={"type": "summarize"}), "compact-2026-09-04")["content"]
    summary[0]["content"] += "!"
    return opening(tools=[], messages=[{"role": "assistant", "content": summary}, {"role": "user", "content": "Go."}])


@pytest.mark.parametrize("is_cleared", [False, True])
@pytest.mark.parametrize(
    "spoil",
    [
        damaged,
        edited_summary,
        lambda practice: practice.grow(2) | {"system": "Other."},
        lambda practice: practice.grow(1) | {"tools": [tool("read_file")]},
    ],
    ids=["signature", "summary", "prompt", "tools"],
)
def test_the_timeline_gives_the_endpoints_cause_once(practice, spoil, is_cleared):
    body = spoil(practice)
    practice.refusal(cleared(practice, body) if is_cleared else body, "compact-2026-09-04")
    result = last_result(shown(practice))
    assert result.verdict == "rejected"
    assert [each.rule for each in result.findings if each.outcome == "rejected"] == [
        practice.state()["latest"][-1]["rule"]
    ]
    assert result.thinking_state in ("invalid", "none")


def test_what_only_a_new_account_refuses_is_uncertain_as_it_is_in_a_whole_log(practice):
    practice.refusal(cleared(practice, practice.grow(1, opening(model="claude-opus-5-5"))) | {"system": "Other."})
    result = last_result(shown(practice))
    assert (result.verdict, result.thinking_state) == ("uncertain", "invalid")


def test_an_edit_in_the_sandbox_is_judged_by_the_same_signatures(practice):
    body = cleared(practice, practice.grow(1))
    practice.refusal(body | {"system": "Other."})
    assert last_result(with_last(shown(practice), max_tokens=99)).verdict == "rejected"
    assert last_result(with_last(shown(practice), system=body["system"])).verdict == "accepted"


def test_repairing_another_fault_leaves_the_damaged_signature_rejected(client, practice):
    body = damaged(practice)
    body["messages"].insert(2, {"role": "system", "content": "Be brief."})
    practice.refusal(body)
    draft = shown(practice)
    [repaired] = ask(client, "repair", [], draft=draft.pack(), request=1).json()["requests"]
    result = last_result(replace(draft, requests=[draft.requests[0], repaired]))
    assert [each.rule for each in result.findings if each.outcome == "rejected"] == ["signature-empty"]


def test_a_copy_shows_the_refusal_or_says_that_it_cannot(client, practice):
    practice.refusal(damaged(practice))
    fields = {"draft": shown(practice).pack(), "request": 1}
    for name in ("pytest", "curl"):
        assert "Only the practice endpoint can see" in ask(client, "export", [], format=name, **fields).json()["html"]
    assert "There is no link or file" in ask(client, "share", [], **fields).json()["html"]
    assert last_result(linked_draft(ask(client, "share", [], text="true", **fields).json())).verdict == "rejected"
