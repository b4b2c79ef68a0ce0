"""The recipe of docs/logs.md, with the real mitmdump in front of a practice URL. `.ci/run` installs it."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import anthropic
import pytest

from tests.recordings import KEY, RESULT, request
from tests.server import free_port, open_url
from tutorial.cli import main

MITMDUMP = os.environ.get("MITMDUMP") or shutil.which("mitmdump")
MANUAL = (Path(__file__).parents[2] / "docs" / "logs.md").read_text(encoding="utf-8")

pytestmark = pytest.mark.skipif(not MITMDUMP, reason="needs mitmdump on PATH, or MITMDUMP")


@contextmanager
def recording(upstream, folder):
    port = free_port()
    recipe = re.search(r"^mitmdump (.*)", MANUAL, re.MULTILINE)[1]
    words = shlex.split(recipe.replace("8080", str(port)).replace("https://api.anthropic.com", upstream))
    assert words[:2] == ["--mode", f"reverse:{upstream}"]
    command = [MITMDUMP, *words, "--set", f"confdir={folder / 'mitmproxy'}"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONPATH": ""}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "listening" in process.stdout.readline()
            yield f"http://127.0.0.1:{port}"
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=60)


def test_what_mitmdump_records_is_checked_with_its_answers(server, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with open_url(f"{server.url}/api/practice", b"") as created:
        path = urlsplit(json.load(created)["base_url"]).path
    with recording(server.url, tmp_path) as proxy:
        client = anthropic.Anthropic(base_url=proxy + path, api_key=KEY, max_retries=0)
        client.messages.count_tokens(model="claude-opus-5-6", messages=request()["messages"])
        with client.messages.stream(**request()) as stream:
            content = stream.get_final_message().content
        calls = [RESULT["content"][0] | {"tool_use_id": block.id} for block in content if block.type == "tool_use"]
        later = {"role": "assistant", "content": content}, {"role": "user", "content": calls or "Thanks."}
        client.messages.create(**request(*later))
        with pytest.raises(anthropic.BadRequestError):
            client.messages.create(**request(*later, day="Tuesday"))

    assert KEY in (tmp_path / "calls.har").read_text()
    assert main(["check", "--format", "json", str(tmp_path / "calls.har")]) == 1
    printed = "".join(capsys.readouterr())
    results = json.loads(printed)["requests"]
    assert KEY not in printed
    assert [each["recorded"]["status"] for each in results] == [200, 200, 400]
    assert [each["recorded"]["predicted"]["verdict"] for each in results] == ["accepted", "accepted", "rejected"]
    assert [each["cache"]["is_recorded"] for each in results] == [True, True, False]
