"""Logs as real clients write them: several conversations at once, side requests, retries, and the SDK's own blocks."""

from itertools import chain, zip_longest

import pytest
from anthropic.types.beta import BetaMessage

from tests.rules.conversations import AUTOMATIC, CHAT, changed, last, log, request, rules, states
from tutorial.rules import check, fix

MAIN = {"system": "$HANDBOOK | <cache>", "tools": ["find", "delegate"], **AUTOMATIC}
WORKER = {"system": "You search old delivery notes for whatever parcel they want traced. " * 40, **AUTOMATIC}
TITLE = request(["user: Write a title for this chat."], model="claude-haiku-4-5", system="You write titles.")


def loop(name, rounds):
    messages = [f"user: Trace the parcel for {name}."]
    for number in range(rounds):
        tag = f"{name}{number}"
        messages += [f"assistant: <thinking {tag}> | <call find toolu_{tag}>", f"user: <result toolu_{tag}> note {tag}"]
    return messages


def interleaved(*logs):
    return [each for each in chain.from_iterable(zip_longest(*logs)) if each]


def assert_quiet(requests, thinking=("none", "valid")):
    for number, report in enumerate(check(requests).requests):
        assert (number, rules(report)) == (number, [])
        assert report.thinking_state in thinking


def test_side_requests_between_the_turns_of_a_conversation_raise_nothing():
    assert_quiet(interleaved(log(CHAT, **MAIN), [TITLE] * 4))


def test_a_long_subagent_run_does_not_make_its_parent_look_edited():
    first, *rest = log(CHAT, **MAIN)
    assert_quiet([first, *log(loop("worker", 80), **WORKER), *rest])


def test_two_users_of_one_application_raise_nothing():
    assert_quiet(interleaved(log(loop("ada", 4), **MAIN), log(loop("bo", 6), **MAIN)))


def test_one_question_sent_to_several_agents_raises_nothing():
    answers = [[CHAT[0], f"assistant: <thinking {name}> | Yes.", "user: Why?"] for name in ("law", "sales")]
    assert_quiet(interleaved(*(log(each, system=f"You review {number}.") for number, each in enumerate(answers))))


@pytest.mark.parametrize("before", [TITLE, request(loop("worker", 0), **WORKER), request(loop("ada", 0), **MAIN)])
def test_thinking_of_a_resumed_conversation_is_not_pinned_on_a_strangers_request(before):
    report = last([before, request(CHAT, **MAIN)], one_conversation=False)
    assert (report.verdict, states(report)) == ("accepted", ["unknown"] * 3)


def test_retries_and_forks_raise_nothing():
    trunk = log(CHAT, **MAIN)
    branch = log([*CHAT[:3], "assistant: <thinking other> | No.", "user: Why not?"], **MAIN)
    assert_quiet([trunk[0], *trunk[:3], *branch[1:], trunk[2], trunk[3]])


@pytest.mark.parametrize("between", [[TITLE], log(loop("worker", 2), **WORKER), log(loop("ada", 2), **MAIN)])
def test_an_edit_is_found_whatever_was_sent_in_between(between):
    report = last([*log(CHAT[:5], **MAIN), *between, request(changed(CHAT, m4="user: And a bed?"), **MAIN)])
    assert states(report) == ["valid", "valid", "invalid"]
    assert [(each.rule, each.change.before) for each in report.findings] == [
        ("thinking-prefix-mismatch", "And a sofa?"),
        ("cache-history-changed", "And a sofa?"),
    ]


def test_a_clock_in_the_prompt_costs_the_cache_even_when_each_request_is_one_question():
    first, second = (request([f"user: Question {n}"], system=f"It is 9:0{n}. $HANDBOOK | <cache>") for n in (1, 2))
    assert rules(last([first, second])) == ["cache-system-changed"]


def test_the_name_that_claude_code_uses_for_effort_messages_is_known():
    assert_quiet([request(["user: Hi", "system: <effort low>"], betas=["per-turn-control-2026-07-01"])])


def call(kind, name, **fields):
    return {"type": kind, "id": f"srvtoolu_{name}", "name": name, "input": {"query": "lamp"}, **fields}


def thought(name):
    return {"type": "thinking", "thinking": "", "signature": name}


def results(*names):
    return [{"type": "tool_result", "tool_use_id": f"srvtoolu_{name}", "content": "Done."} for name in names]


