"""A learner's browser, which does only what the pages offer."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.learning.support import PARTIAL, answering, asked_in, naming
from tests.teams.support import address, tick
from tutorial.builder.draft import Draft
from tutorial.course import Card, FramingPair, Question, load_course
from tutorial.course.drills import drill
from tutorial.learning.outline import steps
from tutorial.people.learners import COOKIE


def page_of(item):
    return next(step.url for step in steps(load_course().lesson(item.lesson)) if item in step.items)


def checks_of(lesson):
    return [item for step in steps(lesson) for item in step.items if isinstance(item, Question)]


def exercises_of(lesson):
    return [item for step in steps(lesson) if step.task == "exercise" for item in step.items]


def quiz_of(lesson):
    return next(step.url for step in steps(lesson) if step.task == "quiz")


def _form(item, right):
    if isinstance(item, FramingPair):
        return {**naming(item), "seed": 5, "side": 1 if (item.sides(5)[0] is item.stronger) == right else 2}
    return answering(item, right)


class Device(Client):
    def __init__(self):
        super().__init__(SERVER_NAME="127.0.0.1")

    def is_asked(self, item):
        return f'name="item" value="{item.id}"' in self.get(page_of(item)).text

    def check(self, item, right=True):
        if not self.is_asked(item):
            return
        assert self.post(page_of(item), _form(item, right)).status_code == 302

    def quiz(self, lesson, marks):
        """Go on with the quiz, or retake it if it is over."""
        for right in marks:
            page = self.get(quiz_of(lesson))
            if retake := re.search(r'retake" href="[^"]*\?take=(\d+)', page.text):
                page = self.get(quiz_of(lesson), {"take": retake[1]})
            form = asked_in(page)
            form |= answering(load_course().items[form["item"]], right, int(form["seed"]))
            assert self.post(quiz_of(lesson), form).status_code == 302

    def review(self, question, right=True):
        assert self.post("/en/review/", _form(question, right)).status_code == 302

    def review_everything(self):
        while asked := asked_in(self.get("/en/review/?ahead")):
            self.review(load_course().items[asked["item"]])

    def drill(self, lesson):
        page = f"/en/drills/?lesson={lesson.slug}"
        seed = int(asked_in(self.get(page))["seed"])
        assert self.post(page, answering(drill("predict", seed).question, seed=seed)).status_code == 302

    def again(self, exercise):
        """The query of the link to another try."""
        return re.search(r'href="[^"]*(\?again=\d+)"', self.get(page_of(exercise)).text)[1]

    def next_help(self, exercise, again=""):
        offered = re.search(r'name="help" value="(\d+)"', self.get(page_of(exercise) + again).text)
        return offered and int(offered[1])

    def hint(self, exercise, again=""):
        if number := self.next_help(exercise, again):
            assert self.post(f"/en/exercises/{exercise.id}/help/{again}", {**naming(exercise), "help": number}).url

    def repair(self, exercise, edited="true", again=""):
        form = {"draft": Draft.of([exercise.solution.request]).pack(), "edited": edited}
        return self.post(f"/en/exercises/{exercise.id}/{again}", form, headers=PARTIAL)

    def work_through(self, lesson):
        for item in (*checks_of(lesson), *lesson.framing):
            self.check(item)
        for exercise in exercises_of(lesson):
            self.repair(exercise)
        self.quiz(lesson, [True] * 5)

    def complete(self, lesson):
        """Every page, those to read and the cards included."""
        self.work_through(lesson)
        for step in steps(lesson):
            if step.task == "read":
                self.post(step.url, {"read": ""})
            for card in (item for item in step.items if isinstance(item, Card)):
                self.post(step.url, {**naming(card), "rating": "known"})

    def join(self, cohort, name="Ada", sharing=False):
        link = address("join", cohort.code)
        assert self.post(link, {"name": name, **(tick(self.get(link)) if sharing else {})}).status_code == 302

    def share(self, cohort):
        self.post(address("share", cohort), tick(self.get(address("path", cohort))))

    def open_link_of(self, other):
        assert self.post(f"/en/me/link/{other.cookies[COOKIE].value}/").status_code == 302

    def import_from(self, other):
        file = SimpleUploadedFile("record.json.gz", other.get("/en/me/export/").content)
        assert self.post("/en/me/import/", {"file": file}).status_code == 302
