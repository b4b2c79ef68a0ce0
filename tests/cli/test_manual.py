"""docs/checker.md shows what the product does."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.samples import INVALID_THINKING
from tutorial.formats import errors
from tutorial.rules import check

MANUAL = (Path(__file__).parents[2] / "docs" / "checker.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def _beside_the_sample_request(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    Path("request.json").write_text(blocks("json")[0], encoding="utf-8")


@pytest.mark.skipif(not (shutil.which("sh") and shutil.which("curl")), reason="needs a POSIX shell and curl")
@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:17])
def test_the_commands_print_what_is_shown(block, request):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        if command.startswith("curl"):
            command = command.replace("http://127.0.0.1:8000", request.getfixturevalue("live_server").url)
        printed = subprocess.run(["sh", "-c", command], capture_output=True, encoding="utf-8").stdout
        assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), doctest.ELLIPSIS), printed


@pytest.mark.parametrize("block", blocks("python"), ids=lambda block: block[:20])
def test_the_python_runs_with_its_assertions(block):
    names = {}
    exec(block, names)
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()


def test_every_json_field_is_described():
    fields = set(re.findall(r'"(\w+)":', json.dumps(check(INVALID_THINKING).to_dict())))
    assert {field for field in fields if not re.search(rf"[`.]{field}[`.\[]", MANUAL)} == set()


def test_the_limits_are_the_readers():
    for limit in (errors.DOCUMENT_LIMIT, errors.CODE_LIMIT):
        assert f"| {limit // errors.MEGABYTE} MB |" in MANUAL
    assert f"| {errors.DEPTH_LIMIT} levels |" in MANUAL
