"""A team's lesson, edited while the site runs."""

import re
import shutil

import pytest
from django.core import checks
from django.core.management import call_command

from tests.learning.support import answer_to, answering
from tests.learning.test_assessment import finish, give, start
from tests.teams import support as teams
from tutorial.cli.serve import _greeting
from tutorial.course import loading
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course
from tutorial.learning.history import history
from tutorial.learning.models import Activity
from tutorial.learning.outline import steps
from tutorial.learning.progress import Progress

pytestmark = pytest.mark.django_db


class OurLesson:
    def __init__(self, folder):
        self.folder = shutil.copytree(current_course().lessons[0].folder, folder / "our-lesson")
        (self.folder / "versions.toml").unlink(missing_ok=True)  # so that a rewording counts as an edit

    @property
    def now(self):
        return current_course().lesson("our-lesson")

    def edit(self, name, change):
        file = self.folder / name
        before = file.read_text(encoding="utf-8")
        assert change(before) != before
        file.write_text(change(before), encoding="utf-8")
        loading._course_during.cache_clear()  # in place of waiting a second

    def move_to(self, place):
        self.folder = self.folder.rename(place)
        loading._course_during.cache_clear()


@pytest.fixture
def ours(settings, tmp_path):
    (tmp_path / "lessons").mkdir()
    lesson = OurLesson(tmp_path / "lessons")
    settings.LESSON_FOLDERS = [*settings.LESSON_FOLDERS, tmp_path / "lessons"]
    return lesson


def test_the_built_in_lessons_raise_no_warning():
    assert checks.run_checks(tags=["lessons"]) == []


def test_a_lesson_that_cannot_load_stops_no_command_and_its_author_is_told_everywhere(client, ours):
    address = steps(ours.now)[0].url
    ours.edit("lesson.toml", lambda _: "title = ")
    call_command("check")
    (warning,) = checks.run_checks(tags=["lessons"])
    assert warning.obj == str(ours.folder / "lesson.toml")
    for told in (_greeting(8000), *(client.get(each).text for each in ("/en/lessons/", address))):
        assert "our-lesson/lesson.toml" in told


def test_a_mistake_that_may_give_an_answer_away_is_shown_only_on_a_private_server(client, ours, settings):
    ours.edit("assessment.toml", lambda text: text.replace("expect rejected", "expect accepted", 1))
    assert "our-lesson/assessment.toml" in client.get("/en/lessons/").text
    settings.NETWORK_NAMES = ["192.0.2.1"]
    assert "our-lesson/assessment.toml" not in client.get("/en/lessons/").text
    assert "our-lesson/assessment.toml" in _greeting(8000)


def test_an_edit_shows_without_a_restart(client, ours):
    address, title = steps(ours.now)[0].url, ours.now.title.source("en")
    assert title in client.get(address).text
    ours.edit("lesson.toml", lambda text: text.replace(title, "Edited"))
    assert "</span> Edited</a>" in client.get(address).text


def test_editing_reordering_and_removing_content_never_corrupts_progress(client, me, ours, days_pass, tmp_path):
    def done():
        progress = Progress(me.token, history(me.token))
        return {step.page.slug for step in steps(ours.now) if progress.is_done(step)}

    def assert_the_site_works():
        lesson_pages = [step.url for step in steps(ours.now)] if ours.now else []
        for address in ("/en/", "/en/me/", "/en/review/", "/en/drills/", "/en/assessment/", *lesson_pages):
            assert client.get(address).status_code == 200, address
        assert score in client.get("/en/assessment/results/1/").text
        assert list(me.attempts.order_by("pk").values()) == stored

    quiz = next(step for step in steps(ours.now) if step.task == "quiz")
    for question in ours.now.first_quiz:
        client.post(quiz.url, {**answering(question), "take": 1})
    record(me, answer_to(ours.now.exercises[0]))
    record(me, answer_to(ours.now.cards[0], correct=False))
    take, examined = start(client), [item for item in ours.now.items if item.use == "assessment"]
    for item in examined:
        give(client, take, item)
    score = re.search(r"<strong>[1-9]\d*</strong>/\d+", finish(client, take))[0]
    days_pass(1)
    stored, finished = list(me.attempts.order_by("pk").values()), done()
    assert len(finished) == 2

    for name in ("first-quiz.toml", "assessment.toml"):
        ours.edit(name, lambda text: text.replace('ask.en = "', 'ask.en = "Now, '))
    assert done() == finished
    assert "edited since you answered" in client.get(f"/en/assessment/results/1/{examined[0].id}/").text
    assert_the_site_works()

    order = [page.slug for page in ours.now.pages]
    for name in ("pages.en.md", "pages.it.md"):
        ours.edit(name, lambda text: "\n".join(reversed(re.split(r"(?m)^(?=# .*\{#)", text))))
    assert [page.slug for page in ours.now.pages] == order[::-1]
    assert done() == finished
    assert_the_site_works()

    ours.edit("assessment.toml", lambda _: "")
    assert_the_site_works()

    home = ours.folder
    ours.move_to(tmp_path / "away")
    assert_the_site_works()
    ours.move_to(home)
    assert done() == finished
    assert "1 item is due for review" in client.get("/en/").text


def test_an_optional_page_is_labelled_and_is_needed_neither_to_finish_nor_to_be_ready(client, ours, me, host):
    skipped = next(step for step in steps(ours.now) if step.task == "exercise")
    slug = skipped.page.slug
    ours.edit("pages.en.md", lambda text: text.replace(f"{{#{slug}}}", f"{{#{slug} optional}}"))
    lesson = ours.now
    member = teams.enrol(teams.make_cohort(host, lessons=[lesson]), "Ada", me)
    for step in (step for step in steps(lesson) if not step.page.optional):
        client.post(step.url, {"read": 1})
        for item in step.items:
            record(me, answer_to(item))
    for question in lesson.questions[:5]:
        record(me, answer_to(question), activity=Activity.QUIZ)
    overview = client.get("/en/lessons/our-lesson/").text
    assert "You have finished this lesson" in overview
    optional = sum(page.optional for page in lesson.pages)
    assert overview.count("data-optional") == optional
    assert client.get(skipped.url).text.count("data-optional") == optional + 1  # the rail, and the page itself
    assert teams.seen(member).to_do == []
