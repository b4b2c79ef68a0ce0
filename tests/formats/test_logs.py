"""No line that may be a request is dropped in silence, and another format is refused by its name."""

import json

import pytest

from tests.formats.samples import body_saying
from tutorial.formats import Log, ReadError, read
from tutorial.formats.reader import as_file
from tutorial.rules import check

LINE = json.dumps(body_saying("Forlì"), ensure_ascii=False)
PRETTY = json.dumps(body_saying(), indent=2)
HI = [{"role": "user", "content": "Hi"}]
INSTRUCTED = [{"role": "system", "content": "Be brief"}, *HI]
DEVELOPER = [{"role": "developer", "content": "Be brief"}, *HI]
UNTYPED = [{"role": "user", "content": [{"text": "Hi"}]}]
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
        ([f"INFO {LINE}", f"INFO {json.dumps({'sent': body_saying()})}"], 1, [(2, "unknown-wrapper")]),
        ([LINE, json.dumps(HI[0])], 1, [(2, "unknown-wrapper")]),
        ([LINE, json.dumps(FUNCTIONS)], 1, [(2, "other-format")]),
        ([LINE, '{"level": "info", "message": "started"}', '{"type": "message", "stop_reason": "end_turn"}'], 1, []),
    ],
)
def test_a_line_that_cannot_be_read_is_listed_and_the_rest_is_read(lines, count, skipped):
    assert outcome(*lines) == (count, skipped)


def quoted(value):
    return json.dumps(value, ensure_ascii=False)


# Its text has what opens a string, a literal or a comment once the line's own quotes are out of step.
AWKWARD = {"stream": True, "system": "It's \"ì\" {x}\n# a /* b '''", "messages": HI} | CLAUDE
AROUND_TEXT = {
    "logfmt": lambda text: f'level=info msg="sent it" body={quoted(text)} n=1',
    "logfmt, body first": lambda text: f"body={quoted(text)}",
    "string": quoted,
    "structured": lambda text: quoted({"msg": "sent", "body": text}),
    "prefixed structured": lambda text: "app-1 | " + quoted({"msg": "sent", "body": text}),
    "docker": lambda text: quoted({"log": text + "\n", "stream": "stdout"}),
}
SHAPES = {
    "plain": quoted,
    "prefixed": lambda body: f"2027-01-02 [INFO] sent {quoted(body)}",
    "indented": lambda body: f"  INFO: sent {quoted(body)}",
    "debug": lambda body: f"DEBUG - Request options: { {'url': '/v1/messages', 'json_data': body} }",
    "bytes": lambda body: f"INFO {json.dumps(body).encode()}",
    **{name: lambda body, around=around: around(quoted(body)) for name, around in AROUND_TEXT.items()},
}


def assert_only_that_line_is_lost(shape, cut, *, may_be_a_request=True):
    whole = SHAPES[shape](CLAUDE | {"messages": HI}).encode()
    for place in range(3):
        log = Log([("log", as_file(b"\n".join([*[whole] * place, cut, *[whole] * (2 - place)])))])
        found = [request.get("body", request) for request in log]
        if len(found) == 3:
            assert (found.pop(place), log.skipped) == (AWKWARD, []), cut
        elif may_be_a_request or log.skipped:
            assert [each.error.line for each in log.skipped] == [place + 1], cut
            assert bool(log.unread_ending) == (place == 2), cut
        assert found == [CLAUDE | {"messages": HI}] * 2, cut


@pytest.mark.parametrize("shape", SHAPES)
def test_a_line_cut_at_any_byte_is_read_or_listed_and_leaves_its_neighbours_alone(shape):
    line = SHAPES[shape](AWKWARD).encode()
    for place in range(1, len(line)):
        start, end = line[:place], line[place:]
        assert_only_that_line_is_lost(shape, start, may_be_a_request=b"{" in start)
        assert_only_that_line_is_lost(shape, end, may_be_a_request=b'":' in end[1:] or b"':" in end[1:])


@pytest.mark.parametrize("shape", AROUND_TEXT)
def test_a_body_that_the_logger_shortened_is_listed(shape):
    for end in range(1, len(quoted(AWKWARD))):
        assert_only_that_line_is_lost(shape, AROUND_TEXT[shape](quoted(AWKWARD)[:end]).encode())


