import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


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


def test_every_dependency_is_pinned():
    pinned = names(line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line)
    assert names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"]) <= pinned
