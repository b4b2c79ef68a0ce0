"""Causes, cache advice and ignored rules, in logs that have answers, times or threads."""

import pytest

from tests import threads
from tests.recordings import OVERRULED, REFUSAL, REPLY, follow_up, reply, request
from tests.rules.test_cache_advice import LONG, MARK, advice, apart, customers, loop, text
from tutorial.formats.terminal import fails
from tutorial.rules import check, fix

MISMATCH = "thinking-prefix-mismatch"
REFUSED = [OVERRULED[0], {"body": follow_up(day="Tuesday"), "status": 400, "response": REFUSAL}]


def long_thread(**fields):
    log = [threads.create(response=threads.reply(1), **fields)]
    log += [threads.go_on(n, [threads.result(n, LONG)], threads.reply(n + 1)) for n in range(1, 5)]
    for line in log:
        del line["body"]["cache_control"]
    return log


def test_a_rebuilt_thread_gets_advice_that_costs_what_taking_it_saves():
    before = check(long_thread())
    after = check([line | {"body": line["body"] | {"cache_control": MARK}} for line in long_thread()])
    [cause] = before.causes
    assert (cause.example.rule, after.causes) == ("cache-not-in-use", [])
    assert cause.extra_cost == pytest.approx(before.totals.cost - after.totals.cost, rel=0.01)


def test_advice_names_a_breakpoint_that_the_thread_holds():
    finding = advice(long_thread(system=[text(LONG)[0] | {"cache_control": MARK}]))[0]
    assert (finding.rule, finding.path) == ("cache-breakpoint-left-behind", "thread")
    assert "`thread.system.0`" in finding.problem()


def test_a_thread_without_its_replies_gets_no_advice():
    assert advice(threads.unrecorded(long_thread())) == []


@pytest.mark.parametrize("place", [0, 1])
def test_a_request_that_got_no_answer_neither_pays_again_nor_shares(place):
    lines = customers("automatic")[:2]
    assert advice(lines)
    lines[place]["status"] = 429
    assert advice(lines) == []


def test_a_retry_after_a_rate_limit_is_charged_once():
    lines = loop("nothing")
    retried = [*lines[:2], lines[2] | {"status": 529}, *lines[2:]]
    assert check(retried).causes[0].extra_cost == check(lines).causes[0].extra_cost


def test_breakpoints_that_the_api_did_not_honour_get_no_advice():
    answers = (reply(name=f"msg_{turn}", written=0, uncached=3000 * turn) for turn in range(1, 6))
    lines = [line | {"response": answer} for line, answer in zip(loop("prompt"), answers, strict=True)]
    assert {each.recorded.cache_agrees for each in check(lines).requests} == {False}
    assert advice(lines) == []


def test_an_expiry_is_ranked_by_what_the_longer_lifetime_saves():
    paused = apart(loop("automatic", user="bob", prompt=f"Bob. {LONG}"), 10)
    causes = check([*paused, *loop("nothing", turns=2, result="Found.")]).causes
    assert [cause.example.rule for cause in causes] == ["cache-expired", "cache-not-in-use"]
    assert causes[0].extra_cost > causes[1].extra_cost > 0


def test_recorded_errors_of_different_rules_are_different_causes():
    errors = REFUSAL["error"]["message"], "messages: text content blocks must be non-empty", "Who knows."
    log = [{"body": request(), "status": 400, "response": REFUSAL | {"error": {"message": error}}} for error in errors]
    assert [cause.example.rule for cause in check(log).causes] == ["recorded-rejection"] * 3


def test_a_recorded_refusal_stays_on_record_but_fails_no_more():
    plain, ignoring = check(REFUSED), check(REFUSED, ignore=MISMATCH)
    assert [report.requests[-1].verdict for report in (plain, ignoring)] == ["rejected"] * 2
    assert [fails(report.requests[-1], strict=False) for report in (plain, ignoring)] == [True, False]
    assert (ignoring.totals, ignoring.agreement) == (plain.totals, plain.agreement)


def test_a_recorded_refusal_fails_while_any_reason_is_left():
    log = [REFUSED[0], REFUSED[1] | {"body": REFUSED[1]["body"] | {"max_tokens": -1}}]
    assert fails(check(log, ignore=MISMATCH).requests[-1], strict=False)


def test_ignoring_one_rule_does_not_reopen_a_recorded_acceptance():
    older = {"model": "claude-opus-5-5"}
    log = [{"body": request() | older, "response": REPLY}, {"body": follow_up(day="Tuesday") | older, "status": 200}]
    last = check(log, ignore="cache-system-changed").requests[-1]
    assert (last.verdict, last.findings[0].outcome, len(last.ignored)) == ("accepted", "uncertain", 1)


def test_ignoring_a_recorded_drop_passes():
    dropped = [{"type": "thinking_dropped", "path": "messages.1.content.0", "reason": "prefix_mismatch"}]
    answer = reply(*text("Yes."), name="msg_2", read=1900, written=0) | {"input_transformations": dropped}
    log = [OVERRULED[0], {"body": follow_up(), "response": answer}]
    results = [check(log, ignore=rule).requests[-1] for rule in (None, "recorded-thinking-drop")]
    assert [fails(each, strict=False) for each in results] == [True, False]


def test_an_ignored_rule_of_a_continuation_is_left_out_with_the_paths_that_were_sent():
    log = threads.task({"role": "user", "content": "Never mind."})
    [finding] = check(log).requests[-1].findings
    ignoring = check(log, ignore=finding.rule)
    assert (ignoring.requests[-1].verdict, ignoring.requests[-1].ignored) == ("accepted", (finding,))
    assert ignoring.totals == check(log).totals
    fixed = fix(log, ignore=finding.rule, unsafe_fixes=True)
    assert (fixed.applied, fixed.report.ignored) == ([], (finding,))


def test_a_miss_that_only_the_record_shows_costs_what_the_read_would_have_saved():
    def log(**usage):
        return [OVERRULED[0], {"body": follow_up(), "response": reply(*text("Yes."), name="msg_2", **usage)}]

    missed, read = check(log(read=0, written=1900)), check(log(read=1900, written=0))
    [cause] = missed.causes
    assert cause.example.rule == "recorded-cache-differs"
    assert cause.extra_cost == pytest.approx(missed.totals.cost - read.totals.cost)
