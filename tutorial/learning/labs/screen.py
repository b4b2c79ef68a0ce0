"""What a lab's page hands to its script, and the solution as a diff."""

import difflib
import json
from collections.abc import Mapping
from functools import cache

from django.conf import settings
from django.urls import reverse
from markupsafe import Markup

from tutorial.course import Lab
from tutorial.labs import runner_source
from tutorial.labs.suite import SYNTAXES
from tutorial.site.jinja import static

PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
RUNTIMES = {
    "python": ("js/labs/worker.js", *(f"vendor/pyodide/{name}.gz" for name in PYODIDE)),
    "typescript": ("js/labs/worker.js", "js/labs/runner.mjs", "vendor/sucrase/sucrase.min.mjs"),
}


def syntaxes(lab: Lab) -> dict[str, str]:
    """The names of its programming languages. A team's lab may have one only."""
    return {syntax: name for syntax, name in SYNTAXES.items() if syntax in lab.starter}


def setup(lab: Lab, passed: Mapping[str, str], room: str = "", again: bool = False) -> Markup:
    """JSON for a script element. `passed` is the code for a device that has no draft. A new try has its own drafts."""
    versions = {
        syntax: {"name": name, "starter": lab.starter[syntax], "passed": passed.get(syntax), "parts": _parts(syntax)}
        for syntax, name in syntaxes(lab).items()
    }
    whole = {"lab": f"{lab.id}?again" if again else lab.id, "room": room, "versions": versions}
    return Markup(json.dumps(whole).replace("<", "\\u003c"))


def solution_diff(lab: Lab, syntax: str) -> list[tuple[str, str]]:
    """From the starter. Each line has its sign: "+", "-", " ", or "@" for lines that are left out."""
    lines = difflib.unified_diff(lab.starter[syntax].splitlines(), lab.solution[syntax].splitlines(), lineterm="")
    return [(line[0], line[1:]) for line in list(lines)[3:]]


@cache
def _parts(syntax: str) -> dict[str, object]:
    downloads = [
        {"name": path.rpartition("/")[2].removesuffix(".gz"), "url": static(path), "bytes": _unpacked_size(path)}
        for path in RUNTIMES[syntax]
    ]
    texts = {"runner.py": runner_source()} if syntax == "python" else {}
    return {"gate": reverse("lab_worker"), "downloads": downloads, "texts": texts}


def _unpacked_size(path: str) -> int:
    """What the progress bar counts up to. A gzip file ends with that number."""
    file = settings.STATIC_ROOT / path
    if file.suffix != ".gz":
        return file.stat().st_size
    with file.open("rb") as packed:
        packed.seek(-4, 2)
        return int.from_bytes(packed.read(), "little")
