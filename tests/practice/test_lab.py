import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import Request

import anthropic
import pytest

from tests.server import open_url
from tutorial.builder.draft import Draft
from tutorial.practice.lab import BUGS, agent_source
from tutorial.rules import check


def run_agent(sdk, bugs):
    source, names = agent_source(), {"__name__": "agent"}
    for bug in bugs:
        assert source.count(bug.before) == 1
        source = source.replace(bug.before, bug.after)
    exec(source, names)
    names["run"](sdk)


def found_in_the_timeline(practice_url):
    with open_url(f"{practice_url}/calls") as response:
        reports = check(Draft.unpack(json.load(response)["draft"]).requests).requests
    return [finding.rule for report in reports for finding in report.findings]


def cache_reads(output):
    return [int(count) for count in re.findall(r"(\d+) tokens read", output)]


@pytest.mark.parametrize(
    ("repaired", "error"), [(0, "role 'system' must follow a 'user' message"), (1, "bound to a different conversation")]
)
def test_the_first_two_bugs_each_end_the_second_call(sdk, practice_url, capsys, repaired, error):
    with pytest.raises(anthropic.BadRequestError, match=error):
        run_agent(sdk, BUGS[:repaired])
    assert cache_reads(capsys.readouterr().out) == [0]
    assert BUGS[repaired].rule in found_in_the_timeline(practice_url)


def test_the_third_bug_silently_loses_the_cache(sdk, practice_url, capsys):
    run_agent(sdk, BUGS[:2])
    assert cache_reads(capsys.readouterr().out) == [0, 0, 0, 0]
    assert found_in_the_timeline(practice_url) == [BUGS[2].rule] * 3


def test_the_repaired_agent_runs_clean(sdk, practice_url, capsys):
    run_agent(sdk, BUGS)
    output = capsys.readouterr().out
    first, second, third, fourth = cache_reads(output)
    assert 0 == first < second < third < fourth
    assert "Call 4: end_turn" in output
    assert found_in_the_timeline(practice_url) == []


def test_the_downloaded_agent_runs_as_the_page_says(server, practice_url, tmp_path):
    (tmp_path / "agent.py").write_bytes(open_url(f"{server.url}/en/lab/agent.py").read())
    run = subprocess.run([sys.executable, "agent.py", practice_url], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout[:16]) == (1, "Call 1: tool_use")
    assert "role 'system' must follow a 'user' message" in run.stderr


@pytest.mark.parametrize(
    "arguments", [[], [""], ["http://127.0.0.1:8000"], ["https://api.anthropic.com/api/practice/a"]], ids=repr
)
def test_the_agent_makes_no_client_without_a_practice_url(monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["agent.py", *arguments])
    monkeypatch.setattr(anthropic, "Anthropic", type(None))  # it takes no arguments, so no call can be made
    with pytest.raises(SystemExit, match="practice base URL"):
        exec(agent_source(), {"__name__": "__main__"})


@pytest.mark.parametrize(("lang", "title"), [("en", "Lab: repair an agent"), ("it", "Lab: correggi un agente")])
def test_the_lab_page_leads_to_the_agent_and_each_rule(visitor, lang, title):
    page = visitor().get(f"/{lang}/lab/").text
    assert f"<h1>{title}</h1>" in page
    assert f'href="/{lang}/lab/agent.py"' in page
    assert re.findall(rf'href="/{lang}/rules/([\w-]+)/"', page) == [bug.rule for bug in BUGS]


def test_the_manuals_commands_get_a_url_and_run_the_agent_on_it(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    manual = (Path(__file__).parents[2] / "docs" / "practice.md").read_text(encoding="utf-8")
    commands = [shlex.split(line, comments=True) for line in re.findall(r"```sh\n(.*)", manual)]
    (_curl, _option, method, address), (_python, *arguments, _placeholder) = commands[:2]
    with open_url(Request(server.url + urlsplit(address).path, method=method)) as response:
        base_url = json.load(response)["base_url"]
    run = subprocess.run([sys.executable, *arguments, base_url], capture_output=True, text=True)
    assert run.stdout.startswith("Call 1: tool_use")
    assert "role 'system' must follow" in run.stderr
