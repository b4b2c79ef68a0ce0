"""What only a real process shows: pipes, encodings and imports."""

import json
import os
import subprocess
import sys

import pytest

from tests.cli.samples import BEFORE_USER, MISPLACED, SOUND

MIDTURN = [sys.executable, "-m", "tutorial.cli"]


def run(*words, given, **environment):
    return subprocess.run([*MIDTURN, *words], input=given, capture_output=True, env=os.environ | environment)


@pytest.mark.parametrize(("command", "given"), [("check", SOUND), ("fix", SOUND), ("explain", BEFORE_USER)])
def test_standard_input_is_read_and_django_is_not_loaded(command, given):
    done = run(command, "-", given=json.dumps(given).encode("utf-16"), PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    assert b"tutorial.rules" in done.stderr
    assert b"django" not in done.stderr


def test_an_ascii_terminal_gets_a_report_and_whole_json():
    report = run("check", "--lang", "it", "-", given=json.dumps(MISPLACED).encode(), PYTHONIOENCODING="ascii")
    assert (report.returncode, report.stderr) == (1, b"")
    assert (
        json.loads(run("fix", "-", given=json.dumps(SOUND).encode(), PYTHONIOENCODING="ascii").stdout)["body"] == SOUND
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")
@pytest.mark.parametrize("command", ["check", "fix"])
def test_running_out_of_memory_exits_2_with_one_line(command):
    capped = ["sh", "-c", 'ulimit -d 100000 && exec "$@"', "sh", *MIDTURN, command, "-"]
    given = json.dumps({"messages": [{"text": "x"}] * 200_000}).encode()
    done = subprocess.run(capped, input=given, capture_output=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, b"")
    assert line.startswith(b"midturn: Out of memory")


def test_a_closed_pipe_ends_the_command_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*MIDTURN, "check", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(json.dumps(MISPLACED).encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
