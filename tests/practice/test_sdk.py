"""The official SDK, unmodified, against a running server."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import Request

import anthropic
import pydantic
import pytest

from tests.practice.agents import BINDING, HANDBOOK, binding, continued, opening
from tests.server import open_url
from tutorial.builder.draft import Draft
from tutorial.formats import read
from tutorial.rules import check


def after_one_call(sdk):
    return continued(opening(), sdk.messages.create(**opening()).to_dict()["content"])


def test_an_append_only_tool_loop_ends_by_itself_with_growing_cache_reads(sdk):
    body, replies = opening(), []
    for _ in range(10):
        replies.append(reply := sdk.messages.create(**body))
        if reply.stop_reason != "tool_use":
            break
        result = {"type": "tool_result", "tool_use_id": reply.content[-1].id, "content": "Done."}
        body["messages"] += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]

    assert [[block.type for block in reply.content] for reply in replies] == [
        ["thinking", "text", "tool_use"],
        ["thinking", "text", "tool_use"],
        ["thinking", "text"],
    ]
    first, second, third = (reply.usage.cache_read_input_tokens for reply in replies)
    assert 0 == first < second < third
    assert second == replies[0].usage.cache_creation_input_tokens
    assert all(reply.content[1].text.startswith("[Simulated reply]") for reply in replies)


def test_an_edited_prompt_raises_the_apis_error(sdk):
    with pytest.raises(anthropic.BadRequestError, match="bound to a different conversation") as raised:
        sdk.messages.create(**after_one_call(sdk) | {"system": f"{HANDBOOK} It is Monday."})
    assert raised.value.body["error"]["type"] == "invalid_request_error"
    assert raised.value.request_id == raised.value.body["request_id"]


def test_drop_block_succeeds_and_reports_the_drop(sdk):
    edited = after_one_call(sdk) | {"system": "Be brief.", "thinking": binding("drop_block")}
    reply = sdk.beta.messages.create(**edited, betas=[BINDING])
    assert [each.to_dict() for each in reply.input_transformations] == [
        {"type": "thinking_dropped", "path": "messages.1.content.0", "reason": "prefix_binding_mismatch"}
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"betas": [BINDING]},
        {"betas": [BINDING], "thinking": {"type": "adaptive", "display": "summarized"}},
        {"betas": [BINDING], "max_tokens": 80},
        {"betas": ["compact-2026-09-04"], "compaction": {"type": "summarize"}},
        {
            "betas": ["compact-2026-01-12"],
            "system": HANDBOOK * 60,
            "context_management": {
                "edits": [{"type": "compact_20260112", "trigger": {"type": "input_tokens", "value": 50_000}}]
            },
        },
    ],
    ids=["stable", "beta", "shown thinking", "cut short", "on-demand summary", "threshold summary"],
)
def test_the_streamed_final_message_equals_the_plain_one(sdk, fields):
    messages, body = sdk.beta.messages if fields else sdk.messages, opening(**fields)
    messages.create(**body)  # so that both calls find the same cache
    with messages.stream(**body) as stream:
        streamed = stream.get_final_message()
    plain = messages.create(**body)
    assert streamed.id != plain.id
    assert streamed.to_dict(exclude_none=True) == plain.to_dict(exclude_none=True) | {"id": streamed.id}


def test_a_streamed_reply_can_be_sent_back(sdk):
    body = opening(tools=[])
    with sdk.messages.stream(**body) as stream:
        content = stream.get_final_message().content
    body["messages"] += [{"role": "assistant", "content": content}, {"role": "user", "content": "And then?"}]
    assert sdk.messages.create(**body).usage.cache_read_input_tokens > 0


def test_a_refused_stream_raises_before_any_event(sdk):
    with pytest.raises(anthropic.BadRequestError, match="at least one message"):
        sdk.messages.create(**opening(messages=[]), stream=True)


def test_the_sdks_own_tool_runner_calls_a_typed_function(sdk):
    asked = []

    @anthropic.beta_tool
    def weather(city: str, days: int) -> str:
        """Look up the forecast."""
        asked.append((city, days))
        return "Sunny."

    assert sdk.beta.messages.tool_runner(**opening(tools=[weather])).until_done().stop_reason == "end_turn"
    assert asked == [("simulated", 1)]


def test_structured_output_parses(sdk):
    class Verdict(pydantic.BaseModel):
        reasons: list[str]
        score: int

    body = {name: opening()[name] for name in ("model", "max_tokens", "messages")}
    assert sdk.messages.parse(**body, output_format=Verdict).parsed_output == Verdict(reasons=["simulated"], score=1)


@pytest.mark.parametrize("ending", ["/", "/v1", "/v1/"])
def test_the_base_url_may_end_in_v1(sdk, practice_url, ending):
    client, body = sdk.with_options(base_url=practice_url + ending), opening()
    assert client.messages.create(**body).stop_reason == "tool_use"
    del body["max_tokens"]
    assert client.messages.count_tokens(**body).input_tokens > 0


def test_every_field_that_the_sdks_types_declare_is_sent(sdk):
    """The TypeScript SDK requires these keys, if only as null. Both SDKs are generated from one description."""
    only_when_set = {
        "replayed",
        "incomplete",
        "incomplete_content",
        "input_transformations",
        "toolset_name",
        "tool_changes",
    }

    def missing(value):
        if not isinstance(value, pydantic.BaseModel):
            return {name for item in value for name in missing(item)} if isinstance(value, list) else set()
        unset = type(value).model_fields.keys() - value.model_fields_set - only_when_set
        return unset | missing([getattr(value, name) for name in value.model_fields_set])

    shown = opening(thinking={"type": "adaptive", "display": "summarized"})
    compacting = opening(betas=["compact-2026-09-04"], compaction={"type": "summarize"})
    for messages, body in ((sdk.messages, shown), (sdk.beta.messages, shown), (sdk.beta.messages, compacting)):
        assert missing([messages.create(**body), *messages.create(**body, stream=True)]) == set()


def test_the_sdk_follows_diagnostics_from_reply_to_reply(sdk):
    first = sdk.messages.create(**opening(diagnostics={"previous_message_id": None}))
    second = sdk.messages.create(**opening(system="Be brief.", diagnostics={"previous_message_id": first.id}))
    assert (first.diagnostics, second.diagnostics.cache_miss_reason.type) == (None, "system_changed")


def test_count_tokens_agrees_with_usage(sdk):
    body = opening()
    usage = sdk.messages.create(**body).usage
    del body["max_tokens"]
    assert sdk.messages.count_tokens(**body).input_tokens == usage.input_tokens + usage.cache_creation_input_tokens


def test_simultaneous_calls_are_all_kept_whole(sdk, practice_url):
    bodies = [opening(messages=[{"role": "user", "content": f"Task {number}"}]) for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda body: sdk.messages.create(**body), bodies))
    with open_url(f"{practice_url}/calls") as response:
        kept = [request["body"] for request in Draft.unpack(json.load(response)["draft"]).requests]
    assert len(kept) == len(bodies)
    assert all(body in kept for body in bodies)


def test_credentials_never_reach_the_disk_and_cleared_text_leaves_it(server, practice_url):
    def on_disk():
        return b"".join(path.read_bytes() for path in server.log.parent.rglob("*") if path.is_file())

    body = opening(
        system="kept-marker",
        mcp_servers=[
            {"type": "url", "name": "a", "url": "https://me:hush-1@a.test/?k=hush-2", "authorization_token": "hush-3"}
        ],
        tools=[{"type": "mcp_toolset", "mcp_server_name": "a"}],
    )
    inline = {"type": "mcp_toolset", "authorization_token": "hush-4", "headers": {"X-Key": "hush-5"}}
    addition = {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": inline}}
    with anthropic.Anthropic(
        base_url=practice_url, api_key="hush-6", default_headers={"Authorization": "hush-7"}
    ) as client:
        client.beta.messages.create(**body, betas=["mcp-client-2026-09-15"], extra_headers={"Cookie": "a=hush-8"})
        body["messages"].append({"role": "system", "content": [addition]})
        with pytest.raises(anthropic.BadRequestError):
            client.beta.messages.create(**body, extra_body={"api_key": "hush-9"})

    assert b"kept-marker" in on_disk()
    assert b"tool_addition" in on_disk()
    assert b"hush-" not in on_disk()
    assert practice_url.rpartition("/")[2].encode() not in on_disk()
    open_url(Request(f"{practice_url}/calls", method="DELETE")).close()
    assert b"kept-marker" not in on_disk()


def test_the_documented_recorder_writes_a_log_without_credentials(practice_url, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "practice.md").read_text(encoding="utf-8")
    snippet = re.search(r"## Record real traffic.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", practice_url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "hush-1")
    names = {}
    exec(snippet, names)
    assert str(names["client"].base_url).startswith(practice_url)

    servers = [{"type": "url", "name": "a", "url": "https://a.test/", "authorization_token": "hush-2"}]
    edited = after_one_call(names["client"]) | {"system": "Be brief.", "mcp_servers": servers}
    with pytest.raises(anthropic.BadRequestError):
        names["client"].beta.messages.create(**edited, betas=["mcp-client-2026-09-15"])

    log = (tmp_path / "requests.jsonl").read_text(encoding="utf-8")
    assert "hush-" not in log
    assert [report.thinking_state for report in check(read(log)).requests] == ["none", "invalid"]
