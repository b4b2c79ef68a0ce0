"""Random sequences through the real views, against a model of what each person agreed to."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

import pytest
from django.core.cache.backends.dummy import DummyCache
from django.db import transaction

from tests.teams.device import Device, checks_of, exercises_of, quiz_of
from tests.teams.support import address, make_cohort, read_csv, tick
from tutorial.course import load_course
from tutorial.learning.models import Attempt
from tutorial.teams import grid

LESSONS = load_course().lessons[:2]
WEIGHTS = {
    **{"check": 3, "quiz": 3, "hint": 6, "repair": 4, "restore": 1, "review": 2, "read": 1},
    **{"look": 3, "join": 5, "share": 3, "withdraw": 1, "rename": 1, "leave": 1, "remove": 1},
    **{"change_lessons": 2, "merge": 1, "import_file": 1},
}


@dataclass
class Member:
    name: str
    since: int
    given: set = field(default_factory=set)  # as a member
    ticked: set = field(default_factory=set)


@dataclass
class Record:
    work: list = field(default_factory=list)  # answers and hints, as they were made; no imported copy
    places: dict = field(default_factory=dict)  # by cohort


class World:
    """Each action is done on the site and noted in the model. The model never reads what the site made of it."""

    def __init__(self, seed, lead, host):
        self.random, self.lead, self.clock, self.newest = Random(seed), lead, 0, 0
        self.paths = {make_cohort(host, lessons=path): {each.slug for each in path} for path in (LESSONS, LESSONS[:1])}
        self.records = {Device(): Record() for _ in range(3)}
        self.tabs = {}  # by device and cohort: a ticked form, and the work that its page listed
        for device in self.records:
            device.post(quiz_of(LESSONS[0]), {"read": ""})

    def step(self):
        self.clock += 1
        self.device, self.cohort = self.random.choice(list(self.records)), self.random.choice(list(self.paths))
        self.record, self.lesson = self.records[self.device], self.random.choices(LESSONS, [3, 1])[0]
        self.member = self.record.places.get(self.cohort)
        (action,) = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        getattr(self, action)()
        for attempt in Attempt.objects.filter(pk__gt=self.newest).order_by("pk"):
            self.newest = attempt.pk
            if action in ("check", "quiz", "hint", "repair", "review") and attempt.kind != "page":
                self.record.work.append(attempt)
                for cohort, member in self.record.places.items():
                    if attempt.lesson in self.paths[cohort]:
                        member.given.add(attempt)

    def check(self):
        self.device.check(checks_of(self.lesson)[0], self.random.random() < 0.5)

    def quiz(self):
        self.device.quiz(self.lesson, [self.random.random() < 0.8 for _ in range(self.random.choice([2, 5]))])

    def hint(self):
        self.device.hint(exercises_of(self.lesson)[0])

    def repair(self):
        self.device.repair(exercises_of(self.lesson)[0])

    def restore(self):
        self.device.repair(exercises_of(self.lesson)[0], edited="false")

    def review(self):
        self.device.review(checks_of(self.lesson)[0], self.random.random() < 0.5)

    def read(self):
        self.device.post(quiz_of(self.lesson), {"read": ""})

    def look(self):
        """Open the page with the box, and leave the tab open."""
        page = self.device.get(address("join", self.cohort.code), follow=True)
        shared = self.member.given | self.member.ticked if self.member else set()
        listed = {each for each in self.record.work if each.lesson in self.paths[self.cohort]} - shared
        assert sum(map(int, re.findall(r"(\d+) (?:answer|opened hint)", page.text))) == len(listed)
        self.tabs[self.device, self.cohort] = tick(page), listed

    def _tick(self):
        if (self.device, self.cohort) not in self.tabs or self.random.random() < 0.3:
            self.look()
        form, listed = self.tabs[self.device, self.cohort]
        return form, {each for each in listed if each.lesson in self.paths[self.cohort]}

    def join(self):
        form, listed = self._tick() if self.random.random() < 0.3 else ({}, set())
        name = f"Person {self.clock}"
        self.device.post(address("join", self.cohort.code), {"name": name, **form})
        self.record.places.setdefault(self.cohort, Member(name, self.clock, ticked=listed))

    def share(self):
        form, listed = self._tick()
        self.device.post(address("share", self.cohort), form)
        if self.member:
            self.member.ticked |= listed

    def withdraw(self):
        self.device.post(address("withdraw", self.cohort))
        if self.member:
            self.member.ticked = set()

    def rename(self):
        self.device.post(address("path", self.cohort), {"name": f"Person {self.clock}", **self._tick()[0]})
        if self.member:
            self.member.name = f"Person {self.clock}"

    def leave(self):
        if self.random.random() < 0.5:
            self.device.post(address("leave", self.cohort))
        else:
            self.device.post("/en/me/leave/", {"group": self.cohort.group_id})
        self.record.places.pop(self.cohort, None)

    def remove(self):
        if self.member:
            self.lead.post(f"{self._people(self.cohort)[self.member.name]}remove/")
            del self.record.places[self.cohort]

    def change_lessons(self):
        slugs = {lesson.slug for lesson in self.random.sample(LESSONS, self.random.choice([1, 2]))}
        self.lead.post(address("settings", self.cohort), {"name": "Payments", "lessons": sorted(slugs)})
        self.paths[self.cohort] = slugs

    def merge(self):
        other = self.random.choice(list(self.records))
        self.device.open_link_of(other)
        kept = self.records[other]
        if kept is self.record:
            return
        kept.work += self.record.work
        for cohort, member in self.record.places.items():
            twin = kept.places.get(cohort, member)
            first = min(member, twin, key=lambda each: each.since)
            kept.places[cohort] = Member(
                first.name, first.since, member.given | twin.given, member.ticked | twin.ticked
            )
        self.records = {device: kept if record is self.record else record for device, record in self.records.items()}

    def import_file(self):
        self.device.import_from(self.random.choice(list(self.records)))

    def agreed(self, cohort):
        """By name, oldest first."""
        members = (record.places[cohort] for record in self.records.values() if cohort in record.places)
        return {
            member.name: sorted(
                (each for each in member.given | member.ticked if each.lesson in self.paths[cohort]),
                key=lambda each: each.pk,
            )
            for member in members
        }

    def _people(self, cohort):
        links = re.findall(r'class="who"><a href="(.*?)" title="(.*?)"', self.lead.get(address("grid", cohort)).text)
        return {name: link for link, name in links}

    def assert_the_sheet_is_as_agreed(self, cohort):
        sheet = defaultdict(list)
        for row in read_csv(self.lead.get(address("answers_csv", cohort)).content):
            sheet[row["Name"]].append((row["Item"], row["Activity"], row["First attempt"], row["Result"]))
        expected = {name: [line for _, line in lines(work)] for name, work in self.agreed(cohort).items()}
        assert sheet == {name: rows for name, rows in expected.items() if rows}

    def assert_only_agreed_attempts_open(self, cohort):
        people, agreed = self._people(cohort), self.agreed(cohort)
        assert people.keys() == agreed.keys()
        for name, link in people.items():
            expected = {attempt.pk for attempt, _ in lines(agreed[name])}
            assert set(map(int, re.findall(r"\?attempt=(\d+)", self.lead.get(link).text))) == expected
            others = list(Attempt.objects.exclude(pk__in=expected).order_by("pk").values_list("pk", flat=True))
            for pk in self.random.sample(others, 3):
                assert self.lead.get(link, {"attempt": pk}).status_code == 404

    def assert_the_rest_leaves_no_trace(self, cohort, monkeypatch):
        """Every report reads the same once the rest is destroyed, along with what the stored marks say of it."""
        before = self._reports(cohort)
        with transaction.atomic(), monkeypatch.context() as patch:
            patch.setattr(grid, "cache", DummyCache("", {}))
            Attempt.objects.exclude(pk__in=[each.pk for work in self.agreed(cohort).values() for each in work]).delete()
            Attempt.objects.filter(correct=True).update(help="unaided")
            assert self._reports(cohort) == before
            transaction.set_rollback(True)

    def _reports(self, cohort):
        pages = [address(name, cohort) for name in ("grid", "questions", "people_csv", "answers_csv")]
        for name, link in self._people(cohort).items():
            repairs = [each for each in self.agreed(cohort)[name] if each.kind == "exercise"]
            pages += [link, *(f"{link}?attempt={each.pk}" for each in repairs[-2:])]
        return {page: re.sub(r"\w{64}", "", self.lead.get(page).text) for page in pages}  # less the CSRF token


def lines(work):
    """The manual's rules for the CSV of answers, applied to nothing but the agreed attempts."""
    told = []
    for attempt in work:
        before = [each for each, _ in told if each.item == attempt.item]
        helps = [each for each in before if each.kind == "exercise" and not each.correct]
        is_help = attempt.kind == "exercise" and not attempt.correct
        if is_help and attempt.round > 1 and attempt.round - 1 not in [each.round for each in helps]:
            continue
        if attempt.activity == "review" and all(each.correct for each in before):
            continue
        if is_help:
            result = "Opened a hint" if attempt.help == "hinted" else "Opened the solution"
        elif attempt.kind != "exercise":
            result = "Right" if attempt.correct else "Wrong"
        elif any(each.help == "shown" for each in helps):
            result = "Repaired after seeing the solution"
        else:
            result = "Repaired with hints" if helps else "Repaired unaided"
        is_first = not is_help and before == helps
        told.append((attempt, (attempt.item, attempt.activity, str(int(is_first)), result)))
    return told


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_shows_a_lead_more_or_less_than_was_agreed(seed, lead, host, monkeypatch):
    world = World(seed, lead, host)
    for _ in range(2):
        for _ in range(35):
            world.step()
            for cohort in world.paths:
                world.assert_the_sheet_is_as_agreed(cohort)
        for cohort in world.paths:
            world.assert_only_agreed_attempts_open(cohort)
            world.assert_the_rest_leaves_no_trace(cohort, monkeypatch)
