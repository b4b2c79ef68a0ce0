"""The official SDKs' tool runners, which use a thread unless told otherwise, against a running server."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.request import Request

import anthropic
import pytest

from tests.practice.agents import opening
from tests.programs import give_up
from tests.server import open_url
from tutorial.formats import read
from tutorial.testing import assert_conversation

RUNNER = Path(__file__).with_name("runner.mjs")
INSTALLED = RUNNER.parents[2] / ".ci/javascript/node_modules/@anthropic-ai/sdk"


def in_python(url, stream, between=lambda: None):
    called = []

    @anthropic.beta_tool
    def read_file(path: str) -> str:
        """Read a file."""
        called.append("read_file")
        return "Done."

    @anthropic.beta_tool
    def run_tests(path: str) -> str:
        """Run the tests."""
        called.append("run_tests")
        between()
        return "Done."

    with anthropic.Anthropic(base_url=url, api_key="practice", default_headers={"Connection": "close"}) as client:
        steps = client.beta.messages.tool_runner(**opening(tools=[read_file, run_tests]), stream=stream)
        replies = [(step.get_final_message() if stream else step).to_dict() for step in steps]
    return {"called": called, "replies": replies}


def in_typescript(url, stream):
    if not (node := shutil.which("node")) or not INSTALLED.is_dir():
        give_up("This test needs Node and the SDK that .ci/javascript/check installs.")
    command = [node, RUNNER, url, json.dumps(opening(stream=stream))]
    done = subprocess.run(command, env={}, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def calls_of(url):
    with open_url(f"{url}/calls") as response:
        return read(response.read().decode())


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("run", [in_python, in_typescript])
def test_the_runner_finishes_a_two_tool_task_with_its_cache_read(practice_url, run, stream):
    done = run(practice_url, stream)
    assert done["called"] == ["read_file", "run_tests"]
    assert [reply["stop_reason"] for reply in done["replies"]] == ["tool_use", "tool_use", "end_turn"]
    reads = [reply["usage"]["cache_read_input_tokens"] for reply in done["replies"]]
    assert 0 == reads[0] < reads[1] < reads[2]
    calls = calls_of(practice_url)
    assert [call["body"]["thread"]["type"] for call in calls] == ["create", "continue", "continue"]
    assert [each.cache.read_tokens for each in assert_conversation(calls, strict=True).requests] == reads


def test_the_runner_creates_its_thread_again_after_the_calls_are_cleared(practice_url):
    done = in_python(practice_url, False, lambda: open_url(Request(f"{practice_url}/calls", method="DELETE")).close())
    assert done["replies"][-1]["stop_reason"] == "end_turn"
    assert [(call["status"], call["body"]["thread"]["type"]) for call in calls_of(practice_url)] == [
        (404, "continue"),
        (200, "create"),
    ]
