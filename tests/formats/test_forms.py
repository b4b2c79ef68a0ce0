import io
import json
import pprint
import shlex
import textwrap

import pytest

from tests.formats.samples import KEY, TRAPS, body_saying
from tutorial.formats import ReadError, read, read_file


def pretty(value):
    return json.dumps(value, indent=2, ensure_ascii=False)


def keywords(body):
    return ", ".join(f"{name}={value!r}" for name, value in body.items())


def double_quoted(text):
    return '"' + "".join(f"\\{char}" if char in '"$`\\' else char for char in text) + '"'


def ansi_quoted(text):
    return "$'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


FORMS = {
    "json": pretty,
    "crlf": lambda body: pretty(body).replace("\n", "\r\n"),
    "bom": lambda body: pretty(body).encode("utf-8-sig"),
    "utf-16": lambda body: pretty(body).encode("utf-16"),
    "indented": lambda body: textwrap.indent(json.dumps(body, indent=1), "\u00a0\t"),
    "commented": lambda body: "// staging\n" + pretty(body).replace("512,", "512, /* was 256 */", 1)[:-2] + ",\n}",
    "without braces": lambda body: pretty(body)[1:-1],
    "encoded twice": lambda body: json.dumps(json.dumps(body)),
    "fenced": lambda body: f"Here's what we send with curl [1]:\n\n```json\n{pretty(body)}\n```\nIt's a 400 :)",
    "log prefix": lambda body: f"2027-01-02 09:00:01 [INFO] sending body={json.dumps(body)} attempt=1",
    "coloured": lambda body: "\x1b[1m" + pretty(body).replace("512", "\x1b[0;33m512\x1b[0m"),
    "printed bytes": lambda body: f"sent {json.dumps(body).encode()!r}",
    "printed": lambda body: pprint.pformat(body, width=40),
    "python call": lambda body: f"def ask(c):\n    '''Ask.'''\n    return c.messages.create({keywords(body)}).content",
    "python kwargs": lambda body: f"params = dict({keywords(body)})\nr = await c.messages.create(**params, timeout=t)",
    "python payload": lambda body: f"payload = {body!r}\nrequests.post(url, json=payload)",
    "typescript": lambda body: f"const p: Params = {pretty(body)} as const;\nawait c.messages\n  .create({{ ...p }});",
    "fetch": lambda body: f"await fetch(url, {{ method: 'POST', body: JSON.stringify({pretty(body)}) }});",
    "sdk log": lambda body: (
        f"[2027-01-02 - DEBUG] Request options: {{'url': '/v1/messages', 'timeout': Timeout(connect=5.0),\n"
        f" 'headers': {{'X-Api-Key': <anthropic.Omit object at 0x7f>}}, 'json_data': {pprint.pformat(body)}}}\n"
        "[2027-01-02 - DEBUG] HTTP Response: \"400 Bad Request\" Headers({'date': 'today'})\n"
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    client.messages.create(\n'
        "anthropic.BadRequestError: Error code: 400 - {'type': 'error', 'error': {'message': 'no'}}"
    ),
}
CURL_DATA = {
    "single quotes": lambda text: f"-d {shlex.quote(text)}",
    "double quotes": lambda text: f"--data-raw {double_quoted(text)} | jq '.content[0]'",
    "ansi quotes": lambda text: f"--data-binary {ansi_quoted(text)}",
    "joined": lambda text: f"--json={shlex.quote(text)}",
    "here-document": lambda text: f"-d @- <<'EOF'\n{text}\nEOF",
    "cat": lambda text: f"-d \"$(cat <<'EOF'\n{text}\nEOF\n)\"",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_body_whatever_its_strings_hold(form):
    for text in TRAPS:
        assert read(FORMS[form](body_saying(text))) == [body_saying(text)]


@pytest.mark.parametrize("form", CURL_DATA)
def test_curl_gives_the_body_and_the_api_headers_but_no_key(form):
    start = f"$ curl -sS https://api.anthropic.com/v1/messages \\\r\n -H 'x-api-key: {KEY}' -H \"Anthropic-Beta: a\""
    for text in TRAPS:
        command = f"{start} --header 'anthropic-beta:b' \\\n {CURL_DATA[form](pretty(body_saying(text)))}"
        assert read(command) == [
            {"platform": "claude-api", "headers": {"anthropic-beta": "a,b"}, "body": body_saying(text)}
        ]


@pytest.mark.parametrize("join", ["\n".join, "".join, "\n\nand then\n\n".join, lambda parts: f"[{','.join(parts)}]"])
@pytest.mark.parametrize("spell", [json.dumps, pretty, repr])
def test_several_requests_keep_their_order(join, spell):
    bodies = [body_saying(text) for text in TRAPS]
    assert read(join([spell(body) for body in bodies])) == bodies


def test_a_body_over_several_lines_may_follow_one_on_a_single_line():
    line = json.dumps(body_saying())
    assert read(line + "\n" + line.replace(' "messages"', '\n "messages"')) == [body_saying()] * 2


def test_a_fenced_body_counts_beside_a_call_even_when_indented():
    first, second = body_saying("a"), body_saying("b")
    assert read(f"1. ```json\n   {first}\n   ```\n2. c.messages.create({keywords(second)})") == [first, second]


def test_regrouping_variables_makes_no_further_request():
    first = body_saying()
    assert read(f"a = {first}\nb = {{**a, 'system': 'x'}}\nc = b\nboth = [a, b]") == [first, first | {"system": "x"}]


def test_keys_among_dumped_keyword_arguments_are_dropped():
    dumped = body_saying() | {"api_key": KEY, "extra_headers": {"x-api-key": KEY, "anthropic-beta": "a"}}
    assert read(repr(dumped)) == [body_saying() | {"api_key": "YOUR_API_KEY", "extra_headers": {"anthropic-beta": "a"}}]


def test_a_log_may_hold_replies_and_token_counts():
    reply = {"type": "message", "role": "assistant", "model": "m", "content": [], "stop_reason": "end_turn"}
    count = {"url": "/v1/messages/count_tokens", "body": {"messages": []}}
    assert read("\n".join(map(json.dumps, [count, body_saying(), reply, {"level": "info"}]))) == [body_saying()]


@pytest.mark.parametrize("separator", ["\n", ",\n"])
def test_loose_messages_are_one_message_array(separator):
    messages = body_saying()["messages"]
    assert read(separator.join(map(json.dumps, messages))) == [messages]


def test_an_envelope_loses_its_credentials_and_keeps_its_lack_of_betas():
    envelope = {"headers": {"Authorization": f"Bearer {KEY}", "Cookie": KEY}, "body": json.dumps(body_saying())}
    assert read(json.dumps(envelope)) == [{"headers": {}, "body": body_saying()}]


def test_sdk_objects_lose_their_none_fields_but_a_tool_input_keeps_its_own():
    printed = "[{'role': 'assistant', 'content': [BetaToolUseBlock(caller=None, input={'a': None}, type='tool_use')]}]"
    assert read(printed) == [[{"role": "assistant", "content": [{"input": {"a": None}, "type": "tool_use"}]}]]


def test_a_python_script_is_followed_from_call_to_call():
    script = """
        client = anthropic.Anthropic(
            api_key=os.environ["KEY"],
            default_headers={"anthropic-beta": "a"},
        )
        CITY = "Forlì"
        history: list[MessageParam] = [{"role": "user", "content": f"To {CITY} {{now}}"}]
        shared = {"model": "m", "max_tokens": 2 * 512, "messages": history}
        # client.messages.create(model="old")
        client.messages.count_tokens(model="m", messages=history)
        first = client.messages.create(**shared, system=NOT_GIVEN)
        history.append({"role": "assistant", "content": "ab" * 2})
        history += [{"role": "user", "content": r"\\n" "!"}]
        with client.beta.messages.stream(**shared, betas=["b"], extra_body={"top_k": 1}) as stream:
            print("curl -d @x", stream.text)
    """
    opening = [{"role": "user", "content": "To Forlì {now}"}]
    later = [*opening, {"role": "assistant", "content": "abab"}, {"role": "user", "content": "\\n!"}]
    shared = {"model": "m", "max_tokens": 1024}
    assert read(script) == [
        {"headers": {"anthropic-beta": "a"}, "body": shared | {"messages": opening}},
        {"headers": {"anthropic-beta": "a,b"}, "body": shared | {"messages": later, "top_k": 1, "stream": True}},
    ]


def test_a_typescript_program_is_followed_through_variables_and_templates():
    program = """
        import { Anthropic } from "@anthropic-ai/sdk";
        interface Options { retries: number; label: string }
        const model = 'm'
        const messages: Array<Anthropic.MessageParam> = [{ role: "user" as const, content: `Use ${model}
\\`now\\` \\${x} \\u{1F600} \\ud83d\\ude00` }];
        messages.push({ role: "system", content: "a" + 'b' } satisfies Record<string, string>);
        const reply = await client.beta.messages.create(
          { model, max_tokens: 1_024, system: undefined, messages: [...messages] },
          { headers: { "anthropic-beta": "a", "x-api-key": process.env.KEY! }, signal: abort.signal },
        );
    """
    messages = [{"role": "user", "content": "Use m\n`now` ${x} 😀 😀"}, {"role": "system", "content": "ab"}]
    body = {"model": "m", "max_tokens": 1024, "messages": messages}
    assert read(program) == [{"headers": {"anthropic-beta": "a"}, "body": body}]


@pytest.mark.parametrize(
    "source",
    [
        "c.messages.create(messages=[], betas=BETAS)",
        "c.messages.create(messages=[], betas=['a'], extra_headers=more())",
        "c.messages.create(messages=[], extra_headers={'anthropic-version': 'v', 'anthropic-beta': BETA})",
        'curl https://x -H "anthropic-beta: $BETAS" -d \'{"messages": []}\'',
    ],
)
def test_betas_that_the_paste_does_not_give_are_unknown_and_not_absent(source):
    assert read(source) == [{"messages": []}]


def test_code_is_never_run(tmp_path):
    planted = tmp_path / "planted"
    with pytest.raises(ReadError, match="never run"):
        read(f"c.messages.create(messages=[{{'role': 'user', 'content': open({str(planted)!r}, 'w').name}}])")
    assert not planted.exists()


def test_a_log_is_read_a_line_at_a_time_and_left_open():
    file = io.BytesIO((json.dumps(body_saying("x" * 10_000)) + "\n").encode() * 100)
    requests = read_file(file)
    next(requests)
    assert file.tell() < 50_000
    assert len(list(requests)) == 99
    assert not file.closed
