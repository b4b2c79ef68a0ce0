"""Pages, fragments and the JSON API over HTTP, with 10,000 learners on record: python -m benchmarks.pages [postgresql]

It exits 1 if a lesson page is served at less than a fifth of the rate of an empty view.
"""

import asyncio
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.checker import agent_log
from benchmarks.crowd import Browser, expect
from benchmarks.room import port_of, postgresql
from benchmarks.with_empty_view import add_empty_view
from tests.server import open_url, running_server

LEARNERS, COHORT = 10_000, 500
TARGET = 1 / 5
CONNECTIONS, EACH = 4, 15  # one round of the rate test
LEARNER_PAGES = ["", "lessons/", "review/", "drills/", "assessment/", "me/", "me/export/", "sandbox/", "lab/"]
REFERENCE_PAGES = ["rules/", "rules/system-before-user/", "models/", "glossary/", "search/?q=cache+breakpoint"]
COHORT_PAGES = ["", "questions/", "people.csv", "answers.csv"]


async def seconds(job: Callable[[], Awaitable[object]]) -> float:
    began = time.perf_counter()
    await job()
    return time.perf_counter() - began


class Visitor:
    def __init__(self, port: int, **cookies: str) -> None:
        self.port, self.browser = port, Browser()
        self.browser.cookies.update(cookies)

    async def get(self, path: str) -> str:
        return expect(await self.browser.ask(self.port, path), 200).text

    async def rate(self, path: str) -> float:
        """Requests a second."""

        async def connection() -> None:
            for _ in range(EACH):
                await self.get(path)

        await self.get(path)
        return CONNECTIONS * EACH / await seconds(lambda: asyncio.gather(*(connection() for _ in range(CONNECTIONS))))


async def report(label: str, job: Callable[[], Awaitable[object]], runs: int = 9) -> None:
    first, *later = [await seconds(job) * 1000 for _ in range(runs)]
    print(f"  {label}: {statistics.median(later):.1f} ms (first {first:.0f})", flush=True)


async def lessons_meet_target(label: str, visitor: Visitor, paths: list[str]) -> bool:
    async def share(path: str, rounds: int) -> float:
        pairs = [(await visitor.rate(path), await visitor.rate("/empty")) for _ in range(rounds)]
        return statistics.median(own / empty for own, empty in pairs)

    shares = {path: await share(path, 1) for path in paths}
    # One round of each page finds the candidates; more rounds keep a hiccup from naming the slowest.
    worst, slowest = min([(await share(path, 7), path) for path in sorted(paths, key=shares.__getitem__)[:8]])
    print(
        f"Lesson pages, {label}: median {statistics.median(shares.values()):.2f} of an empty view's "
        f"{await visitor.rate('/empty'):.0f} a second; slowest {worst:.2f} ({slowest}); target {TARGET}",
        flush=True,
    )
    return worst >= TARGET


async def time_an_answer(visitor: Visitor, path: str) -> None:
    """Each is a new learner's first, which is the dearest."""
    form = dict(re.findall(r'<input type="(?:hidden|radio)" name="(\w+)" value="([^"]*)"', await visitor.get(path)))
    del form["csrfmiddlewaretoken"]

    async def answer() -> None:
        visitor.browser.cookies.pop("midturn_learner", None)
        expect(await visitor.browser.ask(visitor.port, path, form, script=True), 200)

    await report("a quiz answer, marked and saved", answer)


async def time_the_api(port: int) -> None:
    def post(text: str) -> None:
        with open_url(f"http://127.0.0.1:{port}/api/check", text.encode()) as response:
            response.read()

    for log in ("\n".join(agent_log(2)), "\n".join(agent_log(150))):
        await report(f"POST /api/check, {len(log) / 1e6:.2f} MB", partial(asyncio.to_thread, post, log), runs=4)


async def measure(port: int, cookies: dict[str, str], cohort: int, lesson_pages: list[str]) -> bool:
    newcomer, graduate = Visitor(port), Visitor(port, **cookies)
    met = [
        await lessons_meet_target("a first visit", newcomer, lesson_pages),
        await lessons_meet_target("a learner who has finished them", graduate, lesson_pages),
    ]
    print("One request at a time:")
    await time_an_answer(newcomer, next(path for path in lesson_pages if path.endswith("/quiz/")))
    for page in [*LEARNER_PAGES, *REFERENCE_PAGES]:
        await report(f"/en/{page}", partial(graduate.get, f"/en/{page}"))
    for path in (f"/en/host/cohorts/{cohort}/{page}" for page in COHORT_PAGES):
        await report(path, partial(graduate.get, path), runs=4)
    await time_the_api(port)
    newcomer.browser.close()
    graduate.browser.close()
    return all(met)


def main() -> int:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(postgresql()) if sys.argv[1:] == ["postgresql"] else ""
        os.environ.update(MIDTURN_DATA_DIR=str(folder / "data"), DATABASE_URL=database, MIDTURN_PUBLIC_URL="")
        add_empty_view()
        from django.test import Client

        from benchmarks.population import populate
        from tutorial.learning.models import Attempt
        from tutorial.site.database import migrate

        migrate()
        cohort, client = populate(LEARNERS, COHORT), Client()
        print(f"{LEARNERS} learners, {Attempt.objects.count()} attempts, a cohort of {COHORT}", flush=True)
        client.force_login(cohort.host)
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        cookies["midturn_learner"] = cohort.group.enrolments.earliest("pk").learner.token
        pages = [f"/en/lessons/{lesson.slug}/{page.slug}/" for lesson in cohort.lessons for page in lesson.pages]
        command = (sys.executable, "-m", "benchmarks.with_empty_view")
        root = str(Path(__file__).resolve().parent.parent)
        server = stack.enter_context(running_server(folder, command=command, DATABASE_URL=database, PYTHONPATH=root))
        return 0 if asyncio.run(measure(port_of(server), cookies, cohort.pk, pages)) else 1


if __name__ == "__main__":
    sys.exit(main())
