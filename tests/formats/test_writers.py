import inspect
import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import KEY, TRAPS, bodies, body_saying
from tests.rules.credentials import CREDENTIALS, NAMES
from tests.rules.pictures import png
from tutorial.formats import read
from tutorial.formats.platforms import SDK_VERSION
from tutorial.formats.write import sdk, to_curl, to_json, to_pytest, to_python, to_typescript
from tutorial.rules import check

HEADERS = {"anthropic-beta": "one,two", "anthropic-version": "2023-06-01"}
WRITERS = [to_json, to_python, to_typescript, to_curl, lambda request: to_pytest([request])]
TRICKY = {"headers": HEADERS, "body": body_saying(" ".join(TRAPS))}


@settings(max_examples=60)
@given(bodies, st.sampled_from(["claude-api", "foundry"]))
def test_whatever_is_written_reads_back_equal(body, platform):
    request = {"platform": platform, "headers": HEADERS, "body": body}
    for write in (to_json, to_python, to_typescript, to_curl):
        assert read(write(request, platform=platform)) == [request]
    assert read(to_pytest([request], platform=platform)) == [request]


def test_bare_json_stays_bare_unless_it_has_another_platform_to_name():
    for request in (body_saying(), body_saying()["messages"]):
        assert read(to_json(request)) == read(to_json(request, platform="claude-api")) == [request]
        assert read(to_json(request, platform="vertex")) == [{"platform": "vertex", "body": request}]


@pytest.mark.parametrize("write", [to_python, to_typescript])
def test_the_sdks_own_version_goes_unsaid_where_no_fault_depends_on_it(write):
    assert SDK_VERSION not in write({"headers": {"anthropic-version": SDK_VERSION}, "body": body_saying()})


@pytest.mark.parametrize("write", [to_python, to_typescript, to_curl])
@pytest.mark.parametrize(("platform", "version"), [("bedrock", "bedrock-2023-05-31"), ("vertex", "vertex-2023-10-16")])
def test_the_older_version_goes_in_the_body_under_the_platforms_name_for_it(write, platform, version):
    [request] = read(write({"headers": HEADERS, "body": body_saying()}, platform=platform))
    assert request["body"] == body_saying() | {"anthropic_version": version}
    assert (request["platform"], request["headers"]["anthropic-beta"]) == (platform, "one,two")


@pytest.mark.parametrize(
    ("model", "client", "host"),
    [
        ("global.anthropic.claude-opus-5-5", "AnthropicBedrock()", "bedrock-runtime"),
        ("anthropic.claude-opus-5-5", "AnthropicBedrockMantle()", "bedrock-mantle"),
    ],
)
def test_the_spelling_of_a_bedrock_model_picks_the_client(model, client, host):
    headers = HEADERS | {"anthropic-version": SDK_VERSION}
    request = {"platform": "bedrock", "headers": headers, "body": body_saying() | {"model": model, "stream": True}}
    assert client in to_python(request, platform="bedrock")
    assert client in to_typescript(request, platform="bedrock")
    assert host in to_curl(request, platform="bedrock")
    assert read(to_curl(request, platform="bedrock")) == [request]


@pytest.mark.parametrize("write", WRITERS)
def test_credentials_are_never_written(write):
    body = body_saying() | {"mcp_servers": [{"name": "shop", "authorization_token": KEY}]}
    assert KEY not in write({"headers": {"X-Api-Key": KEY, "authorization": KEY}, "body": body})


@pytest.mark.parametrize("write", [to_python, to_typescript])
def test_long_prose_is_wrapped(write):
    assert max(map(len, write(body_saying("Answer briefly. " * 40)).splitlines())) <= 80


def test_our_keywords_and_version_are_the_sdks():
    anthropic = pytest.importorskip("anthropic")
    client = anthropic.Anthropic(api_key="none", base_url="http://127.0.0.1:1")
    assert client.default_headers["anthropic-version"] == SDK_VERSION
    assert inspect.signature(client.messages.create).parameters.keys() >= sdk.FIELDS
    assert inspect.signature(client.beta.messages.create).parameters.keys() >= sdk.FIELDS | sdk.BETA_FIELDS


