import ast
import json
import re
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import manage

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
SERVING, TESTING, CI = "requirements.txt", "tests/requirements.txt", ".ci/requirements.txt"


def names(requirements):
    return {re.match(r"[\w.-]+", each)[0].lower().replace("_", "-") for each in requirements}


def test_the_installed_package_declares_all_that_it_imports():
    # The lab's agent is a file for learners to download and run with their own SDK.
    sources = [path.read_text() for path in (ROOT / "tutorial").rglob("*.py") if path.name != "agent.py"]
    nodes = [node for text in sources for node in ast.walk(ast.parse(text))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported = {module.partition(".")[0] for module in modules}
    providers = packages_distributions()
    needed = names(providers[name][0] for name in imported & set(providers) - {"tutorial", *sys.stdlib_module_names})
    assert "django" in needed
    assert needed <= names(PROJECT["dependencies"])


def pins(name):
    return manage.pins(ROOT / name)


@pytest.mark.parametrize(("name", "extras"), [(SERVING, ["checkout"]), (TESTING, ["test"]), (CI, EXTRAS)])
def test_every_dependency_is_pinned(name, extras):
    wanted = PROJECT["dependencies"] + [each for extra in extras for each in EXTRAS[extra]]
    assert names(wanted) <= names(pin for pin in pins(name) if "==" in pin)


def test_the_lists_agree_on_every_version():
    assert pins(SERVING) <= pins(TESTING) <= pins(CI)


def test_of_the_test_tools_serving_brings_only_pytest():
    assert names(pins(SERVING)) & names(EXTRAS["test"]) == {"hatchling", "pytest", "pytest-django"}


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Run manage.py with a pip that does nothing, and return the lists that it was given."""
    monkeypatch.chdir(tmp_path)  # so that the folder is restored afterwards
    monkeypatch.setattr(manage, "PYTHON", tmp_path)
    monkeypatch.setattr(manage, "INSTALLED", tmp_path / "installed")
    monkeypatch.setattr(manage.os, "execv", lambda *_: None)
    monkeypatch.setattr(venv, "create", lambda *_, **__: None)

    def run(*arguments, status=0):
        words = []
        monkeypatch.setattr(subprocess, "call", lambda command: words.extend(command) or status)
        monkeypatch.setattr(sys, "argv", ["manage.py", *arguments])
        manage.main()
        return [name for name in (SERVING, TESTING, CI) if f"--requirement={ROOT / name}" in words]

    return run


def test_the_test_tools_wait_for_the_first_test_run_and_are_installed_once(installs):
    assert [installs(), installs(), installs("test")] == [[SERVING], [], [SERVING, TESTING]]
    assert [installs("test"), installs(), installs("test")] == [[], [], []]


def test_a_failed_install_of_the_test_tools_is_tried_again_and_does_not_stop_serving(installs):
    installs()
    with pytest.raises(SystemExit, match="The install failed"):
        installs("test", status=1)
    assert [installs(), installs("test")] == [[], [SERVING, TESTING]]


def test_an_older_environment_is_installed_again_only_for_a_pin_that_it_lacks(installs):
    manage.INSTALLED.write_text(f"# As 0.1.0 left it\n{(ROOT / TESTING).read_text()}")
    assert installs() == []
    manage.INSTALLED.write_text(manage.INSTALLED.read_text().replace("\ndjango==", "\ndjango==0."))
    assert installs() == [SERVING]


def test_the_javascript_tools_are_pinned_without_naming_a_registry():
    packages = json.loads((ROOT / ".ci/javascript/package-lock.json").read_text())["packages"]
    assert [name for name, entry in packages.items() if "resolved" in entry or "integrity" not in entry] == [""]
