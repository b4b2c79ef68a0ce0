#!/usr/bin/env python3
"""Run Midturn from a checkout: no argument serves, `test` runs pytest, the rest is Django's.

The first run builds `.venv` from `requirements.txt`, so this file imports only the standard library.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "requirements.txt"
INSTALLED = VENV / "installed-requirements.txt"
OLDEST_PYTHON = (3, 11)


def build_environment() -> None:
    try:
        import ensurepip  # noqa: F401  (Debian ships `venv` without it)
        import venv
    except ImportError:
        sys.exit("Python's venv module is missing: install it (Debian and Ubuntu: sudo apt install python3-venv).")
    print(f"Installing Midturn's dependencies into {VENV}. This happens once.", file=sys.stderr, flush=True)
    if Path(sys.prefix).resolve() != VENV.resolve():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for what in (["-r", str(REQUIREMENTS)], ["--no-deps", "--no-build-isolation", "--editable", str(ROOT)]):
        if subprocess.call(pip + what):
            sys.exit("The install failed: correct what pip reports above (often the network) and run this again.")
    INSTALLED.write_bytes(REQUIREMENTS.read_bytes())


def module_for(arguments: "list[str]") -> "list[str]":
    if not arguments or arguments[0].startswith("-"):
        return ["tutorial.cli", "serve", *arguments]
    if arguments[0] == "serve":
        return ["tutorial.cli", *arguments]
    if arguments[0] == "test":
        os.chdir(ROOT)
        return ["pytest", *arguments[1:]]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorial.settings")
    return ["django", *arguments]


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Midturn needs Python 3.11 or later: run this with a newer python3.")
    if not (PYTHON.exists() and INSTALLED.exists() and INSTALLED.read_bytes() == REQUIREMENTS.read_bytes()):
        build_environment()
    command = [str(PYTHON), "-m", *module_for(sys.argv[1:])]
    if os.name == "nt":  # There `exec` detaches the program from the console.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
