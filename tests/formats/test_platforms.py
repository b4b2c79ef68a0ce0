"""An input that says where it was sent is checked for that platform, and one that may have gone anywhere is not."""

import json

import pytest

from tests.notation import conversation
from tutorial.cli import main
from tutorial.formats import read
from tutorial.rules import check, fix
from tutorial.testing import assert_conversation

CALL = "client.messages.create(messages=[])"
# Only Bedrock refuses it.
[DIAGNOSED] = conversation(diagnostics={"previous_message_id": None})


def curl(url):
    return f"""curl "{url}" -d '{{"messages": []}}'"""


@pytest.mark.parametrize(
    ("source", "platform"),
    [
        (f"client = AsyncAnthropicVertex(region=r)\n{CALL}", "vertex"),
        (f"const client = new AnthropicBedrockMantle();\n{CALL}", "bedrock"),
        (f"client = anthropic.Anthropic()\n{CALL}", "claude-api"),
        (f"client = anthropic.Anthropic(base_url=gateway)\n{CALL}", None),
        (f"client = AnthropicAWS()\n{CALL}", None),
        (f"client = AnthropicVertex() if on_google else Anthropic()\n{CALL}", None),
        (f'# AnthropicVertex()\nprint("AnthropicBedrock()")\n{CALL}', None),
        (curl("https://europe-west1-aiplatform.googleapis.com/v1/x"), "vertex"),
        (curl("https://gateway.example/api.anthropic.com/v1/messages"), None),
        (curl("https://api.anthropic.com.example/v1/messages"), None),
        ('{"platform": "foundry", "request": {"messages": []}}', "foundry"),
        ('{"platform": "ios", "body": {"messages": []}}', None),
        ('{"platform": ["vertex"], "body": {"messages": []}}', None),
    ],
)
def test_the_platform_is_read_only_from_evidence(source, platform):
    [request] = read(source)
    assert request.get("platform") == platform


def test_each_request_is_checked_for_its_own_platform_unless_one_is_asked_for():
    log = [DIAGNOSED | {"platform": "bedrock"}, DIAGNOSED, DIAGNOSED | {"platform": "bedrock"}]
    assert [each.verdict for each in check(log).requests] == ["rejected", "accepted", "rejected"]
    assert {each.verdict for each in check(log, platform="claude-api").requests} == {"accepted"}
    with pytest.raises(AssertionError, match="parameter-unsupported"):
        assert_conversation(log)


@pytest.mark.django_db
def test_the_command_and_the_http_endpoint_follow_the_input(tmp_path, client):
    file = tmp_path / "shared.jsonl"
    file.write_text(json.dumps(DIAGNOSED | {"platform": "bedrock"}))
    assert (main(["check", str(file)]), main(["check", "--platform", "claude-api", str(file)])) == (1, 0)
    assert client.post("/api/check", file.read_text(), "text/plain")["Midturn-Passed"] == "false"


def test_a_repair_is_proved_on_the_named_platform_and_goes_on_naming_it(tmp_path, capsys):
    [request] = conversation(platform="bedrock", messages=["user: One", "system: Two", "system: Three"])
    file = tmp_path / "request.json"
    file.write_text(json.dumps(request | {"platform": "bedrock"}))
    assert [each.rule for each in fix(read(file.read_text())).applied] == ["adjacent-system-on-bedrock"]
    main(["fix", str(file)])
    assert json.loads(capsys.readouterr().out)["platform"] == "bedrock"
