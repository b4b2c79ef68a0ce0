"""A report on many conversations says what to fix first, on one screen."""

import json
import re
from pathlib import Path

import pytest

from tests.cli.samples import MISPLACED, SOUND
from tests.recordings import OVERRULED, request
from tests.rules.traffic import conversation, faulty_day
from tutorial.formats.overview import CheckedLog, Overview, Screen
from tutorial.rules import check

HEADING = re.compile(r"^\d+\. .*\[(.+)\]: (\d+) requests? in (\d+) conv", re.MULTILINE)


def rows(text, columns):
    return sum(max(1, -(-len(line) // columns)) for line in text.splitlines())


def test_refusals_come_first_by_number_and_then_costs_by_size(midturn):
    run = midturn("check", "log", log=faulty_day(30))
    assert HEADING.findall(run.out) == [
        ("thinking-prefix-mismatch", "5", "1"),
        ("thinking-prefix-mismatch", "3", "1"),
        ("thinking-prefix-mismatch", "2", "1"),
        ("system-after-assistant", "1", "1"),
        ("cache-prefix-not-shared", "28", "28"),
        ("cache-tools-changed", "1", "1"),
    ]
    assert run.status == 1
    assert rows(run.out, 120) <= 48
    for words in ('system.0: "Minute 0. ', '-> "Minute 1. ', "remedy: Keep `system`", "/lessons/preserved-thinking/"):
        assert words in run.out


@pytest.mark.parametrize("lang", ["en", "it"])
@pytest.mark.parametrize("screen", [Screen(80, 40), Screen(100, 30), Screen(200, 24)])
def test_a_smaller_screen_keeps_the_head_of_each_ranking(screen, lang):
    text = Overview([CheckedLog(None, check(faulty_day(30)).requests)], lang=lang).text(screen)
    assert rows(text, screen.columns) <= screen.rows
    assert "[thinking-prefix-mismatch]" in text
    assert "[cache-prefix-not-shared]" in text


def test_verbose_adds_the_findings_and_the_verdicts(midturn):
    brief, whole = (midturn("check", *words, "log", log=faulty_day(30)).out for words in ([], ["--verbose"]))
    assert HEADING.findall(brief) == HEADING.findall(whole)
    assert "lost from tools" in whole
    assert "lost from tools" not in brief


def test_with_each_a_cause_is_counted_across_files(midturn):
    logs = {f"day{number}": list(conversation(1, ids="conversation", fault="clock")) for number in range(40)}
    run = midturn("check", "--each", "sound", *logs, sound=[SOUND], **logs)
    assert HEADING.findall(run.out) == [("thinking-prefix-mismatch", "200", "40")]
    assert "for example: day0: request 2: system.0" in run.out
    assert "Files that fail: 40 of 41 (day0, day1, day2 +37)" in run.out
    assert rows(run.out, 120) <= 24


def test_with_each_a_few_files_still_get_a_report_each(midturn):
    out = midturn("check", "--each", "a", "b", a=[SOUND], b=[MISPLACED]).out
    assert re.findall("^== .*", out, re.MULTILINE) == ["== a", "== b"]


def test_a_conversations_name_cannot_steer_the_terminal(midturn):
    log = [line | {"conversation_id": line["conversation_id"] + "\x1b[2J\nforged"} for line in faulty_day(8)]
    out = midturn("check", "log", log=log).out
    assert "forged" in out
    assert "\nforged" not in out
    assert out.replace("\n", "").isprintable()


def test_the_one_screen_says_how_often_the_record_agrees(midturn):
    log = [*faulty_day(30), *OVERRULED, {"body": SOUND.get("body", SOUND), "status": 429}]
    out = midturn("check", "log", log=log).out
    assert "`--verbose` lists" in out
    assert out.splitlines()[0].endswith(", 1 with no answer.")
    assert "Verdicts that agree with the record: 1 of 2." in out
    assert "this report follows the record" in out
    assert rows(out, 120) <= 48


def test_files_of_one_folder_are_named_without_it():
    reports = check([MISPLACED]).requests
    text = Overview([CheckedLog(str(Path("logs", name)), reports) for name in ("day1", "day2")]).text(None)
    assert "2 requests in 2 conversations (day1, day2)" in text


@pytest.mark.parametrize("step", [1, -1])
def test_the_command_says_when_it_has_changed_the_order(midturn, step):
    lines = [json.dumps({"timestamp": f"2027-01-02T10:0{minute}:00Z", "body": request()}) for minute in range(2)]
    run = midturn("check", "log", log="\n".join(lines[::step]))
    assert ("in the order of their times" in run.err) == (step < 0)
