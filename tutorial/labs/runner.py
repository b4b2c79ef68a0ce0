"""Play scenarios to a builder written in Python. Pyodide runs this file alone, so it imports nothing of Midturn's.

`static/js/labs/runner.mjs` does the same for JavaScript.
"""

import json
import sys
import traceback
from types import ModuleType
from typing import Any

FILE = "builder.py"


def run_code(code: str, job: str) -> str:
    """Load a learner's code, and answer a job with its outcomes. Both are JSON."""
    given = json.loads(job)
    module = sys.modules["builder"] = ModuleType("builder")  # dataclasses look their module up
    try:
        exec(compile(code, FILE, "exec", dont_inherit=True), vars(module))
        target = getattr(module, given["entry"])
    except (Exception, SystemExit) as error:
        return json.dumps([{"requests": [], "error": _describe(error, None)} for _ in given["scenarios"]])
    return json.dumps([run(target, scenario) for scenario in given["scenarios"]])


def run(target: Any, scenario: dict[str, Any], errors: list[BaseException] | None = None) -> dict[str, Any]:
    """The requests that `target` makes in one scenario. What it raises is also added to `errors`."""
    outcome: dict[str, Any] = {"requests": []}
    number = None
    try:
        original = scenario.get("start")  # a gateway has none
        start = _copy(original)
        builder = target(start) if original else None
        for number, event in enumerate(scenario["events"]):
            method, args = event["method"], _copy(event["args"])
            if method in ("restart", "released"):
                saved = builder.save()  # type: ignore[union-attr]
                if not isinstance(saved, str):
                    raise TypeError(f"save() must return a string, not {type(saved).__name__}")
                original = event.get("start", original)
                start = _copy(original)
                builder = target(start)
                builder.load(saved)
            if method != "restart":
                returned = target(*args) if method == "forward" else getattr(builder, method)(*args)
                if method in ("request", "summary_request", "forward"):
                    outcome["requests"].append(_copy(returned))
            if start != original:
                outcome.setdefault("changed_start", number)
    except (Exception, SystemExit) as error:
        outcome["error"] = _describe(error, number)
        if errors is not None:
            errors.append(error)
    return outcome


def _copy(value: Any) -> Any:
    return json.loads(json.dumps(value, default=_dump, allow_nan=False))


def _dump(value: Any) -> Any:
    if hasattr(value, "model_dump"):  # one of the SDK's blocks
        return value.model_dump(mode="json", exclude_unset=True, by_alias=True)
    if hasattr(value, "keys"):
        return dict(value)
    raise TypeError(f"a request must be JSON, but this one holds a {type(value).__name__}")


def _describe(error: BaseException, event: int | None) -> dict[str, Any]:
    # `extract_tb` reads each frame's source, which takes too long after an endless recursion.
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILE]
    line, message = lines[-1] if lines else None, str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, message = error.lineno, error.msg
    return {"event": event, "name": type(error).__name__, "message": message[:500], "line": line}
