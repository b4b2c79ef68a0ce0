import json

import pytest

from tests.cli.samples import BEFORE_USER, INVALID_THINKING, MISPLACED, NOTICE, SOUND, USER, body
from tests.formats.samples import KEY
from tutorial.rules import check


def test_fix_prints_only_the_repaired_request_and_says_what_it_did(midturn, tmp_path):
    run = midturn("fix", "log", log=[MISPLACED])
    fixed = json.loads(run.out)
    assert (run.status, list(fixed), fixed["body"]) == (0, ["headers", "body"], body(USER, USER, NOTICE))
    assert "messages.1: repaired [system-before-user]" in run.err
    assert json.loads((tmp_path / "log").read_text()) == MISPLACED


def test_fix_turns_an_edit_into_an_append_on_request(midturn):
    run = midturn("fix", "--unsafe-fixes", "log", log=INVALID_THINKING)
    assert run.status == 0
    assert check([INVALID_THINKING[0], json.loads(run.out)]).requests[-1].thinking_state == "valid"


def test_fix_leaves_a_sound_request_alone(midturn):
    run = midturn("fix", "log", log=[SOUND])
    assert (run.status, json.loads(run.out)["body"], run.err) == (0, SOUND, "log: Nothing to repair.\n")


def test_fix_fails_when_the_printed_request_still_would(midturn):
    run = midturn("fix", "log", log=[body()])
    assert run.status == 1
    assert "still fails" in run.err


def test_fix_says_that_it_withheld_an_mcp_token(midturn):
    run = midturn("fix", "log", log=[body(USER, mcp_servers=[{"name": "shop", "authorization_token": KEY}])])
    assert KEY not in run.out + run.err
    assert "Put yours back" in run.err


def test_fix_masks_the_credentials_in_an_mcp_address(midturn):
    server = {"name": "shop", "url": "https://ann:swordfish@shop.example/mcp?k=opensesame"}
    run = midturn("fix", "log", log=[body(USER, mcp_servers=[server])])
    assert "https://MASKED_2@shop.example/mcp?k=MASKED_1" in run.out
    assert "Put your address back" in run.err
    assert "authorization_token" not in run.err


def test_explain_names_the_rule_and_its_remedy(midturn):
    assert json.loads(midturn("explain", "--format", "json", BEFORE_USER).out)["rules"][0] == "system-before-user"
    run = midturn("explain", "--lang", "it", *BEFORE_USER.split())
    assert run.status == 0
    assert "[system-before-user]" in run.out
    assert "rimedio: " in run.out


def test_explain_gives_the_header_that_a_field_needs(midturn):
    run = midturn("explain", "messages.1.clear_at: Extra inputs are not permitted")
    assert "mid-conversation-system-clear-at-2026-08-21" in run.out


def test_explain_admits_when_no_rule_matches(midturn):
    run = midturn("explain", "--format", "json", "The kettle is empty")
    assert (run.status, json.loads(run.out)) == (1, {"rules": []})


@pytest.mark.parametrize(
    "error",
    [
        "Error code: 400 - prompt is too\n long: 213462 tokens > 200000 maximum",
        "input length and `max_tokens` exceed context limit: 198157 + 21333 > 200000",
    ],
)
def test_explain_knows_a_prompt_that_is_too_long(midturn, error):
    run = midturn("explain", "--format", "json", error)
    assert (run.status, json.loads(run.out)["rules"][0]) == (0, "prompt-too-long")


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ('{"type":"authentication_error","message":"invalid x-api-key"}', "your key"),
        ("anthropic.RateLimitError: Error code: 429", "same request again"),
    ],
)
def test_explain_says_when_an_error_is_outside_what_is_checked(midturn, error, advice):
    run = midturn("explain", error)
    assert (run.status, "outside what Midturn checks" in run.err, advice in run.err) == (1, True, True)


def test_fix_lists_an_unsafe_repair_and_prints_none_of_the_text_that_it_would_bring_back(midturn):
    run = midturn("fix", "log", log=INVALID_THINKING)
    assert (run.status, json.loads(run.out)["body"]) == (1, INVALID_THINKING[-1])
    assert "unsafe, not applied [thinking-prefix-mismatch]" in run.err
    assert "--unsafe-fixes" in run.err
    assert "Monday" not in run.out + run.err


def test_fix_refuses_a_log_whose_last_line_is_cut(midturn):
    run = midturn("fix", "log", log=f"{json.dumps(MISPLACED)}\n{json.dumps(SOUND)[:70]}")
    assert (run.status, run.out, "Line 2" in run.err) == (2, "", True)
