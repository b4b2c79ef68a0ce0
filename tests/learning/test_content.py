import shutil
import time

from django.core import checks

from tests.learning.support import first_lesson


def copy_of_a_lesson(folder, settings):
    settings.LESSON_FOLDERS = [*settings.LESSON_FOLDERS, folder]
    return shutil.copytree(first_lesson().folder, folder / "our-lesson")


def test_the_built_in_lessons_pass_the_system_check():
    assert checks.run_checks(tags=["lessons"]) == []


def test_a_broken_lesson_fails_the_check_by_file_and_leaves_the_site_up(client, settings, tmp_path):
    broken = copy_of_a_lesson(tmp_path, settings) / "lesson.toml"
    broken.write_text("title = ", encoding="utf-8")
    (error,) = checks.run_checks(tags=["lessons"])
    assert error.obj == str(broken)
    assert error.hint
    assert "our-lesson/lesson.toml" in client.get("/en/lessons/").text


def test_an_edit_shows_without_a_restart(client, settings, tmp_path):
    source = copy_of_a_lesson(tmp_path, settings) / "lesson.toml"
    address = f"/en/lessons/our-lesson/{first_lesson().pages[0].slug}/"
    title = first_lesson().title.source("en")
    assert title in client.get(address).text
    source.write_text(source.read_text(encoding="utf-8").replace(title, "Edited"), encoding="utf-8")
    time.sleep(1.1)  # files are looked at once a second
    assert "</span> Edited</a>" in client.get(address).text
