"""No line that may be a request is dropped in silence, and another format is refused by its name."""

import json

import pytest

from tests.formats.samples import body_saying
from tutorial.formats import Log, ReadError, read
from tutorial.formats.reader import as_file

LINE = json.dumps(body_saying("Forlì"), ensure_ascii=False)
PRETTY = json.dumps(body_saying(), indent=2)
HI = [{"role": "user", "content": "Hi"}]
CLAUDE = {"model": "claude-opus-5-6", "max_tokens": 9}
FUNCTIONS = CLAUDE | {"messages": HI, "tools": [{"type": "function", "function": {"name": "find"}}]}


def outcome(*lines, **options):
    data = b"\n".join(line if isinstance(line, bytes) else line.encode() for line in lines)
    log = Log([("log", as_file(data))], **options)
    return len(list(log)), [(each.error.line, each.error.cause) for each in log.skipped]


@pytest.mark.parametrize(
    ("lines", "count", "skipped"),
    [
        ([LINE, LINE[:90], LINE, LINE], 3, [(2, "cut-off")]),
        ([LINE, LINE[:90], LINE[:60], LINE], 2, [(2, "cut-off"), (3, "cut-off")]),
        ([LINE, LINE[:90], LINE[:30]], 1, [(2, "cut-off"), (3, "cut-off")]),
        ([LINE[-40:], LINE], 1, [(1, "no-start")]),
        ([LINE, LINE.encode()[: LINE.index("ì") + 1], LINE], 2, [(2, "encoding")]),
        ([f"INFO {LINE}", f"INFO {LINE[:90]}", f"INFO {LINE}"], 2, [(2, "cut-off")]),
        ([LINE, "Traceback:", "  oops [sic]", LINE, LINE[:90], LINE], 3, [(5, "cut-off")]),
        ([PRETTY, PRETTY[:40], PRETTY], 2, [(PRETTY.count("\n") + 4, "cut-off")]),
        ([LINE, json.dumps({"level": "info", "message": LINE})], 2, []),
        ([LINE, json.dumps({"level": "info", "message": LINE[:30]})], 1, [(2, "unknown-wrapper")]),
        ([LINE, json.dumps({"sent": body_saying()})], 1, [(2, "unknown-wrapper")]),
        ([LINE, json.dumps(HI[0])], 1, [(2, "unknown-wrapper")]),
        ([LINE, json.dumps(FUNCTIONS)], 1, [(2, "other-format")]),
        ([LINE, '{"level": "info", "message": "started"}', '{"type": "message", "stop_reason": "end_turn"}'], 1, []),
    ],
)
def test_a_line_that_cannot_be_read_is_listed_and_the_rest_is_read(lines, count, skipped):
    assert outcome(*lines) == (count, skipped)


def test_a_log_cut_at_any_character_loses_only_that_line():
    for end in range(2, len(LINE)):
        for lines in ([LINE, LINE[:end], LINE], [LINE[-end:], LINE, LINE], [LINE, LINE, LINE[:end]]):
            count, skipped = outcome(*lines)
            assert (count, len(skipped)) == (2, 1), lines


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (FUNCTIONS, "OpenAI Chat"),
        (CLAUDE | {"messages": [*HI, {"role": "tool", "tool_call_id": "a", "content": "ok"}]}, "OpenAI Chat"),
        ([{"role": "user", "content": [{"type": "image_url", "image_url": {}}]}], "OpenAI Chat"),
        ({"url": "https://a.example/v1/chat/completions", "body": CLAUDE | {"messages": HI}}, "OpenAI Chat"),
        ({"model": "gpt-6", "input": HI}, "OpenAI Responses"),
        ({"modelId": "anthropic.claude-opus-5-6", "messages": HI}, "Converse"),
        ({"contents": [{"role": "user", "parts": []}]}, "Gemini"),
        ({"litellm_call_id": "a", "messages": HI}, "LiteLLM"),
        ({"traceId": "a", "model": "m", "input": HI}, "Langfuse"),
        ({"attributes": {"gen_ai.request.model": "m"}}, "OpenTelemetry"),
        ({"messages": [{"type": "human", "content": "Hi"}]}, "LangChain"),
        (f"llm = ChatAnthropic(model='m')\nllm.invoke({HI})", "LangChain"),
        (f"reply = client.chat.completions.create(model='m', messages={HI})", "OpenAI Chat"),
        (f"litellm.completion(model='m', messages={HI})", "LiteLLM"),
        (f"const {{ text }} = await generateText({{ model: anthropic('m'), messages: {HI} }});", "Vercel"),
        ("client.Messages.New(ctx, anthropic.MessageNewParams{\n\tModel: m,\n})", "Go SDK"),
        ("[log_1a] sending request {\n  url: 'u',\n  options: { body: { messages: [Array] } }\n}", "TypeScript"),
    ],
)
def test_another_format_is_refused_by_name(source, name):
    with pytest.raises(ReadError) as caught:
        read(source if isinstance(source, str) else json.dumps(source))
    assert caught.value.cause == "other-format"
    for lang in ("en", "it"):
        assert name.removesuffix(" SDK") in caught.value.message(lang)
        assert "/v1/messages" in caught.value.message(lang)


@pytest.mark.parametrize(
    "source",
    [
        json.dumps({"headers": {"anthropic-version": "2023-06-01"}, "body": FUNCTIONS}),
        json.dumps(CLAUDE | {"messages": [{"role": "developer", "content": "Hi"}], "max_completion_tokens": 5}),
        json.dumps(body_saying("Why does ChatAnthropic(model) fail?")),
        f"I call ChatAnthropic(model=m), and it sends:\n{LINE}",
    ],
)
def test_a_request_that_only_resembles_another_format_is_read(source):
    assert len(read(source)) == 1


def test_a_lines_conversation_is_kept_whatever_wraps_the_request():
    lines = [{"conversation_id": "a", "request": body_saying()}, {"user": {"chat": 5}, "body": body_saying()}]
    log = Log([("log", as_file(json.dumps(lines)))], group_by="user.chat")
    assert [each["conversation_id"] for each in log] == ["a", "5"]


def test_a_path_that_no_line_has_is_refused():
    with pytest.raises(ReadError, match="--group-by"):
        outcome(LINE, group_by="session.id")
