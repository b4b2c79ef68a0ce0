"""Play scenarios to TypeScript or JavaScript under Node, with the runner and the compiler that the browser uses."""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tutorial.folders import CONTENT_DIR
from tutorial.rules.values import Json, JsonObject

_STATIC = CONTENT_DIR / "static"
_FILES = (
    Path(__file__).with_name("node.mjs"),
    _STATIC / "js/labs/runner.mjs",
    _STATIC / "vendor/sucrase/sucrase.min.mjs",
)


class NodeError(RuntimeError):
    pass


@contextmanager
def node_runner(file: Path) -> Iterator[Callable[[str, JsonObject], Json]]:
    """Yields a function from code and a job to the outcomes. The code's imports are found from `file`."""
    node = shutil.which("node")
    if node is None:
        raise NodeError("TypeScript needs Node 18 or later on PATH.")
    process = subprocess.Popen([node, *_FILES, file.resolve()], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def run(code: str, job: JsonObject) -> Json:
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(json.dumps([code, json.dumps(job)]).encode() + b"\n")
            process.stdin.flush()
        if answer := process.stdout.readline():
            return json.loads(answer)
        raise NodeError(f"Node stopped while it ran {file.name}. Its own message is on standard error.")

    with process:
        try:
            yield run
        finally:
            process.kill()
