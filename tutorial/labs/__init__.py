"""Test a message builder with badly timed events. Needs no Django, and runs no learner's code unless asked to."""

from pathlib import Path

from tutorial.labs.exchange import CutShortError, Result, Round, advance, begin, play
from tutorial.labs.faults import Fault, goal_label
from tutorial.labs.story import Line, Story
from tutorial.labs.suite import Suite

__all__ = [
    "CutShortError",
    "Fault",
    "Line",
    "Result",
    "Round",
    "Story",
    "Suite",
    "advance",
    "begin",
    "goal_label",
    "play",
    "runner_source",
]


def runner_source() -> str:
    """The Python runner, for Pyodide."""
    return Path(__file__).with_name("runner.py").read_text(encoding="utf-8")
