#!/usr/bin/env python3
"""Run Midturn from a checkout: no argument serves, `test` runs pytest, the rest is Django's.

The first run builds `.venv` from `requirements.txt`, so this file imports only the standard library.
The first `test` adds `tests/requirements.txt`.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "requirements.txt"
TEST_REQUIREMENTS = ROOT / "tests" / "requirements.txt"
INSTALLED = VENV / "installed-requirements.txt"
OLDEST_PYTHON = (3, 11)


def pins(*lists: Path) -> "set[str]":
    lines = (line.strip() for path in lists for line in path.read_text(encoding="utf-8").splitlines())
    return {line for line in lines if line and not line.startswith("#")}


def install(lists: "list[Path]") -> None:
    try:
        import ensurepip  # noqa: F401  (Debian ships `venv` without it)
        import venv
    except ImportError:
        sys.exit("Python's venv module is missing: install it (Debian and Ubuntu: sudo apt install python3-venv).")
    what = "test tools" if TEST_REQUIREMENTS in lists else "dependencies"
    print(f"Installing Midturn's {what} into {VENV}. This happens once.", file=sys.stderr, flush=True)
    if Path(sys.prefix).resolve() != VENV.resolve():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    packages = [f"--requirement={path}" for path in lists]
    for options in (packages, ["--no-deps", "--no-build-isolation", "--editable", str(ROOT)]):
        if subprocess.call(pip + options):
            sys.exit("The install failed: correct what pip reports above (often the network) and run this again.")
    INSTALLED.write_text("\n".join(sorted(pins(*lists))), encoding="utf-8")


def module_for(arguments: "list[str]") -> "list[str]":
    if not arguments or arguments[0].startswith("-"):
        return ["tutorial.cli", "serve", *arguments]
    if arguments[0] == "serve":
        return ["tutorial.cli", *arguments]
    if arguments[0] == "test":
        os.chdir(ROOT)
        return ["pytest", "--numprocesses=auto", "--dist=worksteal", *arguments[1:]]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorial.settings")
    return ["django", *arguments]


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Midturn needs Python 3.11 or later: run this with a newer python3.")
    lists = [REQUIREMENTS, TEST_REQUIREMENTS] if sys.argv[1:2] == ["test"] else [REQUIREMENTS]
    if not (PYTHON.exists() and INSTALLED.exists() and pins(*lists) <= pins(INSTALLED)):
        install(lists)
    command = [str(PYTHON), "-m", *module_for(sys.argv[1:])]
    if os.name == "nt":  # There `exec` detaches the program from the console.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
