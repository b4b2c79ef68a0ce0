import json

import pytest

from tests.cli.samples import INVALID_THINKING, LOST_CACHE, MISPLACED, SOUND
from tutorial.rules import check, fix
from tutorial.testing import assert_conversation

CASES = [
    ([MISPLACED], ["system-before-user"]),
    (LOST_CACHE, ["cache-system-changed"]),
    (INVALID_THINKING, sorted({each.rule for each in check(INVALID_THINKING).requests[-1].findings})),
]


@pytest.mark.parametrize("command", ["check", "fix"])
@pytest.mark.parametrize(("log", "rules"), CASES)
def test_an_ignored_rule_is_neither_reported_nor_fails(midturn, command, log, rules):
    run = midturn(command, "--strict", *(f"--ignore={rule}" for rule in rules), "log", log=log)
    assert run.status == 0
    assert not any(rule in run.out + run.err for rule in rules)


@pytest.mark.parametrize(("log", "rules"), CASES)
def test_the_test_helper_and_the_endpoint_ignore_alike(client, log, rules):
    assert_conversation(log, strict=True, ignore=rules)
    for ignored, passed in ((rules, "true"), (["empty-text"], "false")):
        query = "&".join(f"ignore={rule}" for rule in ignored)
        answer = client.post(f"/api/check?strict&{query}", json.dumps(log), content_type="application/json")
        assert answer.headers["Midturn-Passed"] == passed


def test_what_the_api_would_do_is_replayed_as_before():
    log = [*INVALID_THINKING, INVALID_THINKING[-1]]
    plain, ignoring = (check(log, model="claude-opus-5-6", ignore=rule) for rule in (None, "thinking-prefix-mismatch"))
    assert [each.verdict for each in plain.requests] == ["accepted", "rejected", "rejected"]
    assert [each.verdict for each in ignoring.requests] == ["accepted"] * 3
    assert [(each.cache, each.thinking) for each in ignoring.requests] == [
        (each.cache, each.thinking) for each in plain.requests
    ]
    assert ignoring.totals == plain.totals


def test_the_report_says_that_something_was_left_out(midturn):
    assert "1 finding is ignored" in midturn("check", "--ignore", "system-before-user", "log", log=[MISPLACED]).out


def test_fix_leaves_an_ignored_fault_as_it_is():
    assert fix([MISPLACED]).applied
    assert not fix([MISPLACED], ignore=["system-before-user"]).applied


def test_an_unknown_rule_is_refused_everywhere(midturn, capsys, client):
    with pytest.raises(ValueError, match="Did you mean `system-before-user`"):
        check([SOUND], ignore=["system-before-usr"])
    with pytest.raises(SystemExit, match="2"):
        midturn("check", "--ignore", "zzz", "log", log=[SOUND])
    assert "There is no rule `zzz`" in capsys.readouterr().err
    answer = client.post("/api/check?ignore=zzz&lang=it", json.dumps(SOUND), content_type="application/json")
    assert (answer.status_code, answer.json()["error"]["cause"]) == (400, "option")
    assert "Non esiste una regola `zzz`" in answer.json()["error"]["message"]
