"""Run every benchmark, each in a process of its own: python -m benchmarks. Exits 1 if one misses a target."""

import subprocess
import sys

missed = []
for name in ("checker", "masking", "repairs", "command", "sandbox", "practice", "pages", "labs", "room"):
    print(f"\n== {name}", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
        missed.append(name)
sys.exit(f"\nMissed: {', '.join(missed)}" if missed else 0)
