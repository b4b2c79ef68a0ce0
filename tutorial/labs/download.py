"""A learner's code, with what it takes to use it at work: a test, and an agent that runs it with the official SDK."""

import json
from pathlib import Path

from tutorial.labs.scenarios import usual_start
from tutorial.labs.suite import SUFFIXES, Suite

_TEST = '''\
"""Run `pytest` with the Python that Midturn is installed in. It needs no key and no network{node}."""

{imports}


def test_{name}():
    {call}
'''


def files(suite: Suite, language: str, code: str) -> dict[str, str]:
    """By file name. A gateway comes with a builder that plays its caller."""
    suffix = SUFFIXES[language]
    name = "gateway" if suite.gateway else "builder"
    found = {f"{name}.{suffix}": code, f"test_{name}.py": _test(suite, name, suffix)}
    if suite.gateway:
        found[f"builder.{suffix}"] = _stock(f"caller.{suffix}")
    found[f"agent.{suffix}"] = _stock(f"agent.{suffix}")
    found["start.json"] = json.dumps(usual_start() | suite.start, indent=2, ensure_ascii=False) + "\n"
    if language == "typescript":
        found["package.json"] = _stock("package.json")
    return found


def _stock(name: str) -> str:
    return (Path(__file__).with_name("downloads") / f"{name}.txt").read_text(encoding="utf-8")


def _test(suite: Suite, name: str, suffix: str) -> str:
    assertion = f"from tutorial.testing import assert_{name}"
    if suffix == "py":
        imports, arguments = [f"from {name} import {suite.entry}", assertion], [suite.entry]
    else:
        imports, arguments = ["from pathlib import Path", "", assertion], [f'Path(__file__).with_name("{name}.ts")']
    if not suite.gateway:
        arguments.append("betas=[]")
        if "redacted_thinking" in suite.features:
            arguments.append("redacted=True")
        if suite.start:
            arguments.append(f"start={suite.start!r}")
    call = f"assert_{name}({', '.join(arguments)})"
    return _TEST.format(node="" if suffix == "py" else ", only Node", imports="\n".join(imports), name=name, call=call)
