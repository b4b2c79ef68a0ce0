"""A team's own builder or gateway, in this process or under Node."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Protocol

from tutorial.labs import runner
from tutorial.labs.events import METHODS
from tutorial.labs.node import node_runner
from tutorial.labs.outcomes import Raised
from tutorial.labs.story import method_name
from tutorial.rules.values import Json, JsonObject

_METHODS = frozenset(method for methods in METHODS.values() for method in methods)


class Subject(Protocol):
    language: str

    def methods(self, start: JsonObject) -> frozenset[str]:
        """The optional ones that it has. All of them if it cannot be made, which the first scenario then reports."""

    def run(self, job: JsonObject) -> Json: ...

    def exception(self, raised: Raised | None) -> BaseException | None:
        """The exception itself, for its traceback."""


@contextmanager
def subject(given: Callable[..., object] | os.PathLike[str]) -> Iterator[Subject]:
    if isinstance(given, os.PathLike):
        file = Path(given)
        code = file.read_text(encoding="utf-8-sig")
        with node_runner(file) as run:
            yield _UnderNode(code, run)
    elif callable(given):
        yield _InProcess(given)
    else:
        raise TypeError(f"Give a class, a function or the Path of a TypeScript file, not a {type(given).__name__}.")


class _InProcess:
    language = "python"

    def __init__(self, target: Callable[..., object]) -> None:
        self._target = target
        self._errors: list[BaseException] = []

    def methods(self, start: JsonObject) -> frozenset[str]:
        try:
            builder = self._target(deepcopy(start))
        except Exception:
            return _METHODS
        return frozenset(method for method in _METHODS if callable(getattr(builder, method, None)))

    def run(self, job: JsonObject) -> Json:
        self._errors.clear()
        return [runner.run(self._target, scenario, self._errors) for scenario in job["scenarios"]]

    def exception(self, raised: Raised | None) -> BaseException | None:
        alike = (
            error
            for error in self._errors
            if raised and type(error).__name__ == raised.name and str(error).startswith(raised.message)
        )
        return next(alike, None)


class _UnderNode:
    language = "typescript"

    def __init__(self, code: str, run: Callable[[str, JsonObject], Json]) -> None:
        self._code, self._run = code, run

    def methods(self, start: JsonObject) -> frozenset[str]:
        names = {method_name(method, self.language): method for method in _METHODS}
        return frozenset(names[name] for name in self.run({"entry": "Builder", "start": start, "methods": list(names)}))

    def run(self, job: JsonObject) -> Json:
        return self._run(self._code, job)

    def exception(self, raised: Raised | None) -> None:
        return None
