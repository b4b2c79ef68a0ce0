"""Drills without end: fresh conversations with one planted fault, or none."""

from tutorial.course.drills.questions import NO_FAULT, SEEDS, Drill, Form, choose_seed, drill
from tutorial.course.drills.variations import Variation, variations

__all__ = ["NO_FAULT", "SEEDS", "Drill", "Form", "Variation", "choose_seed", "drill", "variations"]
