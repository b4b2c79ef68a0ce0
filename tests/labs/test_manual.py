"""The examples of docs/labs.md, and the lab of docs/writing-lessons.md."""

import re
from pathlib import Path

import pytest

from tests.course.conftest import GUIDE, TeamLesson
from tests.labs.support import LABS
from tutorial.course import problems
from tutorial.course.check_labs import lab_problems
from tutorial.course.loading import read_course
from tutorial.labs.events import METHODS

MANUAL = (Path(__file__).parents[2] / "docs" / "labs.md").read_text(encoding="utf-8")


@pytest.fixture
def team(tmp_path):
    team = TeamLesson(tmp_path.resolve())
    team.write("lab.toml", re.search(r"```toml\n(\[lab\..*?)```", GUIDE, re.DOTALL)[1])
    (team.folder / "labs/queue").mkdir(parents=True)
    for version in ("starter", "solution"):
        team.write(f"labs/queue/{version}.py", getattr(LABS["hold-notices"], version)["python"])
    return team


def lesson_of(team):
    return read_course([team.root]).lesson("release-freeze")


def test_the_manuals_adapter_passes():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    assert names["assert_builder"](names["Adapter"]).passed


def test_the_manual_names_every_method():
    assert [method for methods in METHODS.values() for method in methods if f"`{method}(" not in MANUAL] == []


def test_a_team_adds_a_lab_without_changing_its_items_or_pages(team):
    lesson = lesson_of(team)
    assert [lab.id for lab in lesson.labs] == ["release-freeze.queue"]
    assert [*problems([team.root]), *lab_problems(lesson)] == []
    (team.folder / "lab.toml").unlink()
    before = lesson_of(team)
    assert [item.content_hash for item in before.items] == [item.content_hash for item in lesson.items]
    assert [page.slug for page in before.pages] == [page.slug for page in lesson.pages]


def test_a_labs_hash_follows_its_starter_but_not_its_feedback(team):
    original = lesson_of(team).labs[0].content_hash
    team.edit("lab.toml", "The freeze comes", "The notice of a freeze comes")
    assert lesson_of(team).labs[0].content_hash == original
    team.edit("labs/queue/starter.py", "class Builder:", "class Builder:  # fix me")
    assert lesson_of(team).labs[0].content_hash != original


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"notice"]', '"notices"]', "there is no event `notices`"),
        ("""['"role": "system"'""", "['absent'", "must hold `absent` once"),
        ("python =", "typescript =", "differ in whether they have `python`"),
        ('"channel notice in-user"', '""', "one tag or more"),
        ("[lab.queue]", "[lab.queue]\nstart.messages = []", "without `messages`"),
        ("of their own.", "[of their own](lesson:nowhere).", "leads nowhere"),
    ],
)
def test_a_mistake_in_a_labs_table_is_named(team, old, new, words):
    team.edit("lab.toml", old, new)
    (problem,) = problems([team.root])
    assert (problem.file.name, words in problem.problem) == ("lab.toml", True)


def test_a_missing_solution_is_named(team):
    (team.folder / "labs/queue/solution.py").unlink()
    assert [problem.file.name for problem in problems([team.root])] == ["solution.py"]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("labs/queue/solution.py", "self.results + self.words", "self.words + self.results", "The solution fails"),
        ("labs/queue/starter.py", "[result]", "[]", "On the happy path"),
        (
            "lab.toml",
            '["system-first", "system-before-user", "system-after-assistant"]',
            '"doubled"',
            "The starter fails",
        ),
        ("lab.toml", "channel notice in-user", "doubled", "wrong.as-user fails with the tags `.*in-user"),
        ("lab.toml", "channel notice in-user", "after-notice", "The starter gets the feedback"),
    ],
)
def test_a_lab_that_is_not_as_it_claims_is_caught_by_running_it(team, file, old, new, words):
    team.edit(file, old, new)
    assert re.search(words, "\n".join(problem.problem for problem in lab_problems(lesson_of(team))))


def test_the_first_lesson_links_to_the_agent_with_three_bugs():
    page = read_course().lessons[0].page("agent-loop")
    assert any('href="/it/lab/"' in part.text.html("it") for part in page.parts("it") if part.kind == "prose")
