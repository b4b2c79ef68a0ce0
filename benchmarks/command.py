"""`midturn check` from start to end on a small file, beside `promptcachelint lint` on the same file.

Run: python -m benchmarks.command [--peer PATH_TO_PROMPTCACHELINT]
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REQUEST = {
    "model": "claude-opus-5-5",
    "max_tokens": 512,
    "system": [{"type": "text", "text": "You answer for a bookshop.", "cache_control": {"type": "ephemeral"}}],
    "messages": [
        {"role": "user", "content": "Are you open on Sunday?"},
        {"role": "system", "content": "The shop closes at noon today."},
        {"role": "user", "content": "And today?"},
    ],
}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str]) -> tuple[float, float]:
    """Wall and CPU seconds of one run."""
    wall, cpu = time.perf_counter(), children_cpu()
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode not in (0, 1) or "Traceback" in run.stderr:
        sys.exit(f"{command[0]} failed:\n{run.stderr}")
    return time.perf_counter() - wall, children_cpu() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    installed = shutil.which("promptcachelint", path=Path(sys.executable).parent)
    parser.add_argument("--peer", default=installed, help="pip install promptcachelint")
    parser.add_argument("--rounds", type=int, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Both run from bytecode, as installed packages do.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        file = Path(folder, "request.json")
        file.write_text(json.dumps(REQUEST, indent=2), encoding="utf-8")
        commands = {
            "python -c pass": [sys.executable, "-c", "pass"],
            "midturn check": [str(Path(sys.executable).with_name("midturn")), "check", str(file)],
        }
        if args.peer:
            commands["promptcachelint lint"] = [args.peer, "lint", "--provider", "anthropic", str(file)]
        else:
            print("The peer is left out. Install it with `pip install promptcachelint`.")
        # Taking turns spreads the machine's noise over all of them.
        rounds = [[timed(command) for command in commands.values()] for _ in range(args.rounds)]
    print(f"{f'best of {args.rounds}':<22}{'wall ms':>9}{'CPU ms':>9}")
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu = (1000 * min(column) for column in zip(*runs, strict=True))
        print(f"{name:<22}{wall:>9.1f}{cpu:>9.1f}")


if __name__ == "__main__":
    main()
