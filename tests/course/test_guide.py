"""The commands of docs/writing-lessons.md, run on the lesson that it shows."""

import re
import subprocess

from tests.course.conftest import GUIDE, TeamLesson
from tests.server import MIDTURN, open_url, running_server


def test_the_guides_commands_check_and_serve_its_lesson(tmp_path, monkeypatch):
    check, serve = map(str.split, re.search(r"```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines())
    setting, folder = serve[0].split("=")
    monkeypatch.chdir(tmp_path)
    (tmp_path / folder).mkdir()
    TeamLesson(tmp_path / folder)
    checked = subprocess.run([*MIDTURN, *check[1:]], check=True, capture_output=True, text=True)
    assert "release-freeze: pages 2" in checked.stdout

    monkeypatch.setenv(setting, str(tmp_path / folder))
    with running_server(tmp_path) as server:
        assert b"Which role announces" in open_url(f"{server.url}/it/lessons/release-freeze/announce/").read()
