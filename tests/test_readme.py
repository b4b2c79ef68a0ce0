"""The README's commands run, and the manual's links and settings are real."""

import re
import shlex
from pathlib import Path

import pytest

from tutorial.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
README = PAGES[0].read_text(encoding="utf-8")


def test_the_readmes_commands_find_repair_and_explain_a_misplaced_message(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("log.jsonl").write_text(
        '{"model": "claude-opus-5-5", "max_tokens": 9, "messages": [{"role": "user", "content": "Hello."}, '
        '{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Well?"}]}\n'
    )
    outcomes = {}
    for line in re.findall(r"^midturn (.*)", README, re.MULTILINE):
        words = shlex.split(line, comments=True)
        outcomes[words[0]] = main(words), "system-before-user" in "".join(capsys.readouterr())
    assert outcomes == {"check": (1, True), "fix": (0, True), "explain": (0, True)}


@pytest.mark.parametrize("document", PAGES, ids=lambda document: document.name)
def test_every_link_leads_to_a_file(document):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", document.read_text(encoding="utf-8"))
    assert [target for target in targets if not (document.parent / target).exists()] == []


def test_the_readme_lists_every_page_of_the_manual():
    assert [document.name for document in PAGES[1:] if f"(docs/{document.name})" not in README] == []


def test_the_deployment_page_lists_every_setting():
    source = "".join((ROOT / "tutorial" / name).read_text() for name in ("settings.py", "site/environment.py"))
    read = set(re.findall(r'(?:environ\.get|whole_number)\("(\w+)"', source))
    read -= {"MIDTURN_HOST"}  # set by `serve --host`
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)) == read
