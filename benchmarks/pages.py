"""The server's time for each page, with 10,000 learners on record: python -m benchmarks.pages [postgresql]

A request goes through the whole WSGI stack, gzip included, and its time is the least of several rounds. With SQLite
that is CPU time, which other work on the machine disturbs little. PostgreSQL works in another process, so there it is
elapsed time. It exits 1 if a lesson page takes over 10 ms.
"""

import gzip
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.test import Client, RequestFactory

from benchmarks.checker import agent_log
from benchmarks.room import postgresql
from tutorial.course import Lesson
from tutorial.words import LANGUAGES

LEARNERS, COHORT = 10_000, 500
TARGET = 10  # ms
ROUNDS = 9
ON_POSTGRESQL = sys.argv[1:] == ["postgresql"]
CLOCK = time.perf_counter if ON_POSTGRESQL else time.process_time
CSRF = "x" * 32
LEARNER_PAGES = ["", "lessons/", "review/", "drills/", "assessment/", "me/", "me/export/", "sandbox/", "lab/"]
REFERENCE_PAGES = ["rules/", "rules/system-before-user/", "models/", "glossary/", "search/?q=cache+breakpoint"]
COHORT_PAGES = ["", "questions/", "people.csv", "answers.csv"]


class Visitor:
    """Calls the application as a server would. It keeps no cookie but those that it is given."""

    def __init__(self, application: Any, **cookies: str) -> None:
        headers = {"Accept-Encoding": "gzip", "Cookie": "; ".join(map("=".join, cookies.items()))}
        self.application, self.requests = application, RequestFactory(SERVER_NAME="127.0.0.1", headers=headers)

    def get(self, path: str) -> bytes:
        return self._send(self.requests.get(path))

    def post(self, path: str, data: object, **options: Any) -> bytes:
        return self._send(self.requests.post(path, data, **options))

    def _send(self, request: Any) -> bytes:
        statuses: list[str] = []
        response = self.application(request.environ, lambda status, headers: statuses.append(status))
        content = b"".join(response)
        response.close()
        if statuses != ["200 OK"]:
            sys.exit(f"{request.path} answered {statuses}")
        return content


def milliseconds(job: Callable[[], object]) -> float:
    began = CLOCK()
    job()
    return (CLOCK() - began) * 1000


def report(label: str, job: Callable[[], object], runs: int = ROUNDS) -> None:
    first = milliseconds(job)
    print(f"  {label}: {min(milliseconds(job) for _ in range(runs)):.1f} ms (first time: {first:.0f})", flush=True)


def addresses(lesson: Lesson) -> list[str]:
    """The overview, each page, and each question of the quiz as it is looked at again."""
    own = ["", *(f"{page.slug}/" for page in lesson.pages)]
    own += [f"quiz/?question={place}" for place in range(1, len(lesson.first_quiz) + 1)]
    return [f"/{language}/lessons/{lesson.slug}/{path}" for language in LANGUAGES for path in own]


def lessons_meet_target(label: str, visitor: Visitor, paths: list[str]) -> bool:
    first = [milliseconds(partial(visitor.get, path)) for path in paths]
    rounds = [[milliseconds(partial(visitor.get, path)) for path in paths] for _ in range(ROUNDS)]
    times: list[float] = [min(each) for each in zip(*rounds, strict=True)]
    worst, slowest = max(zip(times, paths, strict=True))
    print(f"  {label}: median {statistics.median(times):.1f} ms, slowest {worst:.1f} ms ({slowest})", end="; ")
    print(f"first time: median {statistics.median(first):.0f}, slowest {max(first):.0f}", flush=True)
    return worst <= TARGET


def time_an_answer(visitor: Visitor, path: str) -> None:
    """Each is a new learner's first, which is the dearest."""
    page = gzip.decompress(visitor.get(path)).decode()
    form = dict(re.findall(r'<input type="(?:hidden|radio)" name="(\w+)" value="([^"]*)"', page))
    report("a quiz answer, marked and saved", partial(visitor.post, path, form, HTTP_HX_REQUEST_TYPE="partial"))


def measure(application: Any) -> bool:
    from benchmarks.population import populate
    from tutorial.learning.models import Attempt
    from tutorial.people.models import Learner
    from tutorial.site.database import migrate

    migrate()
    cohort, client = populate(LEARNERS, COHORT), Client()
    print(f"{LEARNERS} learners, {Attempt.objects.count()} attempts, a cohort of {COHORT}", flush=True)
    client.force_login(cohort.host)
    known = partial(Visitor, application, midturn_csrf=CSRF)
    member = known(midturn_learner=Learner.objects.earliest("pk").token)
    visitors = {
        "a first visit": Visitor(application),
        "a learner who has finished the course": known(midturn_learner=Learner.objects.latest("pk").token),
        "the same, in a cohort": member,
    }
    paths = [path for lesson in cohort.lessons for path in addresses(lesson)]
    print(f"{len(paths)} lesson pages (target {TARGET} ms):")
    met = [lessons_meet_target(label, visitor, paths) for label, visitor in visitors.items()]
    print("Other requests:")
    time_an_answer(known(), next(path for path in paths if path.endswith("/quiz/")))
    for page in [*LEARNER_PAGES, *REFERENCE_PAGES]:
        report(f"/en/{page}", partial(member.get, f"/en/{page}"))
    lead = known(midturn_session=client.cookies["midturn_session"].value)
    for path in (f"/en/host/cohorts/{cohort.pk}/{page}" for page in COHORT_PAGES):
        report(path, partial(lead.get, path), runs=3)
    for log in ("\n".join(agent_log(2)), "\n".join(agent_log(150))):
        job = partial(member.post, "/api/check", log, content_type="text/plain")
        report(f"POST /api/check, {len(log) / 1e6:.2f} MB", job, runs=3)
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    return all(met)


def main() -> int:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        database = stack.enter_context(postgresql()) if ON_POSTGRESQL else ""
        os.environ.update(MIDTURN_DATA_DIR=folder, DATABASE_URL=database, MIDTURN_PUBLIC_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "tutorial.settings"
        return 0 if measure(get_wsgi_application()) else 1


if __name__ == "__main__":
    sys.exit(main())
