"""docs/workshops.md says what the product does."""

import argparse
import re
from dataclasses import fields
from pathlib import Path

from tutorial.cli import serve
from tutorial.workshops import plans, rehearsal, seats
from tutorial.workshops.plans import USUAL_MINUTES, PlanStep

MANUAL = (Path(__file__).parents[2] / "docs" / "workshops.md").read_text(encoding="utf-8")


def test_the_command_opens_the_server_to_the_room():
    parser = argparse.ArgumentParser()
    serve.add_arguments(parser)
    (arguments,) = re.findall(r"^midturn serve (.*)", MANUAL, re.MULTILINE)
    assert parser.parse_args(arguments.split()).host == "0.0.0.0"


def test_every_field_and_value_of_a_plan_is_described():
    names = {*(field.name for field in fields(PlanStep)), *USUAL_MINUTES, *plans.VOTES}
    assert names <= set(re.findall(r"`(\w+)`", MANUAL))


def test_the_limits_are_the_real_ones():
    limits = re.findall(r"\| ([\d,]+) ", MANUAL.partition("## Limits")[2].partition("##")[0])
    real = [seats.MOST_SEATS, plans.MOST_STEPS, seats.LONGEST_NICKNAME, seats.WRONG_CODES.limit]
    assert limits == [f"{limit:,}" for limit in real]
    assert f"{rehearsal.PEOPLE} simulated participants" in MANUAL
