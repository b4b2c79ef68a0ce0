"""Folders, pipes, progress and batches, through the command."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.recordings import OVERRULED, follow_up, request
from tests.server import MIDTURN
from tutorial.cli import progress

EDITED = [request(), follow_up(day="Tuesday")]


def test_a_folder_is_one_log_or_with_each_a_log_for_each_file(midturn):
    Path("calls").mkdir()
    together = midturn("check", "calls", "--format", "json", **{"calls/1.json": EDITED[:1], "calls/2.json": EDITED[1:]})
    assert (together.status, json.loads(together.out)["source"]) == (1, "calls")
    apart = midturn("check", "calls", "--format", "json", "--each")
    assert [Path(json.loads(line)["source"]).name for line in apart.out.splitlines()] == ["1.json", "2.json"]
    assert apart.status == 0


def test_a_folder_without_logs_is_refused(midturn):
    Path("calls").mkdir()
    result = midturn("check", "calls")
    assert (result.status, result.err[:31]) == (2, "calls: This folder holds no log")


def test_fix_prints_an_item_of_a_batch_as_one_and_leaves_the_file(midturn):
    items = [{"custom_id": name, "params": body} for name, body in zip("ab", EDITED, strict=True)]
    result = midturn("fix", "batch", "--unsafe-fixes", batch=items)
    item = json.loads(result.out)["body"]
    assert (result.status, item["custom_id"], item["params"]["system"]) == (0, "b", EDITED[0]["system"])
    assert list(map(json.loads, Path("batch").read_text().splitlines())) == items


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_large_file_has_a_progress_bar_only_on_a_terminal(midturn, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    result = midturn("check", "log", log=[request()] * 500)
    assert (result.status, "Reading" in result.err, "Checking" in result.err) == (0, is_terminal, is_terminal)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("ending", ["close", "interrupt"])
def test_a_pipe_is_reported_as_it_arrives_and_whole_at_its_end(midturn, ending):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(
        [*MIDTURN, "check", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        for number, (body, verdict) in enumerate(zip(EDITED, ["accepted", "rejected"], strict=True), 1):
            print(json.dumps(body), file=process.stdin, flush=True)
            assert process.stdout.readline().startswith(f"request {number}, conversation #1: {verdict}")
        assert "[thinking-prefix-mismatch]" in process.stdout.readline()
        assert "[cache-system-changed]" in process.stdout.readline()
        process.stdin.close() if ending == "close" else process.send_signal(signal.SIGINT)
        assert process.stdout.read() == "\n" + midturn("check", "log", log=EDITED).out.replace("log: ", "-: ")
    assert process.returncode == (1 if ending == "close" else 130)


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        (
            "en",
            ["rejected +accepted \\(200\\) +differs", "record: 1 of 2", "follows the record", "Recorded input tokens"],
        ),
        ("it", ["rifiutata +accettata \\(200\\) +diverso", "registrazione: 1 su 2", "Token di input registrati"]),
    ],
)
def test_the_report_shows_predicted_beside_recorded_and_the_record_decides_the_exit(midturn, lang, lines):
    result = midturn("check", "log", "--lang", lang, log=OVERRULED)
    assert (result.status, [line for line in lines if not re.search(line, result.out)]) == (0, [])


def test_an_expiry_says_whether_an_hour_would_have_paid_and_fails_no_strict_check(midturn):
    log = [{"timestamp": f"2027-01-02T10:{minute}:00Z", "body": request()} for minute in (10, 20)]
    result = midturn("check", "log", "--strict", log=log)
    assert (result.status, "last used 10 min earlier" in result.out) == (0, True)
    assert "The one-hour lifetime would have paid" in result.out