@pytest.mark.parametrize("shape", ["logfmt", "structured", "prefixed structured", "docker"])
def test_other_text_in_a_log_is_passed_over(shape):
    others = map(AROUND_TEXT[shape], ["Hello {name}", '{"rows": [1, 2]}', '{"rows": [1, ...'])
    assert outcome(SHAPES[shape](AWKWARD), *others) == (1, [])


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (FUNCTIONS, "OpenAI Chat"),
        (CLAUDE | {"messages": [*HI, {"role": "tool", "tool_call_id": "a", "content": "ok"}]}, "OpenAI Chat"),
        ([{"role": "user", "content": [{"type": "image_url", "image_url": {}}]}], "OpenAI Chat"),
        ({"url": "https://a.example/v1/chat/completions", "body": CLAUDE | {"messages": HI}}, "OpenAI Chat"),
        ({"model": "o3", "max_tokens": 9, "messages": HI}, "OpenAI Chat"),
        ({"model": "mistral-large", "messages": DEVELOPER}, "OpenAI Chat"),
        ({"model": "anthropic/claude-opus-5-6", "messages": HI}, "OpenAI Chat"),
        ({"model": "anthropic/claude-opus-5-6", "max_tokens": 9, "messages": INSTRUCTED}, "OpenAI Chat"),
        ({"messages": UNTYPED}, "Converse"),
        ({"model": "llama3.2", "messages": INSTRUCTED, "options": {"num_ctx": 9}}, "Ollama"),
        ([*HI, {"role": "assistant", "content": [{"type": "tool-call", "toolCallId": "a"}]}], "Vercel"),
        ({"messages": [{"id": "1", "role": "user", "parts": []}]}, "Vercel"),
        (f"from langchain.agents import create_agent\ncreate_agent('m').invoke({{'messages': {HI}}})", "LangChain"),
        (f'import {{ createAgent }} from "langchain";\nawait agent.invoke({{ messages: {HI} }});', "LangChain"),
        (f"from langgraph.graph import StateGraph\nstate = {{'messages': {HI}}}\ngraph.stream(state)", "LangChain"),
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
        f"from langchain_text_splitters import TextSplitter\nbody = {LINE}",
        f"from langgraph.graph import StateGraph\nclient.messages.create(**{LINE})",
    ],
)
def test_a_request_that_only_resembles_another_format_is_read(source):
    assert len(read(source)) == 1


@pytest.mark.parametrize(
    ("body", "rule", "is_ambiguous"),
    [
        (CLAUDE | {"messages": INSTRUCTED}, "system-first", True),
        (CLAUDE | {"messages": INSTRUCTED, "model": "our-deployment"}, "system-first", True),
        (CLAUDE | {"messages": [*HI, {"role": "tool", "content": "ok"}]}, "unknown-role", True),
        (CLAUDE | {"messages": HI, "model": "anthropic/claude-opus-5-6"}, "unknown-model", True),
        (CLAUDE | {"messages": UNTYPED}, "missing-field", False),
        (CLAUDE | {"messages": HI, "options": {}}, "unknown-field", False),
        ({"model": "our-deployment", "messages": HI}, "missing-field", False),
    ],
)
def test_one_slip_in_a_real_request_gets_its_finding(body, rule, is_ambiguous):
    finding = check(read(json.dumps(body))).requests[0].findings[0]
    assert finding.rule == rule
    assert all(("/v1/messages" in finding.remedy(lang)) == is_ambiguous for lang in ("en", "it"))


def test_a_lines_conversation_is_kept_whatever_wraps_the_request():
    lines = [{"conversation_id": "a", "request": body_saying()}, {"user": {"chat": 5}, "body": body_saying()}]
    log = Log([("log", as_file(json.dumps(lines)))], group_by="user.chat")
    assert [each["conversation_id"] for each in log] == ["a", "5"]


def test_a_path_that_no_line_has_is_refused():
    with pytest.raises(ReadError, match="--group-by"):
        outcome(LINE, group_by="session.id")