PAGE = {"url": "https://example.com", "title": "Lamps"}
CITED = [{"type": "web_search_result_location", "cited_text": "Brass", "encrypted_index": "e", **PAGE}]
FOUND = [{"type": "web_search_result", "encrypted_content": "e", **PAGE}]
FROM_CODE = {"caller": {"type": "code_execution_20260120", "tool_id": "srvtoolu_code_execution"}}
OUTPUT = {"type": "code_execution_result", "stdout": "2", "stderr": "", "return_code": 0, "content": []}
# Each reply, and what the client sends after it. None resumes a paused turn.
EXCHANGES = [
    ([thought("a"), thought("b"), call("tool_use", "find"), call("tool_use", "stock")], results("stock", "find")),
    ([thought("c"), call("server_tool_use", "web_search")], None),
    (
        [
            {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_web_search", "content": FOUND},
            {"type": "redacted_thinking", "data": "d"},
            {"type": "text", "text": "It is brass.", "citations": CITED},
        ],
        "Is it in stock?",
    ),
    (
        [
            thought("e"),
            call("mcp_tool_use", "count", server_name="depot"),
            {"type": "mcp_tool_result", "tool_use_id": "srvtoolu_count", "is_error": False, "content": "2"},
            call("server_tool_use", "code_execution"),
            call("tool_use", "price", **FROM_CODE),
        ],
        results("price"),
    ),
    ([call("tool_use", "tax", **FROM_CODE)], results("tax")),
    (
        [
            {"type": "code_execution_tool_result", "tool_use_id": "srvtoolu_code_execution", "content": OUTPUT},
            thought("f"),
            {"type": "text", "text": "Two left."},
        ],
        "Sum up.",
    ),
    ([{"type": "compaction", "content": "Lamps."}, thought("g"), {"type": "text", "text": "Two lamps."}], "Buy one."),
    (
        [
            {"type": "text", "text": "Let me"},
            {
                "type": "fallback",
                "from": {"model": "claude-fable-5-2"},
                "to": {"model": "claude-opus-4-8"},
                "trigger": {"type": "refusal"},
            },
            thought("h"),
            {"type": "text", "text": " order it."},
        ],
        "Thanks.",
    ),
    ([thought("i"), {"type": "text", "text": "You are welcome."}], "Bye."),
]


@pytest.mark.parametrize("store", [lambda block: block, lambda block: block.model_dump(by_alias=True)])
def test_an_agent_loop_with_every_kind_of_reply_raises_nothing(store):
    server_tools = [
        {"type": "web_search_20260209", "name": "web_search"},
        {"type": "code_execution_20260120", "name": "code_execution"},
        {"type": "mcp_toolset", "mcp_server_name": "depot"},
    ]
    first = request(
        ["user: Find a lamp."],
        **MAIN | {"tools": ["find", "stock", "price", "tax", *server_tools]},
        mcp_servers=[{"type": "url", "url": "https://example.com/mcp", "name": "depot"}],
        container="container_1",
        context_management={"edits": [{"type": "compact_20260112"}]},
        betas=["threshold-compaction", "inline-mcp"],
    )
    requests, messages = [first], first["body"]["messages"]
    for reply, answer in EXCHANGES:
        blocks = BetaMessage.construct(content=reply).content
        messages = [*messages, {"role": "assistant", "content": [store(block) for block in blocks]}]
        messages += [{"role": "user", "content": answer}] if answer else []
        requests.append(first | {"body": first["body"] | {"messages": messages}})
    assert_quiet(requests)


def test_the_attribution_block_that_the_api_strips_is_no_edit():
    requests = log(CHAT, **MAIN)
    for number, each in enumerate(requests):
        each["body"]["system"].insert(0, {"type": "text", "text": f"x-anthropic-billing-header: cch={number};"})
    assert_quiet(requests)


def test_a_repair_puts_back_the_prompt_of_its_own_conversation():
    edited = request(CHAT, **MAIN | {"system": "$HANDBOOK Offer coupons. | <cache>"})
    fixed = fix([*log(CHAT, **MAIN), *log(loop("worker", 2), **WORKER), edited], unsafe_fixes=True).request["body"]
    assert fixed["system"] == request(CHAT, **MAIN)["body"]["system"]
    assert "Offer coupons." in fixed["messages"][-1]["content"]


def test_a_new_conversation_is_never_given_the_prompt_of_the_one_before():
    first, second = (
        request([f"user: I am {name}."], system=f"Serve {name}. $HANDBOOK | <cache>") for name in ("Ada", "Bo")
    )
    assert fix([first, second], unsafe_fixes=True).request == second


def test_two_conversations_that_compact_at_once_each_get_their_own_summary():
    fields = {"betas": ["on-demand-compaction"]}
    talks = [loop("ada", 3), loop("bo", 3)]
    asked = [request(talk[:3], compaction={"type": "summarize"}, **fields) for talk in talks]
    resumed = [request([f"user: <summary {number}> So far.", *talk[3:]], **fields) for number, talk in enumerate(talks)]
    for each in resumed:
        summary, first_kept, *rest = each["body"]["messages"]
        each["body"]["messages"] = [first_kept | {"content": summary["content"] + first_kept["content"]}, *rest]
    assert_quiet([*interleaved(*(log(talk, **fields) for talk in talks)), *asked, *resumed])


@pytest.mark.parametrize("platform", ["vertex", "foundry"])
@pytest.mark.parametrize(("model", "verdict"), [("claude-fable-5-2", "rejected"), ("claude-opus-5-6", "uncertain")])
def test_a_platform_is_sure_to_refuse_an_edit_only_on_the_models_that_it_lists(platform, model, verdict):
    requests = [*log(CHAT, model=model), request(CHAT, model=model, system="Be brief.")]
    assert last(requests, platform=platform).verdict == verdict


@pytest.mark.parametrize("rounds", [2, 4])
def test_a_second_reply_to_a_request_that_was_sent_once_is_of_unknown_origin(rounds):
    """The last round was cut out, or else the log lacks a retry."""
    whole = loop("ada", rounds)
    sent, cut = log(whole[:-2]), request([*whole[:-4], *whole[-2:]])
    assert states(last([*sent, cut]))[-1] == "unknown"
    assert_quiet([*sent, sent[-2], cut])


def test_a_side_request_that_quotes_a_reply_without_its_thinking_raises_nothing():
    first, second = log(CHAT[:3])
    assert_quiet([first, request([CHAT[0], "assistant: Yes, within 30 days.", "user: Suggest a follow-up."]), second])
