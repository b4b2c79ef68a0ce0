"""What recorded responses, times and usage add to a replay."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.recordings import CALL, KEY, REFUSAL, REPLY, THINKING, as_sse, follow_up, reply, request
from tutorial.rules import check, fix

DONE = {"type": "text", "text": "Until six."}
OTHER_THINKING = THINKING | {"signature": "b3RoZXIgb25l" * 8}


def line(body, minute=None, **recorded):
    if minute is not None:
        recorded["timestamp"] = (datetime(2027, 1, 2, tzinfo=UTC) + timedelta(minutes=minute)).isoformat()
    return {"body": body, **recorded}


def last(*lines, **options):
    return check(lines, **options).requests[-1]


def rules_of(report):
    return [finding.rule for finding in report.findings]


def answer(**usage):
    return reply(DONE, name="msg_2", **usage)


@pytest.mark.parametrize("response", [REPLY, as_sse(REPLY)], ids=["whole", "streamed"])
def test_a_response_says_which_of_two_requests_produced_a_block(response):
    retry = line(request(day="Tuesday"), response=reply(OTHER_THINKING, DONE, name="msg_2"))
    bodies = [request(), retry["body"], follow_up(day="Tuesday")]
    assert last(*bodies).thinking_state == "valid"  # without a record, either may have
    assert last(line(request(), response=response), retry, bodies[-1]).verdict == "rejected"
    assert last(line(request(), response=response), retry, follow_up()).thinking_state == "valid"


def test_a_response_links_a_request_whose_first_turn_was_edited():
    edited = follow_up(question={"role": "user", "content": "Is it open on Sunday?"})
    assert last(request(), edited).thinking_state == "unknown"
    assert last(line(request(), response=REPLY), edited).verdict == "rejected"


def test_a_block_that_no_recorded_response_holds_is_not_pinned_on_one():
    report = last(line(request(), response=REPLY), follow_up([OTHER_THINKING, CALL], day="Tuesday"))
    assert (report.verdict, report.thinking_state) == ("accepted", "unknown")


@pytest.mark.parametrize("content", [[], [CALL]], ids=["no content", "no thinking"])
def test_a_response_that_the_logger_trimmed_hides_no_fault(content):
    assert last(line(request(), response=reply(*content)), follow_up(day="Tuesday")).verdict == "rejected"


def test_a_response_that_comes_twice_is_no_answer_to_the_second_request():
    assert last(line(request(), response=REPLY), line(follow_up(day="Tuesday"), response=REPLY)).verdict == "rejected"


@pytest.mark.parametrize(
    ("content", "path", "variant"),
    [
        ([THINKING, {"type": "text", "text": "Wait."}, CALL], "messages.1.content.1", None),
        ([THINKING | {"thinking": "Else."}, *REPLY["content"][1:]], "messages.1.content.0", None),
        ([*REPLY["content"][:2], CALL | {"input": {}}], "messages.1.content.2", None),
        (REPLY["content"][1:], "messages.1.content.0", "thinking"),
    ],
)
def test_a_reply_that_came_back_changed_is_shown(content, path, variant):
    [finding] = last(line(request(), response=REPLY), follow_up(content)).findings
    assert (finding.rule, finding.path, finding.params) == ("reply-changed", path, {"number": 1, "variant": variant})


def test_nulls_defaults_and_markers_change_no_reply():
    thinking, text, call = REPLY["content"]
    marked = call | {"caller": {"type": "direct"}, "cache_control": {"type": "ephemeral"}}
    assert (
        last(line(request(), response=REPLY), follow_up([thinking, text | {"citations": None}, marked])).findings == []
    )


def test_text_put_before_a_thinking_block_invalidates_it():
    assert last(line(request(), response=REPLY), follow_up([DONE, *REPLY["content"]])).thinking_state == "invalid"


def test_either_of_two_recorded_replies_may_come_back():
    tries = [line(request(), response=reply({"type": "text", "text": text}, name=text, read=1900)) for text in "AB"]
    later = request({"role": "assistant", "content": "A"}, {"role": "user", "content": "Thanks."})
    assert "reply-changed" not in rules_of(last(*tries, later))


@pytest.mark.parametrize(
    ("minutes", "ttl", "state", "variant"),
    [
        ([0, 5], "5m", "kept", None),
        ([0, 4, 8, 12], "5m", "kept", None),
        ([0, 6], "5m", "expired", None),
        ([0, 61], "5m", "expired", "over-an-hour"),
        ([0, 59], "1h", "kept", None),
        ([0, 61], "1h", "expired", "hour"),
        ([0, None, 30], "5m", "kept", None),
        ([30, 0], "5m", "kept", None),
    ],
)
def test_an_entry_expires_a_lifetime_after_its_last_use(minutes, ttl, state, variant):
    report = last(*(line(request(ttl=ttl), minute) for minute in minutes))
    assert (report.cache_state, bool(report.cache.read_tokens)) == (state, state == "kept")
    assert [finding.params["variant"] for finding in report.findings] == [variant] * (state == "expired")


def test_a_request_that_got_no_answer_renews_nothing_and_costs_nothing():
    report = check([line(request(), 0), line(request(), 4, status=529), line(request(), 8)])
    assert [(each.verdict, each.cache_state) for each in report.requests[1:]] == [
        ("accepted", "kept"),
        ("accepted", "expired"),
    ]
    assert (report.totals.read_tokens, report.agreement) == (0, None)


def test_an_edit_after_an_expiry_costs_nothing_more():
    report = last(line(request(), 0), line(request(day="Tuesday"), 30))
    assert (rules_of(report), report.cache.append_cost) == (["cache-system-changed"], None)


@pytest.mark.parametrize(("minutes", "pays"), [([0, 10, 20], True), ([0, 120], False)])
def test_the_one_hour_cost_is_what_that_lifetime_would_have_cost(minutes, pays):
    totals = check([line(request(), minute) for minute in minutes]).totals
    assert totals.hour_cost == pytest.approx(check([line(request(ttl="1h"), each) for each in minutes]).totals.cost)
    assert (totals.hour_cost < totals.cost) == pays


def test_recorded_usage_replaces_the_estimate_which_stays_beside_it():
    report = check([line(request(), response=REPLY), line(follow_up(), response=answer(read=1900, written=0))])
    assert report.totals[:3] == (1900, 1900, 24)
    assert report.totals.basis == "recorded"
    shown = report.to_dict()
    predicted = shown["requests"][1]["recorded"]["predicted"]["cache"]
    assert predicted["read_tokens"] == last(request(), follow_up()).cache.read_tokens != 1900
    assert shown["agreement"] == {name: {"agreed": 2, "compared": 2, "undecided": 0} for name in ("verdicts", "cache")}


@pytest.mark.parametrize(
    ("body", "minute", "usage", "state", "agrees", "rules"),
    [
        (follow_up(), 1, {}, "lost", False, ["recorded-cache-differs"]),
        (follow_up(), 1, {"read": 300, "written": 1600}, "lost", False, ["recorded-cache-differs"]),
        (follow_up(), 1, {"written": 0}, "off", False, ["recorded-cache-differs"]),
        (follow_up(), 9, {}, "expired", True, ["cache-expired"]),
        (follow_up(), 9, {"read": 1900, "written": 0}, "kept", False, ["recorded-cache-differs"]),
        (request(day="Tuesday"), 1, {}, "lost", True, ["cache-system-changed"]),
        (request(day="Tuesday"), 1, {"read": 1901, "written": 0}, "kept", False, ["recorded-cache-differs"]),
    ],
)
def test_recorded_usage_settles_the_cache(body, minute, usage, state, agrees, rules):
    report = last(line(request(), 0, response=REPLY), line(body, minute, response=answer(**usage)))
    assert (report.cache_state, report.recorded.cache_agrees, rules_of(report)) == (state, agrees, rules)


def test_a_cache_that_was_warm_before_the_log_began_is_no_disagreement():
    report = last(line(request(), response=answer(read=1900, written=0)))
    assert (report.cache_state, report.recorded.cache_agrees, report.findings) == ("kept", None, [])


def test_a_recorded_answer_overrules_a_rejection():
    lines = [request(), line(follow_up(day="Tuesday"), status=200)]
    report = last(*lines)
    assert (report.verdict, report.thinking_state, report.recorded.verdict) == ("accepted", "unknown", "rejected")
    assert rules_of(report) == ["cache-system-changed", "recorded-acceptance"]
    assert check(lines).agreement.verdicts == (0, 1, 0)
    assert fix(lines).request == {"headers": None, "body": follow_up(day="Tuesday")}


def test_a_recorded_refusal_overrules_an_acceptance_and_names_the_likely_rule():
    report = last(line(follow_up(), response=REFUSAL))
    assert (report.verdict, report.recorded.verdict_agrees) == ("rejected", False)
    assert "thinking-prefix-mismatch" in report.findings[0].remedy()


def test_a_recorded_refusal_confirms_a_doubt():
    report = last(request(), line(follow_up(day="Tuesday"), response=REFUSAL), platform="vertex")
    assert (report.recorded.verdict, report.verdict, report.recorded.verdict_agrees) == ("uncertain", "rejected", None)
    assert (report.findings[0].rule, report.findings[0].outcome) == ("thinking-prefix-mismatch", "rejected")


def test_a_key_in_a_recorded_error_is_masked():
    report = check([line(request(), status=400, response={"error": {"message": f"Bad key {KEY}"}})])
    assert "Bad key" in str(report.to_dict())
    assert KEY not in str(report.to_dict())


@pytest.mark.parametrize(
    "options", [{"model": "claude-opus-5-5"}, {"platform": "foundry"}, {"betas": ["compact-2026-09-04"]}]
)
def test_a_record_says_nothing_of_another_model_platform_or_beta(options):
    refused = line(request(), status=400, platform="claude-api", headers={"anthropic-version": "2023-06-01"})
    assert (last(refused).verdict, last(refused, **options).verdict) == ("rejected", "accepted")


@pytest.mark.parametrize(
    ("model", "message", "verdict", "rules"),
    [
        ("claude-3-opus-20240229", "model: claude-3-opus-20240229", "rejected", ["model-retired"]),
        ("claude-opus-5-6", "model: claude-opus-5-6", "rejected", ["recorded-rejection"]),
        ("claude-opus-5-6", "Not found", "accepted", []),
    ],
)
def test_a_404_is_a_refusal_if_it_is_about_the_model(model, message, verdict, rules):
    body = {"model": model, "max_tokens": 9, "messages": [{"role": "user", "content": "Hi."}]}
    error = {"type": "error", "error": {"type": "not_found_error", "message": message}}
    report = last(line(body, status=404, response=error))
    assert (report.verdict, rules_of(report), report.has_recorded_verdict) == (verdict, rules, bool(rules))


def test_a_refusal_for_lack_of_credit_stands_but_tests_no_prediction():
    error = REFUSAL | {"error": {"type": "invalid_request_error", "message": "Your credit balance is too low."}}
    report = check([line(request(), response=REPLY), line(follow_up(), response=error)])
    assert (report.requests[1].verdict, report.requests[1].recorded.differs) == ("rejected", False)
    assert report.agreement.verdicts == (1, 1, 0)


PROFILE = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3"


def under(alias, platform, **recorded):
    bodies = request() | {"model": alias}, follow_up(day="Tuesday") | {"model": alias}
    return [line(bodies[0], platform=platform, **recorded), line(bodies[1], platform=platform)]


@pytest.mark.parametrize(("alias", "platform"), [(PROFILE, "bedrock"), ("support-bot", "foundry")])
def test_a_reply_names_the_model_behind_an_alias(alias, platform):
    named = last(*under("claude-opus-5-6", platform, response=REPLY))
    assert named.thinking_state == "invalid"
    assert last(*under(alias, platform, response=REPLY)).findings == named.findings
    [unknown] = [each for each in last(*under(alias, platform)).findings if each.rule == "unknown-model"]
    assert "--model" in unknown.remedy()


def test_an_alias_whose_replies_name_two_models_stays_unknown():
    upgraded = line(request() | {"model": "bot"}, platform="foundry", response=answer() | {"model": "claude-opus-5-5"})
    assert "unknown-model" in rules_of(last(upgraded, *under("bot", "foundry", response=REPLY)))


def test_a_reply_says_nothing_of_a_model_that_is_only_unknown():
    assert "unknown-model" in rules_of(last(*under("claude-opus-9", "claude-api", response=REPLY)))


@pytest.mark.parametrize(
    ("recorded", "model", "is_kept"),
    [
        ({"status": 200}, "claude-opus-5-6", True),
        ({"response": REPLY}, "claude-opus-5-6", True),
        ({"response": REPLY}, "claude-haiku-4-5", False),
    ],
)
def test_naming_the_model_behind_an_alias_keeps_the_record(recorded, model, is_kept):
    first = check(under(PROFILE, "bedrock", **recorded), model=model).requests[0]
    assert (first.recorded is not None) == is_kept


@pytest.mark.parametrize(("is_recorded", "earlier"), [(True, [1, 2, 3, 4]), (False, [2, 3, 4])])
def test_each_request_of_a_chat_that_rewrites_its_last_turn_points_to_the_one_before(is_recorded, earlier):
    lines, history = [], []
    for turn in range(5):
        question, said = f"Question {turn}?", {"type": "text", "text": f"Answer {turn}."}
        body = request() | {"messages": [*history, {"role": "user", "content": f"Context {turn}. {question}"}]}
        lines.append(line(body, response=reply(said, name=f"msg_{turn}") if is_recorded else None))
        history += [{"role": "user", "content": question}, {"role": "assistant", "content": [said]}]
    found = [each for report in check(lines).requests for each in report.findings]
    assert [each.params["number"] for each in found if each.rule == "may-continue-earlier-request"] == earlier