def test_the_python_program_sends_the_request_and_prints_only_text(monkeypatch, capsys):
    anthropic, httpx = pytest.importorskip("anthropic"), pytest.importorskip("httpx2")
    sent = []

    def answer(request):
        sent.append(request)
        content = [{"type": "thinking", "thinking": "hm", "signature": "s"}, {"type": "text", "text": "Yes."}]
        return httpx.Response(200, json={"type": "message", "content": content})

    transport = httpx.Client(transport=httpx.MockTransport(answer))
    client = anthropic.Anthropic(api_key="none", base_url="http://127.0.0.1:1", http_client=transport)
    monkeypatch.setattr(anthropic, "Anthropic", lambda: client)
    body = TRICKY["body"] | {"max_tokens": 64000, "temperature": 1}
    exec(to_python({"headers": HEADERS, "body": body}), {})
    assert json.loads(sent[0].content) == body
    assert {name: sent[0].headers[name] for name in HEADERS} == HEADERS
    assert capsys.readouterr().out == "Yes.\n"


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_shell_hands_curl_the_body_untouched():
    script = "curl() { cat; }\n" + to_curl(TRICKY | {"headers": {"anthropic-beta": "'; echo $(id) '"}})
    assert json.loads(subprocess.check_output(["sh"], input=script.encode())) == TRICKY["body"]


@pytest.mark.parametrize(("last_role", "status"), [("user", 0), ("narrator", 1)])
def test_the_exported_test_runs_as_it_is(tmp_path, last_role, status):
    body = {"model": "claude-opus-5-5", "max_tokens": 9, "messages": [{"role": last_role, "content": TRAPS[3]}]}
    (tmp_path / "test_exported.py").write_text(to_pytest([body]), encoding="utf-8")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == status, run.stdout


@pytest.mark.parametrize("write", WRITERS)
def test_a_credential_in_any_text_is_masked(write):
    for context, secret in CREDENTIALS:
        [body] = read(write(body_saying(json.dumps({"output": "Found:\n" + context.format(secret)}))))
        assert secret[-6:] not in json.dumps(body), context


@pytest.mark.parametrize(
    ("url", "written"),
    [
        ("https://tools.example/api/v1/mcp", "https://tools.example/api/v1/mcp"),
        ("https://tools.example/s/Zm9v/run", "https://tools.example/s/MASKED_1/run"),
        ("https://tools.example/sse?t=plum&Zm9v==#otter", "https://tools.example/sse?t=MASKED_1&MASKED_2#MASKED_3"),
        ("https://plum@tools.example:8443", "https://MASKED_1@tools.example:8443"),
    ],
)
def test_an_mcp_servers_address_keeps_only_its_host_and_plain_words(url, written):
    [body] = read(to_json(body_saying() | {"mcp_servers": [{"url": url, "authorization_token": "plum"}]}))
    assert body["mcp_servers"] == [{"url": written, "authorization_token": "YOUR_MCP_TOKEN"}]


def test_a_field_that_names_a_credential_is_masked_whole_and_only_once():
    body = body_saying()
    body["messages"][1]["content"][0]["input"] = {"db_password": "a plum", "pin_secret": 4417, KEY: 1, "key": "size"}
    [masked] = read(to_json(body))
    expected = {"db_password": "MASKED_1", "pin_secret": "MASKED_2", "MASKED_3": 1, "key": "size"}
    assert masked["messages"][1]["content"][0]["input"] == expected
    assert read(to_json(masked)) == [masked]


def test_a_value_is_masked_when_the_field_beside_it_names_a_credential():
    body = body_saying("curl -u bob:pw https://a.example")
    pairs = [
        {"name": "DB_PASSWORD", "value": "a plum"},
        {"Value": "otter", "Key": "token"},
        {"name": "a", "value": "pear"},
    ]
    body["messages"][1]["content"][0]["input"] = {"env": pairs}
    written = to_json(body)
    assert [text for text in ("bob:pw", "a plum", "otter", "DB_PASSWORD", "pear") if text in written] == [
        "DB_PASSWORD",
        "pear",
    ]


def test_masking_leaves_a_valid_request_valid():
    tools = [{"name": name, "input_schema": {"type": "object"}} for name in (*NAMES, KEY, KEY + "2")]
    image = {"type": "base64", "media_type": "image/png", "data": png(8, 8) + "/AIza" + "A" * 63}
    body = body_saying() | {"tools": tools}
    body["messages"][0]["content"] = [{"type": "image", "source": image}]
    [masked] = read(to_json(body))
    assert [tool["name"] for tool in masked["tools"]] == [*NAMES, "MASKED_1", "MASKED_2"]
    assert masked["messages"] == body["messages"]
    assert check([masked]).requests[0].verdict == "accepted"
