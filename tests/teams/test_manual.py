"""docs/onboarding.md says what the product does."""

from pathlib import Path

from tutorial.teams import words
from tutorial.teams.views import joining

MANUAL = (Path(__file__).parents[2] / "docs" / "onboarding.md").read_text(encoding="utf-8")


def test_every_state_of_a_cell_is_explained():
    assert [state for state in words.states().values() if f"| {state} |" not in MANUAL] == []


def test_the_limit_is_the_real_one():
    assert f"up to {joining.LARGEST_COHORT:,} people" in MANUAL
