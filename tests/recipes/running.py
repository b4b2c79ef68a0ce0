"""Runs recipes in the environment that .ci/frameworks/install builds, with no key, no telemetry and only loopback."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.programs import give_up, program

HERE = Path(__file__).parent
FRAMEWORKS = HERE.parents[1] / ".ci/frameworks"
PYTHON, MODULES = FRAMEWORKS / ".venv/bin/python", FRAMEWORKS / "node_modules"
# This is the whole environment, so no key, proxy or address is inherited.
OFFLINE = {
    "ANTHROPIC_API_KEY": "practice",
    "DO_NOT_TRACK": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_MODE": "PRODUCTION",  # or it would look for a .env file
    "OTEL_SDK_DISABLED": "true",
}


def require_frameworks():
    if not (PYTHON.exists() and MODULES.is_dir()):
        give_up("This test needs the frameworks that .ci/frameworks/install installs.")


def run_recipes(file, urls, folder):
    """Run each recipe against its own practice URL. Returns the text of its error, empty if there was none."""
    if file.suffix == ".py":
        done = _run([PYTHON, HERE / "guarded.py", file, *(f"{name}={url}" for name, url in urls.items())], folder)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])
    (folder / "node_modules").symlink_to(MODULES)
    script = shutil.copy(file, folder / f"{file.stem}.mts")
    node = [program("node", "nodejs"), "--require", HERE / "guard.cjs", "--import", "tsx", script]
    runs = {name: _run([*node, name], folder, ANTHROPIC_BASE_URL=url) for name, url in urls.items()}
    return {name: done.stderr if done.returncode else "" for name, done in runs.items()}


def _run(command, folder, **more):
    environment = {**OFFLINE, "HOME": str(folder), "TMPDIR": str(folder), **more}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
