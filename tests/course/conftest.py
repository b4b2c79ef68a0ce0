import re
from pathlib import Path

import pytest

from tutorial.course.loading import BUILT_IN, read_library
from tutorial.course.script import Scripts

GUIDE = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text(encoding="utf-8")


class TeamLesson:
    """The lesson that docs/writing-lessons.md shows, in a folder of its own."""

    def __init__(self, root):
        self.root = root
        self.folder = root / "release-freeze"
        self.folder.mkdir()
        for name, language in (("lesson.toml", "toml"), ("pages.en.md", "markdown")):
            self.write(name, re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1])

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def add_wordings_exercise(self):
        """The guide's second example."""
        self.write("more.toml", re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])
        self.edit("pages.en.md", "# Repair it", "# Thaw {#thaw}\n\n/// exercise | thaw\n///\n\n# Repair it")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new, 1))


@pytest.fixture
def team(tmp_path):
    return TeamLesson(tmp_path.resolve())


@pytest.fixture(scope="session")
def run():
    return Scripts({}, read_library(BUILT_IN / "shared.toml")).run
