"""Inside Pyodide: loads a learner's code and hands it to the runner. Values cross to JavaScript as JSON."""

import dataclasses  # noqa: F401  (slow to import, and so kept in the snapshot)
import io
import json
import linecache
import sys
import traceback
import types
import typing  # noqa: F401
from collections.abc import Callable

import runner

FILE = "builder.py"
_target: object = None


class _Output(io.TextIOBase):
    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def write(self, text: str) -> int:
        self._show(text)
        return len(text)


def print_with(show: Callable[[str], None]) -> None:
    sys.stdout = sys.stderr = _Output(show)
    sys.stdin = io.StringIO()


def load(code: str, entry: str) -> str:
    """Null, or why the code cannot be run."""
    global _target
    module = sys.modules["builder"] = types.ModuleType("builder")  # dataclasses look their module up
    linecache.cache[FILE] = (len(code), None, code.splitlines(keepends=True), FILE)
    try:
        exec(compile(code, FILE, "exec"), vars(module))
    except BaseException as error:
        return json.dumps({"kind": "error", "name": type(error).__name__, **_described(error)})
    _target = getattr(module, entry, None)
    return json.dumps(None if callable(_target) else {"kind": "missing"})


def run(scenario: str) -> str:
    return json.dumps(runner.run(_target, [json.loads(scenario)], FILE)[0])


def _described(error: BaseException) -> dict[str, object]:
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return {"message": error.msg, "line": error.lineno}
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE]
    return {"message": str(error), "line": lines[-1] if lines else None}
