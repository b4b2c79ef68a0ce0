import json
from unittest.mock import ANY

import pytest

from tests.cli.samples import ASSISTANT, INVALID_THINKING, LOST_CACHE, MISPLACED, NOTICE, SOUND, USER, body
from tests.formats.samples import KEY
from tutorial.rules import check


@pytest.mark.parametrize(
    ("log", "plain", "strict"),
    [
        ([SOUND], 0, 0),
        ([MISPLACED, SOUND], 1, 1),
        (INVALID_THINKING, 1, 1),
        (LOST_CACHE, 0, 1),
        ([body(USER, model="claude-not-yet")], 0, 1),
        ("", 2, 2),
    ],
)
def test_the_exit_code_says_whether_the_conversation_passes(midturn, log, plain, strict):
    assert midturn("check", "log", log=log).status == plain
    assert midturn("check", "--strict", "log").status == strict


def test_a_finding_gives_place_cause_remedy_and_lesson(midturn):
    finding = check([MISPLACED]).requests[0].findings[0]
    lines = midturn("check", "a", "b", a=[body(USER)], b=[MISPLACED]).out.splitlines()
    assert lines[:5] == [
        "b: request 2: messages.1: rejected [system-before-user]",
        f"  {finding.problem()}",
        f"  remedy: {finding.remedy()}",
        f"  API: {finding.api_error}",
        "  lesson: http://127.0.0.1:8000/en/lessons/mid-conversation-system-messages/",
    ]


def test_the_error_of_an_uncertain_finding_is_not_given_as_certain(midturn):
    assert "  API, if it refuses: colour: Extra inputs" in midturn("check", "log", log=[body(USER, colour=1)]).out


def test_a_lost_cache_shows_the_edit_and_its_estimated_cost(midturn):
    out = midturn("check", "log", log=LOST_CACHE).out
    for words in ("before: Today is Monday", "after: Today is Tuesday", "lost from system", "been an append"):
        assert words in out


def test_a_long_log_tells_each_fault_once(midturn):
    log = [body(*[USER, NOTICE, USER, ASSISTANT] * turns, USER) for turns in range(1, 41)]
    out = midturn("check", "log", log=log).out
    assert len(out.splitlines()) < 35
    assert "again in requests 2-40" in out
    assert "37 more like this, in requests 4-40" in out


def test_json_is_the_librarys_report_with_its_source(midturn):
    words = ["--format", "json", "--lang", "it", "--platform", "vertex", "--model", "claude-haiku-4-5", "--beta", "b"]
    report = check([SOUND, MISPLACED], platform="vertex", model="claude-haiku-4-5", betas=["b"])
    out = midturn("check", *words, "a", "b", a=[SOUND], b=[MISPLACED]).out
    assert json.loads(out) == {"source": "a", "skipped": []} | report.to_dict("it")


def test_with_each_an_unreadable_file_does_not_stop_the_rest(midturn):
    run = midturn("check", "--each", "--format", "json", "cut", "gone", "bad", cut='{\n"messages": [', bad=[MISPLACED])
    cut, gone, bad = map(json.loads, run.out.splitlines())
    assert (run.status, cut["error"]["cause"], gone["error"]["cause"]) == (2, "cut-off", "file")
    assert bad["requests"][0]["verdict"] == "rejected"
    assert run.err.startswith("cut: Line 2: ")


def test_the_report_speaks_italian(midturn):
    out = midturn("check", "--lang", "it", "log", log=[MISPLACED]).out
    assert "rifiutata [system-before-user]" in out
    assert "Token di input stimati" in out


def test_a_users_text_cannot_steer_the_terminal(midturn):
    out = midturn("check", "log", log=[body(USER, **{"\x1b[2J\x9b\u202e\nforged": 1})]).out
    assert "forged" in out
    assert "\nforged" not in out
    assert out.replace("\n", "").isprintable()


@pytest.mark.parametrize("command", ["check", "fix"])
@pytest.mark.parametrize("data", [json.dumps(MISPLACED), '{"messages": [', "@file"])
def test_a_key_in_a_pasted_command_is_never_echoed(midturn, command, data):
    run = midturn(command, "paste", paste=f"curl https://x -H 'x-api-key: {KEY}' -d '{data}'")
    assert run.out + run.err
    assert KEY[-12:] not in run.out + run.err


def test_a_cut_line_is_listed_and_the_rest_is_checked(midturn):
    line = json.dumps(SOUND)
    run = midturn("check", "--format", "json", "log", log=f"{line}\n{line[:70]}\n{line}")
    report = json.loads(run.out)
    assert (run.status, len(report["requests"])) == (2, 2)
    assert [(each["line"], each["cause"]) for each in report["skipped"]] == [(2, "cut-off")]
    assert "log: skipped: Line 2" in run.err


def test_a_log_of_several_conversations_opens_with_its_causes(midturn):
    lines = [{"chat": name, "body": each} for name, each in zip("aab", [*LOST_CACHE, MISPLACED], strict=True)]
    out = midturn("check", "--group-by", "chat", "log", log=lines).out
    assert out.splitlines()[:5] == [
        "3 requests in 2 conversations: 2 accepted, 1 rejected.",
        "",
        "Rejected requests, commonest cause first",
        "1. rejected [system-before-user]: 1 request in 1 conversation (b)",
        ANY,
    ]
    assert "2. cache lost [cache-system-changed]: 1 request in 1 conversation, about $0.0" in out
    assert "API: messages.1: role 'system' must precede" in out  # there is room for the findings too
